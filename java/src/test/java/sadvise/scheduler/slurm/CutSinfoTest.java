package sadvise.scheduler.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sadvise.lab.InProcess;
import sadvise.lab.Result;

/** What check says of a request, on saved output that is cut short or lacks a column. */
class CutSinfoTest {
    private static final String UNFIT = "request-unfit";

    @TempDir
    Path home;

    /** Rows of words, printed as sinfo does: %-8.8s pads and cuts to eight. */
    private static String table(String format, String... rows) {
        return Arrays.stream(rows)
                .map(row -> format.formatted((Object[]) row.split(" ")) + "\n")
                .collect(Collectors.joining());
    }

    private Result run(String cluster, String options) throws IOException {
        return InProcess.offline(home)
                .run(
                        "check",
                        "--history=" + Files.writeString(home.resolve("jobs.txt"), "JobID|JobName\n1|other\n"),
                        "--cluster=" + Files.writeString(home.resolve("nodes.txt"), cluster),
                        Files.writeString(
                                        home.resolve("job.sh"),
                                        "#!/bin/bash\n#SBATCH -t 60 " + options + "\nsrun ./work\n")
                                .toString());
    }

    private String check(String cluster, String options) throws IOException {
        Result result = run(cluster, options);
        assertThat(result.status()).as(result.err()).isLessThan(2);
        return result.out();
    }

    @Test
    void namesThatRunIntoTheNextColumnAreStillNodes() throws IOException {
        String nodes = table(
                "%-20.20s%-20.20s%-20.20s%-20.20s",
                "NODELIST MEMORY CPUS PARTITION",
                "a1 32000 8 main*",
                "a-node-with-a-very-long-name-1 384000 48 main*",
                "a-node-with-a-very-long-name-2 384000 48 main*");
        assertThat(check(nodes, "--mem=300G -N 2")).doesNotContain(UNFIT);
        assertThat(check(nodes, "--mem=300G -N 3")).contains("only 2");
        assertThat(check(nodes, "--mem=400G")).contains(UNFIT, "375G");
    }

    @Test
    void namesCutToOneAreNotOneNode() throws IOException {
        for (String format : new String[] {"%-9.9s %-12s %-12s", "%-9.9s|%-12s|%-12s"}) {
            String nodes = table(
                    format,
                    "NODELIST PARTITION MEMORY",
                    "compute-001 main* 32000",
                    "compute-002 main* 32000",
                    "compute-003 main* 384000",
                    "compute-003 other 384000");
            assertThat(check(nodes, "--mem=300G")).doesNotContain(UNFIT);
            assertThat(check(nodes, "--mem=1G -N 4")).contains("only 3");
        }
    }

    @Test
    void aSizeThatFillsItsColumnMayBeTenTimesAsLarge() throws IOException {
        String[] rows = {"NODELIST CPUS MEMORY WEIGHT", "a1 8 64000 1", "b1 96 1547000 1"};
        for (String format : new String[] {"%-10s %4s %6.6s %6s", "%-10s %-6s %-6.6s %-8s", "%-10s|%4s|%6.6s|%s"}) {
            assertThat(check(table(format, rows), "--mem=1000G")).as(format).doesNotContain(UNFIT);
            assertThat(check(table(format, rows), "--mem=1G -c 128")).as(format).contains(UNFIT);
        }
        rows[2] = "b1 96 154700 1";
        for (String format : new String[] {"%-10s %4s %9s %6s", "%-10s %-6s %-9s %-8s", "%s %s %s %s", "%s|%s|%s|%s"}) {
            assertThat(check(table(format, rows), "--mem=1000G")).as(format).contains(UNFIT);
        }
    }

    @Test
    void aCutListOfGpusOrFeaturesRulesOutNoNode() throws IOException {
        for (int width = 5; width <= 24; width++) {
            String nodes = table(
                    "%-12s%-12s%-" + width + "." + width + "s %-16.16s",
                    "NODELIST MEMORY GRES AVAIL_FEATURES",
                    "g1 64000 gpu:1 fast",
                    "g2 384000 gpu:t4:2,gpu:a100:16(S:0) intel,icelake,ib,fast");
            assertThat(check(nodes, "--mem=1G --gres=gpu:a100:16")).as(nodes).doesNotContain(UNFIT);
            assertThat(check(nodes, "--mem=300G -C fast")).as(nodes).doesNotContain(UNFIT);
        }
    }

