package sadvise.scheduler.pbs;

import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sadvise.job.InputException;
import sadvise.scheduler.slurm.accounting.JobRecord;
import sadvise.scheduler.slurm.accounting.ReadSummary;
import sadvise.scheduler.slurm.text.LineReader;

/** Reads an accounting log of PBS Pro, OpenPBS or Torque: lines of {@code date time;type;job id;attributes}. */
public final class PbsLog {
    /** What grep puts before a line is let through. */
    private static final Pattern RECORD =
            Pattern.compile("[^;]{0,300}?\\d\\d/\\d\\d/\\d{4} \\d\\d:\\d\\d:\\d\\d(?:\\.\\d+)?;([A-Za-z]);([^;]*);");

    private PbsLog() {}

    public static boolean isRecord(String line) {
        return RECORD.matcher(line).lookingAt();
    }

    /** Passes on the jobs that ended. The other records say nothing of what a job used. */
    public static ReadSummary read(LineReader lines, Consumer<JobRecord> jobs) throws IOException {
        Set<String> deleted = new HashSet<>();
        long rows = 0, runs = 0, skipped = 0;
        String firstProblem = "";
        for (String line = lines.next(); line != null; line = lines.next()) {
            Matcher record = RECORD.matcher(line);
            boolean isRecord = record.lookingAt();
            if (!isRecord && (rows == 0 || line.isBlank() || line.startsWith("#"))) {
                continue;
            }
            rows++;
            try {
                if (!isRecord) {
                    throw new InputException("it is not an accounting record");
                }
                if (record.group(1).equals("D")) {
                    deleted.add(record.group(2));
                } else if (record.group(1).equals("E")) {
                    PbsRecord ended = new PbsRecord(record.group(2), line.substring(record.end()));
                    if (!ended.isOfWholeArray()) {
                        jobs.accept(ended.toJob(deleted.remove(record.group(2))));
                        runs++;
                    }
                }
            } catch (InputException e) {
                firstProblem = skipped++ == 0 ? "line " + lines.number() + ": " + e.getMessage() : firstProblem;
            }
        }
        return new ReadSummary(rows, runs, skipped, firstProblem, Set.of(), lines.wasCutShort());
    }
}
