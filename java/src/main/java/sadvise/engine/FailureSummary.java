package sadvise.engine;

import java.util.concurrent.CompletionException;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Describes a bug for a log. */
public final class FailureSummary {
    private FailureSummary() {}

    /** The kind of failure and where it happened. Its message is left out, as it may quote a script. */
    public static String describe(Throwable failure) {
        Throwable root =
                failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
        return root.getClass().getName()
                + Stream.of(root.getStackTrace())
                        .filter(frame -> frame.getClassName().startsWith("sadvise."))
                        .limit(3)
                        .map(frame -> " at " + frame)
                        .collect(Collectors.joining());
    }
}
