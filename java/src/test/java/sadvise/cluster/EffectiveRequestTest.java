package sadvise.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sadvise.job.Memory;
import sadvise.lab.Examples;
import sadvise.scheduler.slurm.ClusterSnapshot;

/** Clusters with unlike nodes. {@code AllocationTest} compares those with like nodes against Slurm. */
class EffectiveRequestTest {
    private static final Cluster CLUSTER = new ClusterSnapshot(
                    "SelectTypeParameters = CR_CORE_MEMORY\nSLURM_VERSION = 24.11.5", """
                    NodeName=t1 Sockets=2 CoresPerSocket=16 ThreadsPerCore=2 CPUTot=64 RealMemory=256000 State=IDLE
                    NodeName=c1 Sockets=2 CoresPerSocket=8 ThreadsPerCore=2 CPUTot=16 RealMemory=32000 State=IDLE
                    """, """
                    PartitionName=mixed Default=YES Nodes=t1,c1 TotalNodes=2
                    PartitionName=threads Nodes=t1 TotalNodes=1
                    PartitionName=whole Nodes=t1 TotalNodes=1 OverSubscribe=EXCLUSIVE
                    """, "")
            .toCluster();

    private static EffectiveRequest of(String options) {
        return Examples.jobOnCluster(CLUSTER, options).effective();
    }

    @ParameterizedTest
    @CsvSource({
        "-p threads --mem-per-cpu=1000, 2, 2000, true",
        "-p threads -c 3 --hint=nomultithread --mem-per-cpu=1000, 6, 3000, true",
        "-p whole --mem-per-cpu=1000, 64, 64000, true",
        "-p threads, 2, 256000, true",
        "--mem-per-cpu=1000, 1, 1000, false",
        "-c 2 --mem-per-cpu=1000, 2, 2000, true",
        "--exclusive --mem-per-cpu=1000, 16, 16000, false",
        "--exclusive -c 20 --mem-per-cpu=1000, 64, 64000, true",
        "'-p threads,whole --mem-per-cpu=1000', 2, 2000, false",
        "-p threads --gpus=2 --ntasks-per-gpu=3 -c 2 --mem-per-cpu=1000, 12, 12000, false",
        "-c 2 --mem=0, 2, 32000, false"
    })
    void expectsTheLeastThatAnyNodeWouldGive(String options, int cpus, long mib, boolean exact) {
        assertThat(of(options).allocation())
                .extracting(ExpectedAllocation::cpus, ExpectedAllocation::memory, ExpectedAllocation::exact)
                .containsExactly(cpus, Memory.ofMib(mib), exact);
    }

    @ParameterizedTest
    @CsvSource({"-p threads, 4G", "-p whole, 128M", "-p mixed, 8G"})
    void aValuePerCpuGivesEnoughOnEveryNode(String partition, String value) {
        Memory needed = Memory.ofGib(8);
        assertThat(of(partition + " --mem-per-cpu=1000")
                        .memoryAtLeast(needed)
                        .memory()
                        .amount())
                .isBetween(
                        Memory.parseOption(value).orElseThrow(),
                        Memory.parseOption(value).orElseThrow().times(1.25));
    }

    @Test
    void allOfANodesMemoryHasASizeOnlyWhereTheNodesAgree() {
        assertThat(of("-p threads --mem=0").memoryPerNode()).isEqualTo(Memory.ofMib(256000));
        assertThat(of("--mem=0").memoryPerNode()).isNull();
    }
}
