package sadvise.rule.script;

import java.util.ArrayList;
import java.util.List;
import sadvise.rule.Finding;
import sadvise.rule.Rule;

/** A rule about the script, which can also say how to repair what it finds. */
public interface ScriptRule extends Rule<ScriptRuleInputs> {
    List<ScriptFinding> diagnose(ScriptRuleInputs context);

    @Override
    default List<Finding> check(ScriptRuleInputs context) {
        List<Finding> findings = new ArrayList<>();
        for (ScriptFinding diagnosis : diagnose(context)) {
            Finding finding = diagnosis.finding();
            if (context.isWrapped()) {
                findings.add(finding.withoutLine());
            } else {
                findings.add(diagnosis.edits().isEmpty() ? finding : finding.withEdit());
            }
        }
        return findings;
    }
}
