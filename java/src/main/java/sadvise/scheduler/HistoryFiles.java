package sadvise.scheduler;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;
import sadvise.job.InputException;
import sadvise.job.Plural;
import sadvise.scheduler.lsf.LsfMemory;
import sadvise.scheduler.pbs.PbsLog;
import sadvise.scheduler.slurm.SavedHistory;
import sadvise.scheduler.slurm.accounting.JobRecord;
import sadvise.scheduler.slurm.accounting.ReadSummary;
import sadvise.scheduler.slurm.text.LineReader;
import sadvise.script.submit.ScriptBody;
import sadvise.system.TextFile;

/** Reads saved history of any scheduler, told apart by content: sacct output, PBS accounting logs and LSF output files. */
public record HistoryFiles(@Nullable List<String> columns, Supplier<LsfMemory> lsf, Consumer<String> notes) {
    private static final int MAX_FILES = 200_000;
    private static final int HEAD_BYTES = 1 << 16;
    private static final int HEAD_LINES = 100;
    /** LSF writes its report before or after the job's output, so the middle of a huge file is skipped. */
    private static final int END_BYTES = 16 << 20;

    /** The name of the runs of an LSF script that has no {@code -J}. It has no digit, as families ignore those. */
    public static String nameOfUnnamed(String script) {
        StringBuilder name = new StringBuilder("unnamed-");
        ScriptBody.digest(script)
                .chars()
                .limit(8)
                .forEach(digit -> name.append((char) ('g' + Character.digit(digit, 16))));
        return name.toString();
    }

    /** Passes on the jobs in a file, in a directory and those below it, or in the files that a name with {@code *} matches. */
    public ReadSummary read(Path path, Consumer<JobRecord> jobs) throws InputException {
        boolean isPattern =
                path.getFileName() != null && path.getFileName().toString().contains("*") && Files.notExists(path);
        if (!isPattern && !Files.isDirectory(path)) {
            return readFile(path, jobs);
        }
        List<String> skipped = new ArrayList<>();
        List<Path> files = list(path, isPattern, skipped);
        ReadSummary all = ReadSummary.EMPTY;
        for (Path file : files) {
            try {
                ReadSummary one = readFile(file, jobs);
                String problem = one.skipped() == 0 ? "" : file + ", " + one.firstProblem();
                all = all.plus(new ReadSummary(
                        one.rows(), one.runs(), one.skipped(), problem, one.missing(), one.truncated()));
            } catch (SavedHistory.NoHeaderException e) {
                skipped.add(file + " holds no history");
            } catch (InputException e) {
                skipped.add(String.valueOf(e.getMessage()));
            }
        }
        if (all.rows() == 0) {
            throw new InputException(path
                    + (files.isEmpty() && isPattern
                            ? " matches no file"
                            : " has no sacct output, PBS accounting log or LSF job report")
                    + (skipped.isEmpty() ? "" : " (" + skipped.get(0) + ")"));
        }
        if (!skipped.isEmpty()) {
            notes.accept(path + ": skipped " + Plural.of(skipped.size(), "file") + " ("
                    + (skipped.size() > 1 ? "first: " : "") + skipped.get(0) + ")");
        }
        return all;
    }

    /** As {@link #read(Path, Consumer)}, from a stream. Its start alone must show what it is. */
    public ReadSummary read(String name, InputStream bytes, Consumer<JobRecord> jobs)
            throws IOException, InputException {
        byte[] head = bytes.readNBytes(HEAD_BYTES);
        InputStream whole = new SequenceInputStream(new ByteArrayInputStream(head), bytes);
        List<String> first = LineReader.saved(new ByteArrayInputStream(head)).peek(HEAD_LINES);
        if (first.stream().anyMatch(LsfOutput::isOfReport)) {
            return usable(
                    name,
                    new LsfOutput(name, lsf.get(), jobs).read(LineReader.saved(whole)),
                    "has an LSF report without a resource usage summary");
        }
        return first.stream().anyMatch(PbsLog::isRecord)
                ? usable(name, PbsLog.read(LineReader.saved(whole), jobs), "has no accounting record")
                : SavedHistory.readJobs(name, whole, columns, jobs);
    }

    private ReadSummary readFile(Path file, Consumer<JobRecord> jobs) throws InputException {
        AtomicBoolean begun = new AtomicBoolean();
        try (InputStream bytes = Files.newInputStream(file)) {
            try {
                return read(file.toString(), bytes, jobs.andThen(job -> begun.set(true)));
            } catch (InputException notAtTheStart) {
                ReadSummary reports =
                        begun.get() || !Files.isRegularFile(file) ? ReadSummary.EMPTY : reportsAtTheEnd(file, jobs);
                if (reports.rows() == 0) {
                    throw notAtTheStart;
                }
                return usable(file.toString(), reports, "");
            }
        } catch (IOException e) {
            throw new InputException("cannot read " + file + ": " + TextFile.cause(e), e);
        }
    }

    private ReadSummary reportsAtTheEnd(Path file, Consumer<JobRecord> jobs) {
        try (InputStream bytes = Files.newInputStream(file)) {
            bytes.skipNBytes(file.toString().endsWith(".gz") ? 0 : Math.max(0, Files.size(file) - END_BYTES));
            return new LsfOutput(file.toString(), lsf.get(), jobs).read(LineReader.saved(bytes));
        } catch (IOException notText) {
            return ReadSummary.EMPTY;
        }
    }

    private static ReadSummary usable(String name, ReadSummary summary, String whyNone) throws InputException {
        if (summary.rows() == summary.skipped()) {
            throw new InputException(name + " "
                    + (summary.rows() == 0 ? whyNone : "has no job that can be read: " + summary.firstProblem()));
        }
        return summary;
    }

    private static List<Path> list(Path path, boolean isPattern, List<String> skipped) throws InputException {
        List<Path> files = new ArrayList<>();
        try {
            if (isPattern) {
                try (DirectoryStream<Path> matches = Files.newDirectoryStream(
                        Objects.requireNonNullElse(path.getParent(), Path.of("")),
                        String.valueOf(path.getFileName()))) {
                    for (Path match : matches) {
                        walk(match, files, skipped);
                    }
                }
            } else {
                walk(path.resolve("."), files, skipped);
            }
        } catch (IOException e) {
            throw new InputException("cannot read " + path + ": " + TextFile.cause(e), e);
        } catch (PatternSyntaxException e) {
            throw new InputException(path + " is not a pattern of file names: " + e.getDescription(), e);
        }
        if (files.size() > MAX_FILES) {
            throw new InputException(
                    path + " has more than 200,000 files; name a smaller directory, or a pattern such as '*.out'");
        }
        return files.stream().sorted().toList();
    }

    /** Hidden directories, and links to directories, are left out. */
    private static void walk(Path top, List<Path> files, List<String> skipped) throws IOException {
        Files.walkFileTree(top, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes) {
                return !directory.equals(top)
                                && String.valueOf(directory.getFileName()).startsWith(".")
                        ? FileVisitResult.SKIP_SUBTREE
                        : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                if (Files.isRegularFile(file)) {
                    files.add(top.endsWith(".") ? top.resolveSibling(top.relativize(file)) : file);
                }
                return files.size() > MAX_FILES ? FileVisitResult.TERMINATE : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException failure) {
                skipped.add("cannot read " + file + ": " + TextFile.cause(failure));
                return FileVisitResult.CONTINUE;
            }
        });
    }
}
