package sadvise.scheduler.slurm;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import sadvise.job.InputException;
import sadvise.scheduler.slurm.accounting.JobAssembler;
import sadvise.scheduler.slurm.accounting.JobRecord;
import sadvise.scheduler.slurm.accounting.ReadSummary;
import sadvise.scheduler.slurm.accounting.SacctField;
import sadvise.scheduler.slurm.text.LineReader;
import sadvise.scheduler.slurm.text.SavedTable;
import sadvise.scheduler.slurm.text.StructuredOutput;
import sadvise.scheduler.slurm.text.TableRow;
import sadvise.system.TextFile;

/** Reads saved sacct output. Times without a zone are UTC. */
public final class SavedHistory {
    /** Rows may come in any order, so all are held until the file ends. */
    private static final int MAX_ROWS = 5_000_000;

    private static final String SAVE =
            "sacct -P -D -S now-90days -o JobID,User,JobName,Partition,State,ExitCode,Submit,Eligible,"
                    + "Start,End,Elapsed,Timelimit,NNodes,NodeList,NTasks,AllocCPUS,ReqMem,AllocTRES,TotalCPU,MaxRSS,"
                    + "TRESUsageInTot,TRESUsageOutTot";

    private SavedHistory() {}

    /**
     * Passes on the jobs, in the order of their first rows.
     *
     * @param name what errors call the file
     * @param columns the names of the columns, if the file has no header
     */
    public static ReadSummary readJobs(
            String name, InputStream bytes, @Nullable List<String> columns, Consumer<JobRecord> jobs)
            throws InputException {
        try {
            LineReader lines = LineReader.saved(bytes);
            if (StructuredOutput.isStartOf(lines.peek(SavedTable.HEAD_LINES))) {
                throw new InputException(name + " is JSON or YAML, which is not read; run this instead, with your own"
                        + " period and users: " + SAVE + " >jobs.txt");
            }
            SavedTable table =
                    SavedTable.find(lines, SacctField.COLUMN_NAMES, columns).orElse(null);
            if (table == null) {
                throw whyNoTable(name, lines, columns);
            }
            JobAssembler assembly = JobAssembler.inAnyOrder(table.names(), table.isAligned(), jobs);
            int count = 0;
            for (TableRow row = table.next(); row != null; row = table.next()) {
                if (++count > MAX_ROWS) {
                    throw new InputException(name + " has more than 5 million rows; save a shorter period");
                }
                assembly.add(row);
            }
            ReadSummary summary = assembly.finish().cutShort(lines.wasCutShort());
            if (assembly.hasOnlyInvalidRows()) {
                throw new InputException(name + " has no row that can be read: " + summary.firstProblem());
            }
            return summary;
        } catch (IOException e) {
            throw new InputException("cannot read " + name + ": " + TextFile.cause(e), e);
        }
    }

    private static InputException whyNoTable(String name, LineReader lines, @Nullable List<String> columns)
            throws IOException {
        if (lines.peek(SavedTable.HEAD_LINES).stream().allMatch(String::isBlank)) {
            return new InputException(name + " is empty");
        }
        if (columns == null) {
            return new NoHeaderException(
                    name
                            + " has no header line with JobID in it; if it is sacct output without a header, name its columns with --columns, such as --columns JobID,State,Elapsed");
        }
        return SacctField.COLUMN_NAMES.isHeader(columns)
                ? new InputException(
                        name + " does not have the " + columns.size() + " columns that --columns names, in that order")
                : new NoHeaderException(
                        name + " has no header, so --columns must name JobID or JobIDRaw and at least one more field");
    }

    /** A file that may be no sacct output at all. */
    public static final class NoHeaderException extends InputException {
        private NoHeaderException(String message) {
            super(message);
        }
    }
}
