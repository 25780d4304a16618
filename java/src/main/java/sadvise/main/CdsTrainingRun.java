package sadvise.main;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import sadvise.bridge.BridgeClassLoading;
import sadvise.bridge.HostOptions;
import sadvise.cli.Main;
import sadvise.daemon.Daemon;
import sadvise.daemon.WarmUp;
import sadvise.query.HostQueries;
import sadvise.query.QueryJson;
import sadvise.render.text.MessageText;
import sadvise.system.terminal.Terminal;

/**
 * Goes once through a submission and the everyday commands, on made-up data in a temporary directory, so that the build can
 * list the classes that they load for the class-data archive. Its Slurm commands are scripts that print that data.
 */
public final class CdsTrainingRun {

    private static final String LIVE_ROW =
            "1|1|c|u|a|main|q|COMPLETED|0:0|None|1700000000|1700000000|1700003600|3600|120|8|8|1||1024M|mem=1024M|cpu=8,mem=1024M,node=1|01:00:00||||n1|job.sh|/|sbatch job.sh|";
    private static final String CLUSTER = """
        PartitionName=main Default=YES MaxTime=4-00:00:00 Nodes=n[1-2] State=UP
        NodeName=n1 CPUTot=32 RealMemory=126000 State=IDLE Partitions=main
        NodeName=n2 CPUTot=32 RealMemory=254000 State=IDLE Partitions=main
        """;

    private CdsTrainingRun() {}

    public static void main(String[] arguments) throws IOException {
        Path directory = Path.of(arguments[0]);
        Map<String, String> environment = Map.of(
                "HOME",
                directory.toString(),
                "PATH",
                directory.toString(),
                "SLURM_CONF",
                Files.writeString(directory.resolve("slurm.conf"), "").toString(),
                "SADVISE_SITE_CONFIG",
                directory + "/site.toml");
        String script =
                Files.writeString(directory.resolve("job.sh"), WarmUp.SCRIPT).toString();
        command(directory, "scontrol", "echo '" + CLUSTER + "'");
        command(directory, "sacctmgr", "echo 'Name|MaxWall|MaxTRES'; echo 'normal|1-00:00:00|cpu=64'");
        // The reader passes a delimiter of its own.
        command(
                directory,
                "sacct",
                "for word; do case $word in --delimiter=*) d=${word#*=} ;; esac; done\necho \""
                        + LIVE_ROW.replace("|", "${d}") + "\"");
        String history =
                Files.writeString(directory.resolve("history.txt"), history()).toString();
        Files.writeString(directory.resolve("site.toml"), "[[limit]]\nname = \"memory\"\nmax_mem = \"64G\"\n");
        // The second host finds what the first has stored.
        submit(directory, environment);
        submit(directory, environment);
        Terminal terminal = Terminal.silent(
                InputStream.nullInputStream(),
                environment,
                directory,
                System.getProperty("user.name"),
                Clock.system(ZoneId.systemDefault()));
        for (String command : List.of(
                "check job.sh",
                "check --format json job.sh",
                "fix job.sh",
                "job 1",
                "history",
                "history --format json",
                "history --format csv")) {
            Main.run(
                    terminal,
                    Stream.concat(
                                    Stream.of(command.split(" ", -1))
                                            .map(word -> word.equals("job.sh") ? script : word),
                                    Stream.of("--history", history))
                            .toArray(String[]::new));
        }
        QueryJson.toLine(new HostQueries.Forget(""));
        Stream.of("inbox", "explain", "status", "--help").forEach(command -> Main.run(terminal, command));
    }

    private static void command(Path directory, String name, String body) throws IOException {
        Files.setPosixFilePermissions(
                Files.writeString(directory.resolve(name), "#!/bin/sh\n" + body + "\n"),
                PosixFilePermissions.fromString("rwx------"));
    }

    private static void submit(Path directory, Map<String, String> environment) throws IOException {
        long uid = ((Number) Files.getAttribute(directory, "unix:uid")).longValue();
        try (Daemon service = Daemon.start(
                new HostOptions(false, directory.resolve("site.toml")),
                environment,
                Clock.systemUTC(),
                MessageText::of,
                line -> {})) {
            for (boolean terminal : List.of(true, false)) {
                BridgeClassLoading.answer(service, uid, WarmUp.call(terminal));
            }
        }
    }

    private static String history() {
        StringBuilder rows = new StringBuilder(
                "JobID|JobName|State|Submit|Start|End|Elapsed|Timelimit|AllocCPUS|NNodes|ReqMem|TotalCPU|MaxRSS\n");
        for (int day = 1; day <= 9; day++) {
            String times = "|COMPLETED|2025-01-0DT08:00:00|2025-01-0DT08:00:00|2025-01-0DT09:00:00|01:00:00|"
                    .replace("0DT", "0" + day + "T");
            rows.append(day).append("|job.sh").append(times).append("1-00:00:00|8|1|128G|01:00:00|\n");
            rows.append(day).append(".batch|batch").append(times).append("|8|1||01:00:00|4000M\n");
        }
        return rows.toString();
    }
}
