package sadvise.cli;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.stream.Stream;
import sadvise.lab.Result;

/** A saved history that a test builds up, and the command line that reads it. */
final class SavedPast {
    static final String HEADER =
            "JobID|User|Account|JobName|Partition|State|Submit|Start|End|Elapsed|Timelimit|AllocCPUS|NNodes|ReqMem|TotalCPU|MaxRSS|WorkDir|SubmitLine\n";

    final Path home;
    private final StringBuilder rows = new StringBuilder(HEADER);
    private int id = 7000;

    SavedPast(Path home) {
        this.home = home;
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
            String script = name.endsWith(".sh") ? "/home/" + user + "|sbatch " + name : "|";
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
        return run(
                Map.of(
                        "HOME",
                        home.toString(),
                        "PATH",
                        "/nonexistent",
                        "SLURM_CONF",
                        "/nonexistent",
                        "SADVISE_SITE_CONFIG",
                        home + "/site.toml"),
                columns,
                Stream.concat(
                                Stream.of(words),
                                Stream.of(
                                        "--history",
                                        write("history.txt", history).toString(),
                                        "--cluster",
                                        "config/cluster.toml"))
                        .toArray(String[]::new));
    }

    static Result run(Map<String, String> environment, int columns, String... words) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Main.run(
                new Terminal(
                        InputStream.nullInputStream(),
                        new PrintWriter(out),
                        new PrintWriter(err),
                        false,
                        false,
                        false,
                        columns,
                        environment,
                        Path.of(environment.get("HOME")),
                        System.getProperty("user.name"),
                        Clock.system(ZoneOffset.UTC)),
                words);
        return new Result(status, out.toString(), err.toString());
    }
}
