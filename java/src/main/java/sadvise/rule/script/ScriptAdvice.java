package sadvise.rule.script;

import java.util.List;
import sadvise.rule.Finding;

/**
 * The advice on one version of a script.
 *
 * @param findings of every rule, for each heterogeneous component
 */
public record ScriptAdvice(ScriptRuleInputs context, List<List<Finding>> findings) {}
