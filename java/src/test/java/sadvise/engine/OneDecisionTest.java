package sadvise.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sadvise.bridge.HostReply;
import sadvise.bridge.HostRequest;
import sadvise.config.UserPaths;
import sadvise.daemon.Daemon;
import sadvise.history.Run;
import sadvise.job.Durations;
import sadvise.job.InputException;
import sadvise.job.InputPathSize;
import sadvise.job.Memory;
import sadvise.job.SlurmOption;
import sadvise.lab.InProcess;
import sadvise.lab.Result;
import sadvise.render.text.MessageText;
import sadvise.scheduler.slurm.SavedHistory;
import sadvise.store.RunTable;
import sadvise.store.Store;
import sadvise.store.sql.SqliteFile;
import sadvise.sync.HistorySync;

/** The hook, {@code check}, {@code replay} and {@code job}, each through its own entry point, on seeded histories. */
class OneDecisionTest {
    private static final String USER = System.getProperty("user.name");
    private static final String CLUSTER =
            Path.of("config/cluster.toml").toAbsolutePath().toString();
    private static final String HEADER =
            "JobID|User|JobName|State|Submit|Start|End|ElapsedRaw|TimelimitRaw|AllocCPUS|NNodes|ReqMem|TotalCPU|MaxRSS|WorkDir|SubmitLine\n";
    private static final List<String> CAUTIONS = List.of("low", "normal", "high", "highest");
    private static final int SEEDS = 40;

    @TempDir
    Path directory;

    /** The memory and time after following the advice. */
    private record Advised(long mib, long minutes) {
        Advised with(String option, String value) {
            return switch (option) {
                case "mem" ->
                    new Advised(Memory.parseOption(value).orElseThrow().mib(), minutes);
                case "time" ->
                    new Advised(mib, Durations.parse(value).orElseThrow().toMinutes());
                default -> this;
            };
        }
    }

    @Test
    void everyEntryPointGivesTheSameAdviceAndMoreCautionNeverLowersIt() throws Exception {
        int cuts = 0;
        int raises = 0;
        for (int seed = 0; seed < SEEDS; seed++) {
            Case job = new Case(seed, Files.createDirectory(directory.resolve("seed" + seed)));
            Advised checked = job.check(Map.of());
            assertThat(job.hook()).as("hook, seed %d", seed).isEqualTo(checked);
            assertThat(job.replay()).as("replay, seed %d", seed).isEqualTo(checked);
            assertThat(job.review()).as("job, seed %d", seed).isEqualTo(checked);
            List<Advised> byCaution = CAUTIONS.stream()
                    .map(level -> job.check(Map.of("SADVISE_CAUTION", level)))
                    .toList();
            assertThat(byCaution)
                    .as("seed %d", seed)
                    .isSortedAccordingTo(Comparator.comparingLong(Advised::mib))
                    .isSortedAccordingTo(Comparator.comparingLong(Advised::minutes));
            cuts += checked.mib < job.asked.mib || checked.minutes < job.asked.minutes ? 1 : 0;
            raises += checked.mib > job.asked.mib || checked.minutes > job.asked.minutes ? 1 : 0;
        }
        assertThat(cuts).isGreaterThan(SEEDS / 4);
        assertThat(raises).isPositive();
    }

    /** One script with its history and config. */
    private static final class Case {
        final Path home;
        final Advised asked;
        final String script;
        final String config;
        final StringBuilder rows = new StringBuilder(HEADER);
        final int runs;
        Instant now = Instant.parse("2025-03-01T08:00:00Z");

        Case(int seed, Path home) throws IOException {
            Random random = new Random(seed * 7919L);
            this.home = home;
            asked = new Advised(1024L * (8 + random.nextInt(40)), 60L * (2 + random.nextInt(40)));
            script = "#!/bin/sh\n#SBATCH --mem=%dM --time=%d\n./work\n".formatted(asked.mib, asked.minutes);
            config = "mode = \"%s\"\n%scaution = \"%s\"\n"
                    .formatted(
                            random.nextBoolean() ? "warn" : "apply",
                            random.nextBoolean() ? "" : "[[job]]\nname = \"job.*\"\n",
                            CAUTIONS.get(random.nextInt(CAUTIONS.size())));
            runs = 1 + random.nextInt(25);
            double memory = 0.02 + 0.4 * random.nextDouble();
            double time = 0.02 + 0.4 * random.nextDouble();
            for (int id = 1; id <= runs; id++) {
                int fate = id == runs ? random.nextInt(8) : 2;
                rows.append(row(
                        id,
                        fate == 0 ? "OUT_OF_MEMORY" : fate == 1 ? "TIMEOUT" : "COMPLETED",
                        fate == 0 ? 1 : memory * (1 + 0.2 * random.nextDouble()),
                        fate == 1 ? 1 : time * (1 + 0.2 * random.nextDouble())));
            }
            Files.writeString(home.resolve("job.sh"), script);
            Files.writeString(home.resolve("site.toml"), "cluster = \"" + CLUSTER + "\"");
            Files.writeString(
                    Files.createDirectories(home.resolve(".config/sadvise")).resolve("config.toml"), config);
            Files.writeString(home.resolve("history"), rows);
        }

