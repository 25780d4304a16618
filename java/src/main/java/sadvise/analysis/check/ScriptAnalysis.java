package sadvise.analysis.check;

import java.util.List;
import java.util.stream.IntStream;
import sadvise.context.SbatchArguments;
import sadvise.context.SbatchInvocation;
import sadvise.context.UserAdvisor;
import sadvise.engine.Decision;
import sadvise.job.Change;
import sadvise.job.InputException;
import sadvise.job.MemoryRequest;
import sadvise.job.Request;
import sadvise.rule.Finding;
import sadvise.rule.FindingTopic;
import sadvise.rule.JobOnCluster;
import sadvise.rule.Severity;
import sadvise.rule.script.FixedScript;
import sadvise.rule.script.ScriptAdvice;
import sadvise.rule.script.ScriptFixer;
import sadvise.rule.script.ScriptRuleInputs;
import sadvise.scheduler.foreign.Scheduler;

/** The work of {@code check} and {@code fix} on one script. The script is its path as typed, or a dash for standard input. */
public final class ScriptAnalysis {
    private ScriptAnalysis() {}

    /** A report for each heterogeneous component. */
    public static List<CheckReport> check(
            UserAdvisor advisor, String script, String text, Scheduler scheduler, SbatchArguments words) {
        if (scheduler != Scheduler.SLURM) {
            return List.of(ForeignScriptChecker.check(advisor, script, text, scheduler, words));
        }
        SbatchInvocation sbatch = SbatchInvocation.ofScript(advisor.session().terminal(), script, text, words);
        List<Decision> decisions = advisor.check(sbatch);
        Request request = sbatch.reading().components().get(0).request();
        if (!advisor.data().cluster().isSoleTargetOf(request)) {
            advisor.session()
                    .terminal()
                    .note(script
                            + ": skipped the cluster and your history, as --clusters may send it to another cluster");
        }
        // With saved output of another cluster, the job's directories are not on this machine.
        List<Finding> onDisk = advisor.data().own()
                ? OutputDirectories.check(sbatch.reading().components().get(0), decisions.get(0))
                : List.of();
        return IntStream.range(0, decisions.size())
                .mapToObj(i -> CheckReport.ofSlurm(
                        script, i, decisions.get(i), i == 0 ? onDisk : List.of(), advisor.history()))
                .toList();
    }

    /** The script after following the findings of some rules, or of all if none is named. */
    public static FixedScript fix(
            UserAdvisor advisor, String script, String text, SbatchArguments words, List<String> rules) {
        return new ScriptFixer(edited -> advise(advisor, script, edited, words), rules).fix(text);
    }

    /** The script with limits that the user has chosen, and no other change but those that follow from them. */
    public static FixedScript set(
            UserAdvisor advisor, String script, String text, SbatchArguments words, List<Change> limits)
            throws InputException {
        MemoryRequest own =
                advise(advisor, script, text, words).context().request().memory();
        for (Change limit : limits) {
            if (limit instanceof Change.OfMemory of
                    && own != null
                    && own.kind() != of.memory().kind()) {
                throw new InputException(script + " has --" + own.kind().option() + ", and sbatch refuses --"
                        + limit.option().name() + " beside it: set "
                        + own.kind().option() + " instead");
            }
        }
        return new ScriptFixer(
                        edited -> {
                            ScriptRuleInputs inputs =
                                    advise(advisor, script, edited, words).context();
                            return new ScriptAdvice(
                                    inputs,
                                    List.of(limits.stream()
                                            .filter(limit -> !inputs.request()
                                                    .with(limit)
                                                    .equals(inputs.request()))
                                            .map(ScriptAnalysis::asChosen)
                                            .toList()));
                        },
                        List.of())
                .fix(text);
    }

    private static Finding asChosen(Change limit) {
        FindingTopic topic = limit instanceof Change.OfTime ? FindingTopic.TIME : FindingTopic.MEMORY;
        return Finding.of("set", Severity.NOTE, topic, "as you chose", 0, limit);
    }

    private static ScriptAdvice advise(UserAdvisor advisor, String script, String text, SbatchArguments words) {
        SbatchInvocation sbatch = SbatchInvocation.ofScript(advisor.session().terminal(), script, text, words);
        List<Decision> decisions = advisor.check(sbatch);
        JobOnCluster first = decisions.get(0).advice().jobOnCluster();
        return new ScriptAdvice(
                new ScriptRuleInputs(
                        first, sbatch.reading(), advisor.session().site().script(), false),
                decisions.stream().map(Decision::findings).toList());
    }
}