    @Test
    void aCutPartitionIsNeitherMissingNorSuggested() throws IOException {
        String nodes = table(
                "%-9.9s %-4.4s %-8s %-8s",
                "PARTITION TIME NODES MEMORY", "main* 12:00:00 4 64000", "large-memory 12:00:00 1 900000");
        assertThat(check(nodes, "-p large-memory --mem=1G")).doesNotContain(UNFIT);
        assertThat(check(nodes, "--mem=1G")).as("12:0 is not twelve minutes").doesNotContain(UNFIT);
        assertThat(check(nodes, "--mem=500G")).contains(UNFIT).doesNotContain("large-mem");
        assertThat(check(nodes, "-p small --mem=1G")).contains("there is no partition small");
    }

    @Test
    void aRowWithNoCountIsNotOneNode() throws IOException {
        for (String nodes : new String[] {
            "PARTITION|CPUS|MEMORY\nmain*|32|128000\nmain*|32|512000\n",
            "PARTITION|CPUS|MEMORY|NODELIST\nmain*|32|128000|a1\nmain*|32|512000|b[001-004,00\n",
            "PARTITION|CPUS|MEMORY|NODES(A/I/O/T)\nmain*|32|128000|1/0/0/1\nmain*|32|512000|100/100/100/3\n"
        }) {
            for (String options :
                    new String[] {"-N 5 --mem=1G", "-n 500 --mem-per-cpu=1G", "--mem=128G", "-a 1-99 -c 4 --mem=1G"}) {
                assertThat(check(nodes, options))
                        .as(nodes + options)
                        .doesNotContain(UNFIT, "mem-tier", "array-throttle");
            }
            assertThat(check(nodes, "--mem=600G")).as(nodes).contains(UNFIT);
        }
    }

    @Test
    void aRowThatCannotBeReadMayBeTheLargestNode() throws IOException {
        assertThat(check("NODELIST|MEMORY|CPUS\na1|64000|8\nb1|90\n", "--mem=500G"))
                .doesNotContain(UNFIT);
        assertThat(check("NODELIST|MEMORY|CPUS\na1|64000|8\n[ana@login1 ~]$ exit\n", "--mem=500G"))
                .contains(UNFIT);
    }

    @Test
    void severalClustersAreNotOne() throws IOException {
        String header = "NODELIST|PARTITION|MEMORY|TIMELIMIT\n";
        String node = "NodeName=n1 CPUTot=8 RealMemory=%d State=IDLE\n";
        for (String nodes : new String[] {
            "CLUSTER: a\n" + header + "n1|main*|64000|30:00\n\nCLUSTER: b\n" + header + "n1|main*|900000|9:00:00\n",
            "CLUSTER|NODELIST|MEMORY\na|n1|64000\nb|n1|900000\n",
            "ClusterName = a\n" + node.formatted(64000) + "ClusterName = b\n",
            node.formatted(64000) + node.formatted(900000)
        }) {
            Result result = run(nodes, "--mem=500G");
            assertThat(result.ok()).doesNotContain(UNFIT);
            assertThat(result.err()).contains("several clusters");
        }
        assertThat(check("CLUSTER: a\n" + header + "n1|main*|64000|9:00:00\n", "--mem=500G"))
                .contains(UNFIT);
    }

    @Test
    void jsonAndYamlGetTheCommandToRunInstead() throws IOException {
        for (String text : new String[] {
            "{\n  \"sinfo\": [\n", "{\"meta\":{},\"jobs\":[]}", "%YAML 1.1\n---\n", "---\nmeta:\n  plugin:\n"
        }) {
            assertThat(run(text, "").err()).contains("scontrol show node").doesNotContain("--columns");
            assertThat(InProcess.offline(home).refusal("history", "--history=" + home.resolve("nodes.txt")))
                    .contains("run this instead", "sacct -P -D");
        }
    }
}
