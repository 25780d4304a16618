package sadvise.estimate;

import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.history.Receipt;
import sadvise.history.Run;
import sadvise.job.Digest;
import sadvise.job.Signature;
import sadvise.job.Submission;

/** One user's families, and the ways to find the one that a run, a receipt or a submission belongs to. */
final class Families {
    /** A script that is checked or fixed without its arguments is judged by the runs that had some. */
    private static final String NO_ARGUMENTS = Digest.of("");

    private record Source(String name, String script, String shape) {}

    private final Habits memoryHabits = new Habits();
    private final Habits timeHabits = new Habits();
    private final Map<String, Family> byKey = new LinkedHashMap<>();

    /** The latest family to have a name, a script or a body, for submissions that match none exactly. */
    private final Map<String, Family> aliases = new HashMap<>();

    private final Map<Source, Identity> identities = new HashMap<>();
    private final Kin kin = new Kin();

    Collection<Family> all() {
        return byKey.values();
    }

    Identity identity(Submission submission) {
        return identity(submission.request().name(), submission.signature());
    }

    Identity identity(Run run, @Nullable Receipt receipt) {
        return identity(run.name(), receipt == null ? run.signature() : receipt.signature());
    }

    @Nullable
    Family of(Submission submission) {
        return byKey.get(identity(submission).key());
    }

    @Nullable
    Family of(Receipt receipt) {
        return byKey.get(identity(receipt.name(), receipt.signature()).key());
    }

    /** A submission's own family, or else the one that the same job has under less exact knowledge. */
    @Nullable
    Family closestTo(Submission submission) {
        Family own = of(submission);
        if (hasEnded(own)) {
            return own;
        }
        Signature signature = submission.signature();
        String byName = identity(submission.request().name(), Signature.UNKNOWN).key();
        boolean bare = signature.shape().isEmpty() || signature.shape().equals(NO_ARGUMENTS);
        Family withArguments = bare
                ? aliases.get(signature.script().isEmpty() ? byName : Identity.scriptKey(signature.script()))
                : null;
        return Stream.of(aliases.get(bodyAlias(submission.bodyDigest(), signature)), withArguments, byKey.get(byName))
                .filter(Families::hasEnded)
                .findFirst()
                .orElse(own);
    }

    /** The closest family, or where that has no ended run, one made for the occasion from the job's {@link Kin}. */
    @Nullable
    Family toCompare(Submission submission, Ask ask) {
        Family closest = closestTo(submission);
        Identity identity = identity(submission);
        Collection<Entry> relatives = hasEnded(closest) ? List.of() : kin.of(identity, submission.signature(), ask);
        if (relatives.isEmpty()) {
            return closest;
        }
        Family family = new Family(identity, memoryHabits, timeHabits);
        relatives.forEach(family::count);
        return family;
    }

    /** A receipt's family, which is founded if it is new. */
    @Nullable
    Family place(Receipt receipt) {
        Family family = found(identity(receipt.name(), receipt.signature()));
        if (family != null && !receipt.bodyDigest().isEmpty()) {
            aliases.put(bodyAlias(receipt.bodyDigest(), receipt.signature()), family);
        }
        return family;
    }

    /** Moves a run into the family that it is now known to belong to. */
    @Nullable
    Family place(Entry entry) {
        Family family = found(identity(entry.run, entry.receipt));
        if (family == entry.family) {
            return family;
        }
        if (entry.family != null) {
            entry.family.leave(entry);
        }
        if (family != null) {
            family.join(entry);
            Signature signature = entry.run.signature();
            Identity byName = identity(entry.run.name(), Signature.UNKNOWN);
            if (!signature.equals(Signature.UNKNOWN) && byName.formsFamily()) {
                aliases.put(byName.key(), family);
            }
            if (!signature.script().isEmpty()) {
                aliases.put(Identity.scriptKey(signature.script()), family);
            }
        }
        return family;
    }

    void noteEnded(Entry entry, Family family) {
        kin.add(entry, family.identity);
    }

    private @Nullable Family found(Identity identity) {
        return identity.formsFamily()
                ? byKey.computeIfAbsent(identity.key(), key -> new Family(identity, memoryHabits, timeHabits))
                : null;
    }

    private Identity identity(String name, Signature signature) {
        return identities.computeIfAbsent(
                new Source(name, signature.script(), signature.shape()), source -> Identity.of(name, signature));
    }

    private static boolean hasEnded(@Nullable Family family) {
        return family != null && !family.recent().isEmpty();
    }

    private static String bodyAlias(String bodyDigest, Signature signature) {
        return "body:" + bodyDigest + ":" + signature.shape();
    }
}
