package sadvise.analysis.check;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sadvise.cluster.Partition;
import sadvise.context.CommandSession;
import sadvise.context.SbatchArguments;
import sadvise.context.SbatchInvocation;
import sadvise.context.UserAdvisor;
import sadvise.engine.Advice;
import sadvise.engine.Decision;
import sadvise.job.Change;
import sadvise.job.Request;
import sadvise.job.SlurmOption;
import sadvise.rule.Finding;
import sadvise.rule.Severity;
import sadvise.scheduler.HistoryFiles;
import sadvise.scheduler.convert.ForeignFindings;
import sadvise.scheduler.convert.ForeignScript;
import sadvise.scheduler.foreign.ConversionRemark;
import sadvise.scheduler.foreign.Scheduler;
import sadvise.script.submit.SubmitCommandLine;
import sadvise.settings.Setting;

/** Advises on a PBS or LSF script: its conversion is checked, and the findings are put back into the script's own terms. */
final class ForeignScriptChecker {
    /** These rules read {@code #SBATCH} lines, which in a conversion are not the user's. */
    private static final Set<String> ON_DIRECTIVES =
            Set.of("directive-invalid", "directive-ignored", "foreign-directive", "unit-suspect");

    private ForeignScriptChecker() {}

    static CheckReport check(
            UserAdvisor advisor, String script, String text, Scheduler scheduler, SbatchArguments typed) {
        CommandSession session = advisor.session();
        ForeignScript foreign = ScriptConverter.read(session, script, text, scheduler);
        List<String> assumed = foreign.remarks().stream()
                .filter(remark -> remark.kind() == ConversionRemark.Kind.ASSUMED)
                .map(ConversionRemark::text)
                .distinct()
                .collect(Collectors.toList());
        List<String> words = new ArrayList<>();
        Request asked = foreign.request();
        String converted = foreign.converted().text();
        List<String> partitions = advisor.data().cluster().partitions().stream()
                .map(Partition::name)
                .toList();
        boolean unknownQueue = !partitions.isEmpty()
                && !asked.partitions().isEmpty()
                && asked.partitions().stream().noneMatch(partitions::contains)
                && SubmitCommandLine.parse("sbatch", typed.forSbatch()).options().stream()
                        .map(SlurmOption::name)
                        .noneMatch("partition"::equals);
        if (unknownQueue) {
            converted = converted.replaceFirst("(?m)^#SBATCH --partition=", "## ");
            assumed.add(
                    "the default partition, as the cluster has none called " + String.join(" or ", asked.partitions()));
        }
        if (scheduler == Scheduler.LSF && asked.name().isEmpty()) {
            String name = HistoryFiles.nameOfUnnamed(text);
            if (advisor.data().runs().stream().anyMatch(run -> run.name().equals(name))) {
                words.add("--job-name=" + name);
            }
        }
        words.addAll(typed.forSbatch());
        SbatchArguments arguments = new SbatchArguments(typed.own(), words);
        Decision decision = advisor.check(SbatchInvocation.ofScript(session.terminal(), script, converted, arguments))
                .get(0);

        Set<String> muted = session.preferences(script, text).get(Setting.MUTE);
        // If a value could not be read, advice would be on a request that nobody made.
        // A finding with no line is about the sbatch options.
        Stream<Finding> onRequest = decision.findings().stream()
                .filter(finding -> ON_DIRECTIVES.contains(finding.rule())
                        ? finding.line() == null && finding.severity() == Severity.ERROR
                        : foreign.isComplete())
                .filter(finding -> !(foreign.leavesCpusOpen() && finding.rule().equals("threads-over")))
                .map(finding -> inOwnTerms(finding, foreign));
        List<Finding> findings = Stream.concat(
                        onRequest,
                        ForeignFindings.of(foreign, text).stream().filter(finding -> !muted.contains(finding.rule())))
                .sorted(Comparator.comparing(finding -> finding.severity() == Severity.NOTE))
                .toList();
        List<Change> all = Advice.changesOf(findings);
        Request checked = decision.advice().jobOnCluster().request();
        return new CheckReport(
                script,
                0,
                scheduler,
                unknownQueue
                        ? checked.toBuilder().partitions(asked.partitions()).build()
                        : checked,
                findings,
                assumed,
                findings.stream()
                        .map(finding -> foreign.directivesFor(finding.suggest(), all))
                        .toList(),
                () -> "");
    }

    private static Finding inOwnTerms(Finding finding, ForeignScript foreign) {
        Integer line = finding.line() == null ? null : foreign.converted().originOf(finding.line());
        return finding.withMessage(foreign.reword(finding.message()))
                .withLine(line)
                .withHasEdit(false);
    }
}
