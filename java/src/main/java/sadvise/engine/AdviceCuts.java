package sadvise.engine;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import sadvise.estimate.similar.JobNames;
import sadvise.history.RecordedCut;
import sadvise.job.Change;
import sadvise.job.Digest;
import sadvise.job.Memory;
import sadvise.rule.Finding;
import sadvise.rule.JobOnCluster;

/** The cuts of time and memory in some advice, in the form in which the guard finds their jobs again. */
public final class AdviceCuts {
    private AdviceCuts() {}

    public static List<RecordedCut> of(Advice advice) {
        return advice.findings().stream()
                .flatMap(finding -> of(finding, advice.jobOnCluster()).stream())
                .distinct()
                .toList();
    }

    /** The repair of a request that was mistyped, or that could never run, is no cut. */
    static List<RecordedCut> of(Finding finding, JobOnCluster job) {
        return finding.basis() == null && !finding.rule().equals("mem-tier")
                ? List.of()
                : finding.suggest().stream()
                        .flatMap(change -> of(change, job).stream())
                        .toList();
    }

    public static String nameKey(String jobName) {
        return Digest.of(JobNames.stem(jobName));
    }

    public static String scriptKey(String path) {
        return path.startsWith("/") ? Digest.of(path) : "";
    }

    private static Optional<RecordedCut> of(Change change, JobOnCluster job) {
        Duration time = job.effective().time();
        if (change instanceof Change.OfTime cut && time != null) {
            return lowering(job, RecordedCut.Kind.TIME, cut.limit().toMinutes(), time.toMinutes());
        }
        Memory perNode = job.effective().memoryPerNode();
        if (!(change instanceof Change.OfMemory cut) || perNode == null) {
            return Optional.empty();
        }
        Memory amount = cut.memory().amount();
        long original =
                Math.round(amount.mib() * perNode.ratioTo(job.effective().perNode(cut)));
        return switch (cut.memory().kind()) {
            case PER_NODE -> lowering(job, RecordedCut.Kind.MEM, amount.mib(), original);
            case PER_CPU -> lowering(job, RecordedCut.Kind.MEM_PER_CPU, amount.mib(), original);
            // scontrol cannot change it.
            case PER_GPU -> Optional.empty();
        };
    }

    private static Optional<RecordedCut> lowering(JobOnCluster job, RecordedCut.Kind kind, long amount, long original) {
        return Optional.of(new RecordedCut(
                        nameKey(job.request().name()),
                        scriptKey(job.submission().signature().script()),
                        kind,
                        amount,
                        original))
                .filter(RecordedCut::isValid);
    }
}
