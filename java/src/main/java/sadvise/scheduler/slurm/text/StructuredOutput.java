package sadvise.scheduler.slurm.text;

import java.util.List;
import java.util.regex.Pattern;

/** Recognises what Slurm's commands print under {@code --json} and {@code --yaml}. Its schema changes with each release. */
public final class StructuredOutput {
    private static final Pattern START = Pattern.compile(
            "(?m)^\\s*+(?:\\[\\s*+)?\\{\\s*+\"(?:meta|jobs|sinfo|nodes|partitions|errors|warnings|job_id|account)\"\\s*+:"
                    + "|^%YAML|^(?:!!str )?\"?(?:meta|jobs|sinfo|nodes|partitions)\"?:\\s*+(?:!!(?:map|seq)|- |\"?plugins?\"?:)");

    private StructuredOutput() {}

    /** Whether a file's first lines are of that form. */
    public static boolean isStartOf(List<String> lines) {
        return START.matcher(String.join("\n", lines.subList(0, Math.min(5, lines.size()))))
                .find();
    }
}
