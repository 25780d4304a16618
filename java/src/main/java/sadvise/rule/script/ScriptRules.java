package sadvise.rule.script;

import java.util.List;
import sadvise.rule.Rule;
import sadvise.rule.script.directive.DirectiveIgnored;
import sadvise.rule.script.directive.DirectiveInvalid;
import sadvise.rule.script.directive.ForeignDirective;
import sadvise.rule.script.directive.UnitSuspect;
import sadvise.rule.script.gpu.GpuMissing;
import sadvise.rule.script.gpu.GpusOver;
import sadvise.rule.script.gpu.GpusUnder;
import sadvise.rule.script.gpu.LauncherNodes;
import sadvise.rule.script.gpu.LauncherRepeated;
import sadvise.rule.script.gpu.LightningTasks;
import sadvise.rule.script.gpu.WorkersOver;
import sadvise.rule.script.parallel.NoLauncher;
import sadvise.rule.script.parallel.ThreadsMaySpan;
import sadvise.rule.script.parallel.ThreadsOver;
import sadvise.rule.script.parallel.ThreadsUnder;

/** The rules that read the script. */
public final class ScriptRules {
    private static final List<ScriptRule> RULES = List.of(
            new DirectiveInvalid(),
            new DirectiveIgnored(),
            new ForeignDirective(),
            new UnitSuspect(),
            new NoLauncher(),
            new ThreadsMaySpan(),
            new LauncherNodes(),
            new LauncherRepeated(),
            new LightningTasks(),
            new GpuMissing(),
            new GpusOver(),
            new GpusUnder(),
            new WorkersOver(),
            new ThreadsOver(),
            new ThreadsUnder(),
            new HeapOverMem(),
            new IoOnHome());

    public static final List<Rule<ScriptRuleInputs>> ALL = List.copyOf(RULES);

    private ScriptRules() {}

    /** The findings of all of them, each with its repair. */
    public static List<ScriptFinding> diagnose(ScriptRuleInputs context) {
        return RULES.stream().flatMap(rule -> rule.diagnose(context).stream()).toList();
    }
}
