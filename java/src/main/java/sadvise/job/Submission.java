package sadvise.job;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One request at the moment it is made. The script's text is held only while advising and is never stored.
 *
 * @param request its name is the one that accounting will show
 * @param scriptText null when there is no script, or it could not be read
 * @param bodyDigest a {@link CodeDigest} as it is stored; empty when unknown
 * @param inputs the total size of the files that the arguments and script name; null when none was found
 * @param inputsComplete false when some input could not be sized
 * @param wrapped the commands of {@code --wrap}, which are never stored either; null when there are none
 * @param sourceModified in epoch seconds, the last change to a program or file of settings that it names; 0 when unknown
 */
@RecordBuilder
public record Submission(
        User user,
        Instant at,
        Request request,
        CommandSignature signature,
        String workDir,
        @Nullable String scriptText,
        String bodyDigest,
        @Nullable Memory inputs,
        boolean inputsComplete,
        @Nullable String wrapped,
        long sourceModified)
        implements SubmissionBuilder.With {

    public Submission(
            User user,
            Instant at,
            Request request,
            CommandSignature signature,
            String workDir,
            @Nullable String scriptText,
            String bodyDigest,
            @Nullable Memory inputs) {
        this(user, at, request, signature, workDir, scriptText, bodyDigest, inputs, true, null, 0);
    }

    /** What it runs: its script or the commands of {@code --wrap}; empty when unknown. */
    public String commands() {
        return wrapped != null ? wrapped : Objects.requireNonNullElse(scriptText, "");
    }

    /** Whether a task's work depends on which others are submitted with it, so that none can be run again alone. */
    public boolean readsArrayBounds() {
        return Stream.of("COUNT", "MIN", "MAX", "STEP")
                .anyMatch(bound -> commands().contains("SLURM_ARRAY_TASK_" + bound));
    }

    /** A submission of which only the request is known. */
    public static Submission of(User user, Instant at, Request request) {
        return new Submission(user, at, request, CommandSignature.UNKNOWN, "", null, "", null);
    }
}
