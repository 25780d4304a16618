package sadvise.estimate.similar;

import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.history.Run;
import sadvise.history.SubmissionRecord;
import sadvise.job.CodeDigest;
import sadvise.job.CommandSignature;
import sadvise.job.Submission;

/** One user's families, and the ways to find the one that a run, a submission record or a submission belongs to. */
public final class JobFamilies {

    private final Map<String, JobFamily> byKey = new LinkedHashMap<>();

    /** The latest family to have a name, a script or a body, for submissions that match none exactly. */
    private final Map<String, JobFamily> aliases = new HashMap<>();

    /** By name, script and shape. */
    private final Map<List<String>, JobIdentity> identities = new HashMap<>();

    private final Map<String, String> scriptKeys = new HashMap<>();
    private final NameClusters nameClusters = new NameClusters();

    public Collection<JobFamily> all() {
        return byKey.values();
    }

    public JobIdentity identity(Submission submission) {
        return identity(submission.request().name(), submission.signature());
    }

    public JobIdentity identity(Run run, @Nullable SubmissionRecord record) {
        return identity(run.name(), record == null ? run.signature() : record.signature());
    }

    public @Nullable JobFamily of(JobIdentity identity) {
        return byKey.get(identity.key());
    }

    /** A submission's own family, or else the one that the same job has under less exact knowledge. */
    public @Nullable JobFamily closestTo(Submission submission) {
        JobFamily own = of(identity(submission));
        if (hasFinishedRun(own)) {
            return own;
        }
        CommandSignature signature = submission.signature();
        JobIdentity named = identity(submission.request().name(), CommandSignature.UNKNOWN);
        String byName = named.key();
        // An engine's scripts look alike whatever their step, so they lead to no other family.
        if (identity(submission).kind() == JobIdentity.Kind.STEP && !signature.equals(CommandSignature.UNKNOWN)) {
            return named.kind() == JobIdentity.Kind.STEP && hasFinishedRun(of(named)) ? of(named) : own;
        }
        // A script that is checked or fixed without its arguments is judged by the runs that had some.
        boolean bare = signature.shape().isEmpty() || signature.shape().equals(JobIdentity.NO_ARGUMENTS);
        JobFamily withArguments = bare
                ? aliases.get(signature.script().isEmpty() ? byName : JobIdentity.scriptKey(signature.script()))
                : null;
        return Stream.of(aliases.get(bodyAlias(submission.bodyDigest(), signature)), withArguments, byKey.get(byName))
                .filter(JobFamilies::hasFinishedRun)
                .findFirst()
                .orElse(own);
    }

    /** The closest family, or where that has no finished run, a temporary one made from the job's {@link NameClusters}. */
    public @Nullable JobFamily toCompare(Submission submission, RequestedSize request) {
        JobFamily closest = closestTo(submission);
        JobIdentity identity = identity(submission);
        Collection<TrackedRun> clustered =
                hasFinishedRun(closest) ? List.of() : nameClusters.of(identity, submission.signature(), request);
        if (clustered.isEmpty()) {
            return closest;
        }
        JobFamily family = new JobFamily(identity);
        clustered.forEach(family::add);
        return family;
    }

    /** A submission record's family, which is created if it is new. */
    public @Nullable JobFamily of(SubmissionRecord record) {
        return getOrCreate(identity(record.name(), record.signature()));
    }

    /** The same, and later submissions of the record's script body can find it. */
    public @Nullable JobFamily add(SubmissionRecord record) {
        JobFamily family = of(record);
        if (family != null
                && !record.bodyDigest().isEmpty()
                && !record.signature().script().isEmpty()) {
            aliases.put(bodyAlias(record.bodyDigest(), record.signature()), family);
        }
        return family;
    }

    /**
     * Puts a run into its family.
     *
     * @param former the family that it was in before an update
     */
    public @Nullable JobFamily add(TrackedRun tracked, @Nullable JobFamily former) {
        JobFamily family = getOrCreate(tracked.identity());
        if (family == null) {
            return null;
        }
        family.add(tracked);
        CommandSignature signature = tracked.run().signature();
        if (family != former && !signature.equals(CommandSignature.UNKNOWN)) {
            JobIdentity byName = identity(tracked.run().name(), CommandSignature.UNKNOWN);
            if (byName.formsFamily()) {
                aliases.put(byName.key(), family);
            }
            if (!signature.script().isEmpty()) {
                aliases.put(scriptKeys.computeIfAbsent(signature.script(), JobIdentity::scriptKey), family);
            }
        }
        return family;
    }

    public void addEnded(TrackedRun tracked) {
        nameClusters.add(tracked);
    }

    private @Nullable JobFamily getOrCreate(JobIdentity identity) {
        return identity.formsFamily() ? byKey.computeIfAbsent(identity.key(), key -> new JobFamily(identity)) : null;
    }

    private JobIdentity identity(String name, CommandSignature signature) {
        return identities.computeIfAbsent(
                List.of(name, signature.script(), signature.shape()), key -> JobIdentity.of(name, signature));
    }

    private static boolean hasFinishedRun(@Nullable JobFamily family) {
        return family != null && family.hasFinishedRun();
    }

    private static String bodyAlias(String bodyDigest, CommandSignature signature) {
        return "body:" + CodeDigest.parse(bodyDigest).text() + ":" + signature.shape();
    }
}
