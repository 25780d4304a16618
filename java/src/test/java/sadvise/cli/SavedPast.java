package sadvise.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.stream.Stream;
import sadvise.lab.InProcess;
import sadvise.lab.Result;

/** A saved history that a test builds up, and the command line that reads it. */
final class SavedPast {
    static final String HEADER =
            "JobID|User|Account|JobName|Partition|State|Submit|Start|End|Elapsed|Timelimit|AllocCPUS|NNodes|ReqMem|TotalCPU|MaxRSS|WorkDir|SubmitLine\n";

    final Path home;
    private final StringBuilder rows = new StringBuilder(HEADER);
    private int id = 7000;
    private String submission = "";

    SavedPast(Path home) {
        this.home = home;
    }

    /** Gives the runs that follow this directory and command line. */
    SavedPast submitted(String directory, String line) {
        submission = directory + "|" + line;
        return this;
    }

    /** Runs of one hour, one a day from 1 March 2025, with a limit of ten hours. */
    SavedPast ran(
            int count,
            String user,
            String name,
            String partition,
            String state,
            int cpus,
            int busy,
            int askedGib,
            int peakGib) {
        for (int day = 0; day < count; day++) {
            String date = LocalDate.of(2025, 3, 1).plusDays(day).toString();
            String times = state + "|" + date + "T08:00:00|" + date + "T08:00:00|" + date + "T09:00:00|01:00:00";
            String script = !submission.isEmpty()
                    ? submission
                    : name.endsWith(".sh") ? "/home/" + user + "|sbatch " + name : "|";
            rows.append("%d|%s|%s-lab|%s|%s|%s|10:00:00|%d|1|%dG|%02d:00:00||%s\n"
                    .formatted(++id, user, user, name, partition, times, cpus, askedGib, busy, script));
            rows.append("%d.batch|||batch||%s||%d|1||%02d:00:00|%dG||\n".formatted(id, times, cpus, busy, peakGib));
        }
        return this;
    }

    String text() {
        return rows.toString();
    }

    Path write(String name, String text) {
        try {
            Files.createDirectories(home.resolve(name).getParent());
            return Files.writeString(home.resolve(name), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Runs a command on this history and the example cluster. */
    Result sadvise(String... words) {
        return sadvise(100, text(), words);
    }

    Result sadvise(int columns, String history, String... words) {
        return InProcess.offline(home)
                .withColumns(columns)
                .run(Stream.concat(
                                Stream.of(words),
                                Stream.of(
                                        "--history",
                                        write("history.txt", history).toString(),
                                        "--cluster",
                                        "config/cluster.toml"))
                        .toArray(String[]::new));
    }
}
