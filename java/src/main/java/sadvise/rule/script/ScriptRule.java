package sadvise.rule.script;

import java.util.List;
import sadvise.rule.Finding;
import sadvise.rule.Rule;

/** A rule about the script, which can also say how to repair what it finds. */
interface ScriptRule extends Rule<ScriptContext> {
    List<Diagnosis> diagnose(ScriptContext context);

    @Override
    default List<Finding> check(ScriptContext context) {
        return diagnose(context).stream()
                .map(Diagnosis::finding)
                .map(found -> context.isWrapped()
                        ? new Finding(
                                found.rule(),
                                found.severity(),
                                found.topic(),
                                found.message(),
                                found.suggest(),
                                found.cost(),
                                null,
                                null)
                        : found)
                .toList();
    }
}
