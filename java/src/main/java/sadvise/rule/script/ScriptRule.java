package sadvise.rule.script;

import java.util.List;
import sadvise.rule.Finding;
import sadvise.rule.FindingTopic;
import sadvise.rule.Rule;
import sadvise.rule.Severity;

/** A rule about the script, which can also say how to repair what it finds. */
public interface ScriptRule extends Rule<ScriptRuleInputs> {
    List<ScriptFinding> diagnose(ScriptRuleInputs context);

    @Override
    default List<Finding> check(ScriptRuleInputs context) {
        return diagnose(context).stream()
                .map(found -> context.isWrapped()
                        ? found.finding().withoutLine()
                        : found.edits().isEmpty()
                                ? found.finding()
                                : found.finding().withEdit())
                .toList();
    }

    default Finding warning(FindingTopic topic, String message, double cost) {
        return Finding.of(name(), Severity.WARNING, topic, message, cost);
    }
}
