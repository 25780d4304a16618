package sadvise.scheduler.slurm;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.Cluster;
import sadvise.job.InputException;
import sadvise.scheduler.slurm.discovery.ClusterBuilder;
import sadvise.scheduler.slurm.text.LineReader;
import sadvise.scheduler.slurm.text.SavedTable;
import sadvise.scheduler.slurm.text.StructuredOutput;
import sadvise.system.TextFile;

/**
 * A cluster read from saved scontrol, sinfo and sacctmgr output.
 *
 * @param notes what the files could not tell, and how to save output that does; for the user to read
 */
public record SavedCluster(Cluster cluster, List<String> notes) {
    private static final int MAX_CHARS = 128 << 20;

    public SavedCluster {
        notes = List.copyOf(notes);
    }

    /**
     * Reads files that each hold one or more kinds of output.
     *
     * @param columns the names of the columns of sinfo output that has no header
     */
    public static SavedCluster read(List<Path> files, @Nullable List<String> columns) throws InputException {
        ClusterBuilder description = new ClusterBuilder();
        for (Path file : files) {
            String text = text(file);
            if (StructuredOutput.isStartOf(
                    text.lines().limit(SavedTable.HEAD_LINES).toList())) {
                throw new InputException(file + " is JSON or YAML, which is not read; run this instead: (scontrol show"
                        + " config; scontrol show node; scontrol show partition; sacctmgr -P show qos) >cluster.txt");
            }
            if (!description.read(file.toString(), text, columns)) {
                throw new InputException(file + whyNot(text, columns));
            }
        }
        return new SavedCluster(description.cluster(), description.notes());
    }

    private static String whyNot(String text, @Nullable List<String> columns) {
        if (text.isBlank()) {
            return " is empty";
        }
        if (text.contains("NodeName=")) {
            return " has no node with both CPUTot and RealMemory; save the output of 'scontrol show node', not slurm.conf";
        }
        return " is not output of scontrol, sinfo or sacctmgr that describes a cluster"
                + (columns == null
                        ? "; if it is sinfo output without a header, name its columns with --columns, such as --columns NodeList,Partition,CPUs,Memory"
                        : " in the " + columns.size() + " columns that --columns names");
    }

    private static String text(Path file) throws InputException {
        try (InputStream bytes = Files.newInputStream(file)) {
            LineReader lines = LineReader.saved(bytes);
            StringBuilder text = new StringBuilder();
            for (String line = lines.next(); line != null; line = lines.next()) {
                if (text.append(line).append('\n').length() > MAX_CHARS) {
                    throw new IOException("it is over " + (MAX_CHARS >> 20) + " MiB");
                }
            }
            if (lines.wasCutShort()) {
                throw new IOException("its compressed data is cut short");
            }
            return text.toString();
        } catch (IOException e) {
            throw new InputException("cannot read " + file + ": " + TextFile.cause(e), e);
        }
    }
}
