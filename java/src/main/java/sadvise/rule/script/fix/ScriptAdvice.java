package sadvise.rule.script.fix;

import java.util.List;
import sadvise.rule.Finding;
import sadvise.rule.script.ScriptRuleInputs;

/**
 * The advice on one version of a script.
 *
 * @param findings of every rule, for each heterogeneous component
 */
public record ScriptAdvice(ScriptRuleInputs context, List<List<Finding>> findings) {}
