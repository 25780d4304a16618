package sadvise.estimate.similar;

import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.estimate.evidence.UserSizingStats;
import sadvise.history.Run;
import sadvise.history.SubmissionRecord;
import sadvise.job.CommandSignature;
import sadvise.job.Digest;
import sadvise.job.Submission;

/** One user's families, and the ways to find the one that a run, a receipt or a submission belongs to. */
public final class JobFamilies {
    /** A script that is checked or fixed without its arguments is judged by the runs that had some. */
    private static final String NO_ARGUMENTS = Digest.of("");

    private record Source(String name, String script, String shape) {}

    private final UserSizingStats memoryHabits = new UserSizingStats();
    private final UserSizingStats timeHabits = new UserSizingStats();
    private final Map<String, JobFamily> byKey = new LinkedHashMap<>();

    /** The latest family to have a name, a script or a body, for submissions that match none exactly. */
    private final Map<String, JobFamily> aliases = new HashMap<>();

    private final Map<Source, JobIdentity> identities = new HashMap<>();
    private final NameClusters kin = new NameClusters();

    public Collection<JobFamily> all() {
        return byKey.values();
    }

    public JobIdentity identity(Submission submission) {
        return identity(submission.request().name(), submission.signature());
    }

    public JobIdentity identity(Run run, @Nullable SubmissionRecord record) {
        return identity(run.name(), record == null ? run.signature() : record.signature());
    }

    public @Nullable JobFamily of(Submission submission) {
        return byKey.get(identity(submission).key());
    }

    public @Nullable JobFamily of(SubmissionRecord record) {
        return byKey.get(identity(record.name(), record.signature()).key());
    }

    /** A submission's own family, or else the one that the same job has under less exact knowledge. */
    public @Nullable JobFamily closestTo(Submission submission) {
        JobFamily own = of(submission);
        if (hasEnded(own)) {
            return own;
        }
        CommandSignature signature = submission.signature();
        String byName =
                identity(submission.request().name(), CommandSignature.UNKNOWN).key();
        boolean bare = signature.shape().isEmpty() || signature.shape().equals(NO_ARGUMENTS);
        JobFamily withArguments = bare
                ? aliases.get(signature.script().isEmpty() ? byName : JobIdentity.scriptKey(signature.script()))
                : null;
        return Stream.of(aliases.get(bodyAlias(submission.bodyDigest(), signature)), withArguments, byKey.get(byName))
                .filter(JobFamilies::hasEnded)
                .findFirst()
                .orElse(own);
    }

    /** The closest family, or where that has no ended run, one made for the occasion from the job's {@link NameClusters}. */
    public @Nullable JobFamily toCompare(Submission submission, RequestedSize ask) {
        JobFamily closest = closestTo(submission);
        JobIdentity identity = identity(submission);
        Collection<TrackedRun> relatives =
                hasEnded(closest) ? List.of() : kin.of(identity, submission.signature(), ask);
        if (relatives.isEmpty()) {
            return closest;
        }
        JobFamily family = new JobFamily(identity, memoryHabits, timeHabits);
        relatives.forEach(family::count);
        return family;
    }

    /** A receipt's family, which is founded if it is new. */
    public @Nullable JobFamily place(SubmissionRecord record) {
        JobFamily family = found(identity(record.name(), record.signature()));
        if (family != null && !record.bodyDigest().isEmpty()) {
            aliases.put(bodyAlias(record.bodyDigest(), record.signature()), family);
        }
        return family;
    }

    /** Moves a run into the family that it is now known to belong to. */
    public @Nullable JobFamily place(TrackedRun entry) {
        JobFamily family = found(identity(entry.run, entry.record));
        if (family == entry.family) {
            return family;
        }
        if (entry.family != null) {
            entry.family.leave(entry);
        }
        if (family != null) {
            family.join(entry);
            CommandSignature signature = entry.run.signature();
            JobIdentity byName = identity(entry.run.name(), CommandSignature.UNKNOWN);
            if (!signature.equals(CommandSignature.UNKNOWN) && byName.formsFamily()) {
                aliases.put(byName.key(), family);
            }
            if (!signature.script().isEmpty()) {
                aliases.put(JobIdentity.scriptKey(signature.script()), family);
            }
        }
        return family;
    }

    public void noteEnded(TrackedRun entry, JobFamily family) {
        kin.add(entry, family.identity);
    }

    private @Nullable JobFamily found(JobIdentity identity) {
        return identity.formsFamily()
                ? byKey.computeIfAbsent(identity.key(), key -> new JobFamily(identity, memoryHabits, timeHabits))
                : null;
    }

    private JobIdentity identity(String name, CommandSignature signature) {
        return identities.computeIfAbsent(
                new Source(name, signature.script(), signature.shape()), source -> JobIdentity.of(name, signature));
    }

    private static boolean hasEnded(@Nullable JobFamily family) {
        return family != null && !family.recent().isEmpty();
    }

    private static String bodyAlias(String bodyDigest, CommandSignature signature) {
        return "body:" + bodyDigest + ":" + signature.shape();
    }
}
