package sadvise.scheduler.convert;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import sadvise.cluster.Cluster;
import sadvise.cluster.EffectiveRequest;
import sadvise.job.Change;
import sadvise.job.InputException;
import sadvise.job.Memory;
import sadvise.job.MemoryRequest;
import sadvise.job.Request;
import sadvise.job.TimeLimit;
import sadvise.scheduler.foreign.Scheduler;
import sadvise.scheduler.lsf.LsfMemory;

class ForeignScriptPropertiesTest {
    @Provide
    Arbitrary<String> scripts() {
        return Arbitraries.of(
                        "\n#PBS ",
                        "\n#BSUB ",
                        "\n#PBS -l ",
                        "\n#BSUB -R ",
                        "\n#SBATCH ",
                        "\n",
                        "\r\n",
                        " ",
                        "\\",
                        "\"",
                        "'",
                        "#",
                        ":",
                        ",",
                        "+",
                        "[",
                        "]",
                        "%",
                        "$",
                        "=",
                        "0",
                        "1",
                        "7",
                        "65536",
                        "999999999",
                        "gb",
                        "select=",
                        "nodes=",
                        ":ncpus=",
                        ":ppn=",
                        ":mem=",
                        "pmem=",
                        "walltime=",
                        "place=pack",
                        "rusage[mem=",
                        "span[ptile=",
                        " -n ",
                        " -W ",
                        " -J ",
                        " -N ",
                        " -o ",
                        " -M ",
                        " -gpu ",
                        " -v ",
                        " -b ",
                        "\ncat <<E\n",
                        "\nE\n",
                        "$PBS_NODEFILE",
                        "$LSB_HOSTS",
                        "mpirun",
                        "\u2013")
                .list()
                .ofMaxSize(30)
                .map(parts -> String.join("", parts));
    }

    @Property(seed = "5", tries = 2000)
    void sbatchTakesEveryConversionAndReadsTheSameRequest(@ForAll("scripts") String text) {
        ForeignScriptFuzzer.convertsSoundly(text);
    }

    @Property(seed = "5", tries = 200)
    void everyWayOfAskingComesToTheSameTotals(
            @ForAll @IntRange(min = 1, max = 300) int nodes,
            @ForAll @IntRange(min = 2, max = 128) int cpus,
            @ForAll @IntRange(min = 100, max = 9000) int mibPerCpu,
            @ForAll @IntRange(min = 1, max = 20_000) int minutes)
            throws InputException {
        for (String text : List.of(
                "#PBS -l select=" + nodes + ":ncpus=" + cpus + ":mem=" + cpus * mibPerCpu + "mb,walltime="
                        + minutes * 60,
                "#PBS -l nodes=" + nodes + ":ppn=" + cpus + ",pmem=" + mibPerCpu * 1024 + "kb,walltime=" + minutes
                        + ":00",
                "#PBS -l nodes=" + nodes + ":ppn=" + cpus + ",mem=" + nodes * cpus * mibPerCpu + "M,walltime="
                        + minutes / 60 + ":" + minutes % 60 + ":0",
                "#BSUB -n " + nodes * cpus + " -R 'span[ptile=" + cpus + "] rusage[mem=" + cpus * mibPerCpu + "]' -W "
                        + minutes / 60 + ":" + minutes % 60)) {
            Request request = new ForeignScript(text, Scheduler.of("job", text), LsfMemory.USUAL, "").request();
            EffectiveRequest effective = EffectiveRequest.of(request, Cluster.UNKNOWN);
            assertThat(List.of(effective.nodes(), effective.cpus())).as(text).containsExactly(nodes, nodes * cpus);
            assertThat(effective.totalMemory()).as(text).isEqualTo(Memory.ofMib((long) nodes * cpus * mibPerCpu));
            assertThat(request.time()).as(text).isEqualTo(TimeLimit.ofMinutes(minutes));
        }
    }

    @Property(seed = "5", tries = 200)
    void aSuggestedDirectiveAsksForWhatWasAdvised(
            @ForAll @IntRange(min = 1, max = 8) int nodes,
            @ForAll @IntRange(min = 100, max = 900_000) int mib,
            @ForAll @IntRange(min = 1, max = 20_000) int minutes)
            throws InputException {
        List<Change> changes = List.of(
                new Change.OfMemory(MemoryRequest.perNode(Memory.ofMib(mib))),
                new Change.OfTime(Duration.ofMinutes(minutes)));
        for (String text : List.of(
                "#PBS -l select=" + nodes + ":ncpus=4:mpiprocs=2:mem=1tb\n",
                "#PBS -l nodes=" + nodes + ":ppn=4,mem=1tb\n",
                "#BSUB -n " + nodes * 4 + " -R span[ptile=4] -M 999GB\n")) {
            Scheduler scheduler = Scheduler.of("job", text);
            ForeignScript before = new ForeignScript(text, scheduler, LsfMemory.USUAL, "");
            ForeignScript after = new ForeignScript(
                    text + String.join("\n", before.directivesFor(changes, changes)), scheduler, LsfMemory.USUAL, "");
            assertThat(after.request()).isEqualTo(before.request().with(changes));
        }
    }
}