        /** A run that is submitted now. It moves the present to just after its end. */
        private String row(int id, String state, double memory, double time) {
            long seconds = (long) (asked.minutes * 60 * time);
            long start = now.getEpochSecond();
            String times = "%s|%d|%d|%d|%d".formatted(state, start, start, start + seconds, seconds);
            String cpu = Durations.format(Duration.ofSeconds(seconds));
            now = now.plusSeconds(seconds + 1);
            return "%d|%s|job.sh|%s|%d|1|1|%dM|%s||%s|sbatch job.sh\n"
                            .formatted(id, USER, times, asked.minutes, asked.mib, cpu, home)
                    + "%d.batch||batch|%s||1|1||%s|%dM||\n".formatted(id, times, cpu, (long) (asked.mib * memory));
        }

        Advised check(Map<String, String> variables) {
            return followed(sadvise(variables, "check", home + "/job.sh", "--history", home + "/history"));
        }

        Advised review() {
            return followed(sadvise(Map.of(), "job", Integer.toString(runs), "--history", home + "/history")
                    .lines()
                    .filter(line -> line.startsWith("Next run:"))
                    .collect(Collectors.joining()));
        }

        /** What the next run is advised, when the log has that one too. */
        Advised replay() throws IOException {
            Instant present = now;
            Path log = Files.writeString(home.resolve("log"), rows + row(runs + 1, "COMPLETED", 0.1, 0.1));
            now = present;
            sadvise(Map.of(), "replay", log.toString(), "--decisions", home + "/decisions");
            String[] last =
                    Files.readAllLines(home.resolve("decisions")).get(runs + 1).split("\t", -1);
            return new Advised(
                    last[1].isEmpty() ? asked.mib : Long.parseLong(last[1]),
                    last[2].isEmpty() ? asked.minutes : Long.parseLong(last[2]));
        }

        Advised hook() throws IOException, InputException {
            Map<String, String> environment = InProcess.offline(home).environment();
            Clock clock = Clock.fixed(now, ZoneOffset.UTC);
            List<Run> past = new ArrayList<>();
            SavedHistory.readJobs(
                    "history",
                    new ByteArrayInputStream(rows.toString().getBytes(UTF_8)),
                    null,
                    job -> past.add(job.run()));
            try (Store store = new Store(new SqliteFile(new UserPaths(environment).state()), clock, line -> {})) {
                store.tryWrite(new RunTable(HistorySync.sourceOf(environment)).put(past))
                        .join();
            }
            try (Daemon host =
                    Daemon.forOneSubmission(home.resolve("site.toml"), environment, clock, MessageText::of)) {
                HostReply reply = host.answer(
                        ((Number) Files.getAttribute(home, "unix:uid")).longValue(),
                        new HostRequest.Submit(
                                "sbatch",
                                List.of("sbatch", "job.sh"),
                                List.of(
                                        new SlurmOption("mem", asked.mib + "M"),
                                        new SlurmOption("time", Long.toString(asked.minutes))),
                                0,
                                List.of(),
                                home.toString(),
                                Map.of(),
                                true,
                                false,
                                200,
                                new HostRequest.FileText("config.toml", config, ""),
                                List.of(new HostRequest.FileText(home + "/job.sh", script, "")),
                                List.of(new InputPathSize(home + "/work", -1, true)),
                                Duration.ofSeconds(30)));
                return followed(((HostReply.Verdict) reply).text());
            }
        }

        private String sadvise(Map<String, String> variables, String... words) {
            Result result = InProcess.offline(home)
                    .with(variables)
                    .run(Stream.concat(Stream.of(words), Stream.of("--cluster", CLUSTER))
                            .toArray(String[]::new));
            assertThat(result.status()).as(result.toString()).isLessThan(2);
            return result.out();
        }

        private Advised followed(String text) {
            Advised advised = asked;
            Matcher option = Pattern.compile("--(mem|time)=([\\w:-]+)").matcher(text);
            while (option.find()) {
                advised = advised.with(option.group(1), option.group(2));
            }
            return advised;
        }
    }
}
