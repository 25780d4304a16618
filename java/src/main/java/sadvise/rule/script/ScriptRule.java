package sadvise.rule.script;

import java.util.ArrayList;
import java.util.List;
import sadvise.rule.Finding;
import sadvise.rule.Rule;

/** A rule about the script, which can also say how to repair what it finds. */
interface ScriptRule extends Rule<ScriptContext> {
    List<Diagnosis> diagnose(ScriptContext context);

    @Override
    default List<Finding> check(ScriptContext context) {
        List<Finding> findings = new ArrayList<>();
        for (Diagnosis diagnosis : diagnose(context)) {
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
