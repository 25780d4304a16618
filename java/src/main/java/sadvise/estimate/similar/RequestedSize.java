package sadvise.estimate.similar;

import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.EffectiveRequest;
import sadvise.estimate.Resource;
import sadvise.history.Run;
import sadvise.history.SubmissionRecord;
import sadvise.job.ArrayRequest;
import sadvise.job.CodeDigest;
import sadvise.job.Memory;
import sadvise.job.Submission;

/**
 * A request as the estimator compares it, the same for a submission and for a past run.
 *
 * @param at when it was submitted, in epoch seconds
 * @param cpus 0 when unknown, or when the job gets whole nodes whatever it asks for
 * @param memory in MiB per node, 0 when unknown
 * @param time in seconds, 0 when unknown
 * @param inputs in MiB, negative when unknown
 * @param tasks the size of its array, or 1
 * @param allowsCuts false when an input could not be sized, or the compared runs may have done other work
 */
@RecordBuilder
public record RequestedSize(
        long at,
        String name,
        String stem,
        String bodyDigest,
        int cpus,
        int nodes,
        double memory,
        double time,
        double inputs,
        int tasks,
        boolean allowsCuts)
        implements RequestedSizeBuilder.With {
    /** Requests within this factor are the same one, rounded. */
    public static final double SAME = 1.02;

    private static final double BYTES_PER_MIB = 1 << 20;

    public static RequestedSize of(Submission submission, EffectiveRequest effective, JobIdentity identity) {
        ArrayRequest array = submission.request().array();
        return new RequestedSize(
                submission.at().getEpochSecond(),
                submission.request().name(),
                identity.stem(),
                CodeDigest.parse(submission.bodyDigest()).text(),
                effective.wholeNodes() ? 0 : effective.cpus(),
                effective.nodes(),
                Resource.MEMORY.asked(effective),
                Resource.TIME.asked(effective),
                mib(submission.inputs()),
                array == null ? 1 : array.tasks(),
                submission.inputsComplete());
    }

    public static RequestedSize of(Run run, long submitted, JobIdentity identity, @Nullable SubmissionRecord record) {
        return new RequestedSize(
                submitted,
                run.name(),
                identity.stem(),
                record == null ? "" : CodeDigest.parse(record.bodyDigest()).text(),
                run.allocation().cpus(),
                Math.max(1, run.allocation().nodes()),
                Resource.MEMORY.asked(run),
                Resource.TIME.asked(run),
                mib(record == null ? null : record.inputs()),
                run.tasks(),
                true);
    }

    public RequestedSize with(Resource resource, double amount) {
        return resource == Resource.MEMORY ? withMemory(amount) : withTime(amount);
    }

    public double amount(Resource resource) {
        return resource == Resource.MEMORY ? memory : time;
    }

    /** False in a log without job names, where only the request tells jobs apart. */
    public boolean isNamed() {
        return !name.isEmpty();
    }

    /** Whether this is the same job on the same sample, as far as its name and inputs show. */
    public boolean isRepeatOf(RequestedSize other) {
        return isNamed() && name.equals(other.name) && inputs == other.inputs;
    }

    public boolean knowsInputs() {
        return inputs >= 0;
    }

    private static double mib(@Nullable Memory size) {
        return size == null ? -1 : size.bytes() / BYTES_PER_MIB;
    }
}
