package sadvise.job;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One request at the moment it is made. The script's text is held only while advising and is never stored.
 *
 * @param request its name is the one that accounting will show
 * @param scriptText null when there is no script, or it could not be read
 * @param bodyDigest a {@link CodeDigest} as it is stored; empty when unknown
 * @param inputs the total size of the files that the arguments and script name; null when none was found
 * @param inputsComplete false when some input could not be sized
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
        boolean inputsComplete)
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
        this(user, at, request, signature, workDir, scriptText, bodyDigest, inputs, true);
    }

    /** A submission of which only the request is known. */
    public static Submission of(User user, Instant at, Request request) {
        return new Submission(user, at, request, CommandSignature.UNKNOWN, "", null, "", null);
    }
}
