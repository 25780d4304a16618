package sadvise.rule.script;

import java.util.List;
import sadvise.rule.Rule;

/** The rules that read the script. */
public final class ScriptRules {
    private static final List<ScriptRule> RULES = List.of(
            new DirectiveInvalid(),
            new DirectiveIgnored(),
            new ForeignDirective(),
            new UnitSuspect(),
            new NoLauncher(),
            new ThreadsMaySpan(),
            new ThreadsOver(),
            new ThreadsUnder(),
            new HeapOverMem(),
            new IoOnHome());

    public static final List<Rule<ScriptContext>> ALL = List.copyOf(RULES);

    private ScriptRules() {}

    /** The findings of all of them, each with its repair. */
    static List<Diagnosis> diagnose(ScriptContext context) {
        return RULES.stream().flatMap(rule -> rule.diagnose(context).stream()).toList();
    }
}
