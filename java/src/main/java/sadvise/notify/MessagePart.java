package sadvise.notify;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import sadvise.job.SlurmOption;
import sadvise.policy.Limit;
import sadvise.policy.Ruling;
import sadvise.rule.Finding;
import sadvise.rule.Severity;
import sadvise.script.workflow.WorkflowEngine;

/**
 * One part of what a user is told. It stays data until it is shown, and the inbox stores it as JSON, so the names here
 * and in {@link Finding} are a stored format.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "part")
@JsonSubTypes({
    @JsonSubTypes.Type(value = MessagePart.Note.class, name = "note"),
    @JsonSubTypes.Type(value = MessagePart.Urgent.class, name = "urgent"),
    @JsonSubTypes.Type(value = MessagePart.Findings.class, name = "findings"),
    @JsonSubTypes.Type(value = MessagePart.Workflow.class, name = "workflow"),
    @JsonSubTypes.Type(value = MessagePart.Changes.class, name = "changes"),
    @JsonSubTypes.Type(value = MessagePart.LimitResult.class, name = "limit"),
    @JsonSubTypes.Type(value = MessagePart.IdleJob.class, name = "idle-job"),
    @JsonSubTypes.Type(value = MessagePart.IdleJobCancelled.class, name = "idle-job-cancelled"),
    @JsonSubTypes.Type(value = MessagePart.LowMemory.class, name = "low-memory"),
    @JsonSubTypes.Type(value = MessagePart.LoginNodeWork.class, name = "login-node-work")
})
public sealed interface MessagePart {
    /** Whether a site that sends mail sends this at once. The rest of the inbox waits for the weekly digest. */
    default boolean isUrgent() {
        return false;
    }

    /** One clause, and what to do about it; that may be empty. */
    record Note(String text, String remedy) implements MessagePart {}

    /** A note on what happened to a job, at a time that may be well before the user is told. */
    record Urgent(String text, String remedy, long epochSecond) implements MessagePart {
        @Override
        public boolean isUrgent() {
            return true;
        }
    }

    /**
     * Advice on a job.
     *
     * @param script a path that {@code sadvise fix} can take, or empty
     * @param reminder whether the user has seen it often enough that one line will do
     */
    record Findings(String title, String script, List<Finding> findings, boolean reminder) implements MessagePart {}

    /** Advice on the steps of one run of a workflow, the costliest first. */
    record Workflow(WorkflowEngine engine, String directory, List<StepAdvice> steps) implements MessagePart {
        public static final int MOST_STEPS = 20;

        /** With the steps of an earlier message on the same run, except those that this one outdates. */
        Workflow after(Workflow earlier) {
            Map<String, StepAdvice> byName = new TreeMap<>();
            Stream.concat(earlier.steps.stream(), steps.stream()).forEach(step -> byName.put(step.name(), step));
            return new Workflow(
                    engine,
                    directory,
                    byName.values().stream()
                            .sorted(Comparator.comparingDouble(StepAdvice::cost).reversed())
                            .limit(MOST_STEPS)
                            .toList());
        }
    }

    /** Options that were set on a job, or that are offered. */
    record Changes(String title, List<SlurmOption> options, boolean offered, boolean hasScript)
            implements MessagePart {}

    /** What the site's service saw of a running job or process. It helps only if it is read soon. */
    sealed interface Watched extends MessagePart {
        @Override
        default boolean isUrgent() {
            return true;
        }
    }

    /**
     * A running job that leaves something unused.
     *
     * @param idle how many GPUs or nodes are idle, of those {@code held}
     * @param warning which of the two warnings before a cancellation this is; 0 if none will follow
     * @param cancelAt the earliest time of that cancellation, in seconds since the epoch
     */
    record IdleJob(String job, String name, What what, int idle, int held, long minutes, int warning, long cancelAt)
            implements Watched {
        /** What is idle. */
        public enum What {
            GPUS,
            NODES,
            SESSION
        }
    }

    /** A job that was cancelled because its GPUs stayed idle. */
    record IdleJobCancelled(String job, String name) implements Watched {}

    /** A running job that is near its memory limit. Both amounts are for each node. */
    record LowMemory(String job, String name, long usedMib, long limitMib, int nodes) implements Watched {}

    /**
     * Heavy work on a login node, by one user's processes of one name.
     *
     * @param srun the options of a job that would fit it
     */
    record LoginNodeWork(
            String host, String program, int processes, double cores, long mib, long minutes, List<SlurmOption> srun)
            implements Watched {}

    /**
     * What a site's limit did to a job.
     *
     * @param program the submitting command
     * @param notes the ruling's own, then the site's message and link
     * @param overrideMinutes how long a reason that was given holds; 0 if it could not be stored
     */
    record LimitResult(
            String title,
            String program,
            String limit,
            Ruling.Result result,
            List<Finding> violations,
            List<String> notes,
            long overrideMinutes)
            implements MessagePart {

        @Override
        public boolean isUrgent() {
            return result == Ruling.Result.CAPPED;
        }

        public static LimitResult of(Ruling ruling, String title, String program, boolean onRecord) {
            Limit limit = ruling.limit();
            Severity severity = ruling.result().stops() ? Severity.ERROR : Severity.WARNING;
            return new LimitResult(
                    title,
                    program,
                    limit.name(),
                    ruling.result(),
                    ruling.violations().stream()
                            .map(violation -> Finding.of(
                                            limit.name(), severity, violation.topic(), violation.message(), 1)
                                    .suggesting(violation.fixes()))
                            .toList(),
                    List.of(ruling.note(), limit.message(), limit.link()),
                    onRecord ? limit.overrideFor().toMinutes() : 0);
        }
    }
}
