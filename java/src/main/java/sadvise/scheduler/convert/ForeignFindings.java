package sadvise.scheduler.convert;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import sadvise.cluster.Cluster;
import sadvise.cluster.EffectiveRequest;
import sadvise.job.Durations;
import sadvise.job.Memory;
import sadvise.job.Plural;
import sadvise.job.Request;
import sadvise.job.TimeLimit;
import sadvise.rule.Finding;
import sadvise.rule.FindingTopic;
import sadvise.rule.Severity;
import sadvise.scheduler.foreign.ConversionRemark;
import sadvise.script.option.SbatchError;
import sadvise.script.submit.SbatchReading;

/** What is wrong with a PBS or LSF script's directives, by its own scheduler's rules and for sbatch. */
public final class ForeignFindings {
    private ForeignFindings() {}

    /** The findings on a script, given with the text that it was read from. */
    public static List<Finding> of(ForeignScript script, String text) {
        List<Finding> findings = new ArrayList<>();
        for (ConversionRemark remark : script.remarks()) {
            switch (remark.kind()) {
                case UNREADABLE -> findings.add(finding("directive-invalid", Severity.ERROR, remark));
                case MISTYPED -> findings.add(finding("directive-invalid", Severity.WARNING, remark));
                case IGNORED -> findings.add(finding("directive-ignored", Severity.WARNING, remark));
                case SUSPECT_UNIT -> findings.add(finding("unit-suspect", Severity.WARNING, remark));
                default -> {}
            }
        }
        misreading(script, text)
                .ifPresent(what -> findings.add(Finding.of(
                        "foreign-directive",
                        Severity.NOTE,
                        FindingTopic.SCRIPT,
                        "as it stands, sbatch would " + what + "; sadvise convert rewrites it for Slurm",
                        0)));
        return findings;
    }

    /** The worst of what sbatch would get wrong. */
    private static Optional<String> misreading(ForeignScript script, String text) {
        SbatchReading reading = SbatchReading.ofScript(text);
        if (!reading.problems().isEmpty()) {
            SbatchError problem = reading.problems().get(0);
            return Optional.of("refuse the script" + (problem.origin() == null ? "" : " at line " + problem.line()));
        }
        Request meant = script.request();
        Request read = reading.components().get(0).request();
        EffectiveRequest wanted = EffectiveRequest.of(meant, Cluster.UNKNOWN);
        EffectiveRequest given = EffectiveRequest.of(read, Cluster.UNKNOWN);
        Memory memory = wanted.totalMemory();
        Memory memoryRead = given.totalMemory();
        if (meant.time() instanceof TimeLimit.Limited time && !time.equals(read.time())) {
            return Optional.of(
                    read.time() instanceof TimeLimit.Limited other
                            ? "read the time as " + Durations.format(other.duration()) + ", not "
                                    + Durations.format(time.duration())
                            : "drop the time limit");
        }
        if (memory != null && !memory.equals(memoryRead)) {
            return Optional.of(
                    memoryRead == null ? "drop the memory" : "ask for " + memoryRead + " in all, not " + memory);
        }
        if (wanted.gpus() != given.gpus()) {
            return Optional.of("ask for " + Plural.of(given.gpus(), "GPU") + ", not " + wanted.gpus());
        }
        if (meant.array() != null && read.array() == null) {
            return Optional.of("run one job, not an array");
        }
        int cpus = Math.max(given.cpus(), given.nodes() * Objects.requireNonNullElse(read.minCpus(), 0));
        if (wanted.cpus() != cpus && meant.minCpus() == null) {
            return Optional.of("ask for " + Plural.of(cpus, "CPU") + ", not " + wanted.cpus());
        }
        return script.unsetVariable().map(name -> "leave $" + name + " unset");
    }

    private static Finding finding(String rule, Severity severity, ConversionRemark remark) {
        Finding finding = Finding.of(rule, severity, FindingTopic.SCRIPT, remark.text(), 1);
        return remark.line() == 0 ? finding : finding.atLine(remark.line());
    }
}
