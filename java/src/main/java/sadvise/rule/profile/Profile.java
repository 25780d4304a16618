package sadvise.rule.profile;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.AccountingConfig;
import sadvise.cluster.Cluster;
import sadvise.cluster.EffectiveRequest;
import sadvise.estimate.UserHistory;
import sadvise.history.ResourceAmounts;
import sadvise.job.CommandSignature;
import sadvise.job.Digest;
import sadvise.job.Memory;
import sadvise.job.Submission;
import sadvise.script.text.Words;
import sadvise.script.workflow.WorkflowStep;

/**
 * What some kinds of job needed when someone else ran them. It holds figures and digests, and no text of theirs.
 *
 * @param source what to call it in advice
 */
public record Profile(String source, List<Job> jobs) {
    /** Names that say nothing of the work, so that two people's jobs would share them by chance. */
    private static final Pattern GENERIC = Pattern.compile(
            "(?:(?:my|job|run|submit|test|script|slurm|s?batch|main|tmp|sh|bash|sub|sl|array|train|python|py)|[\\W\\d_])*+",
            Pattern.CASE_INSENSITIVE);

    /**
     * One kind of job. Null is unknown.
     *
     * @param keys see {@link #keysOf}
     * @param settings what its owner is advised to ask for
     * @param peak memory per node
     * @param busyCpus the most CPUs that a run kept busy on average
     */
    public record Job(
            List<String> keys,
            int runs,
            int nodes,
            ResourceAmounts settings,
            @Nullable Memory peak,
            @Nullable Duration longest,
            @Nullable Double busyCpus) {}

    /** Digests of what two people's submissions of one job have in common: its name, its script's, and its command's form. */
    public static List<String> keysOf(Submission submission) {
        CommandSignature signature = submission.signature();
        String file = Words.baseName(signature.script());
        Submission byName = Submission.of(submission.user(), submission.at(), submission.request());
        UserHistory none = new UserHistory(AccountingConfig.UNKNOWN);
        List<String> keys = new ArrayList<>();
        if (none.similarTo(byName, EffectiveRequest.of(submission.request(), Cluster.UNKNOWN))
                        .isFirstRun()
                && saysSomething(submission.request().name())) {
            keys.add("name " + none.familyName(byName));
        }
        if (saysSomething(file)) {
            keys.add("script " + file);
        }
        WorkflowStep step = WorkflowStep.of(submission);
        if (step != null && step.engine().isSnakemake()) {
            // The shape of such a job includes its directory, which colleagues do not share.
            keys.add("name " + step.jobName());
        } else if (!signature.shape().isEmpty() && (file.isEmpty() || saysSomething(file))) {
            keys.add("command " + file + " " + signature.shape());
        }
        return keys.stream().distinct().map(Digest::of).toList();
    }

    private static boolean saysSomething(String name) {
        return !GENERIC.matcher(name).matches();
    }
}
