package sadvise.slurm;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import sadvise.file.TextFile;
import sadvise.job.InputException;
import sadvise.slurm.accounting.Assembly;
import sadvise.slurm.accounting.Field;
import sadvise.slurm.accounting.JobRecord;
import sadvise.slurm.accounting.Tally;
import sadvise.slurm.text.Lines;
import sadvise.slurm.text.Row;
import sadvise.slurm.text.Table;

/** Reads saved sacct output. Times without a zone are UTC. */
public final class SavedHistory {
    /** Rows may come in any order, so all are held until the file ends. */
    private static final int MAX_ROWS = 5_000_000;

    private SavedHistory() {}

    /**
     * Passes on the jobs, in the order of their first rows.
     *
     * @param name what errors call the file
     * @param columns the names of the columns, if the file has no header
     */
    public static Tally readJobs(
            String name, InputStream bytes, @Nullable List<String> columns, Consumer<JobRecord> jobs)
            throws InputException {
        try {
            Lines lines = Lines.saved(bytes);
            Table table = Table.find(lines, Field.VOCABULARY, columns).orElse(null);
            if (table == null) {
                throw whyNoTable(name, lines, columns);
            }
            Assembly assembly = Assembly.inAnyOrder(table.names(), jobs);
            int count = 0;
            for (Row row = table.next(); row != null; row = table.next()) {
                if (++count > MAX_ROWS) {
                    throw new InputException(name + " has more than 5 million rows; save a shorter period");
                }
                assembly.add(row);
            }
            Tally tally = assembly.finish().cutShort(lines.wasCutShort());
            if (assembly.hasOnlyOddRows()) {
                throw new InputException(name + " has no row that can be read: " + tally.firstProblem());
            }
            return tally;
        } catch (IOException e) {
            throw new InputException("cannot read " + name + ": " + TextFile.cause(e), e);
        }
    }

    private static InputException whyNoTable(String name, Lines lines, @Nullable List<String> columns)
            throws IOException {
        if (lines.peek(Table.HEAD_LINES).stream().allMatch(String::isBlank)) {
            return new InputException(name + " is empty");
        }
        if (columns == null) {
            return new NoHeaderException(
                    name
                            + " has no header line with JobID in it; if it is sacct output without a header, name its columns with --columns, such as --columns JobID,State,Elapsed");
        }
        return Field.VOCABULARY.isHeader(columns)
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
