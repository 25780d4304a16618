package sadvise.scheduler.slurm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sadvise.cluster.AccountingConfig;
import sadvise.cluster.Cluster;
import sadvise.cluster.CpuPolicy;
import sadvise.cluster.MemoryPolicy;
import sadvise.cluster.NodeGroup;
import sadvise.cluster.Partition;
import sadvise.cluster.PartitionAccess;
import sadvise.cluster.Qos;
import sadvise.cluster.SchedulingConfig;
import sadvise.job.InputException;
import sadvise.job.Memory;
import sadvise.job.MemoryRequest;

class SavedClusterTest {
    private static final String NODES = """
            NodeName=a1 CPUEfctv=30 CPUTot=32 AvailableFeatures=ib,avx Gres=(null) OS=Linux 6.1 #1 SMP RealMemory=64000 MemSpecLimit=2000 State=IDLE ThreadsPerCore=2 Partitions=main
            NodeName=a2 CPUEfctv=30 CPUTot=32 AvailableFeatures=avx,ib Gres=(null) RealMemory=64000 MemSpecLimit=2000 State=DOWN+DRAIN ThreadsPerCore=2 Partitions=main
            NodeName=g1 CPUTot=64 Gres=gpu:a40:2(S:0,1),mps:200 RealMemory=500000 State=IDLE+CLOUD+POWERED_DOWN Partitions=gpu Reason=try MemSpecLimit=400000
            NodeName=f1 CPUTot=64 RealMemory=2000000 State=FUTURE Partitions=main
            NodeName=login CPUTot=4 RealMemory=8000 State=IDLE
            """;
    private static final String PARTITIONS = """
            PartitionName=main AllowGroups=ALL DenyAccounts=guest Default=YES QoS=N/A DefaultTime=NONE MaxNodes=4 MaxTime=2-00:00:00 Nodes=a[1-2],f1 OverSubscribe=NO State=UP DefMemPerCPU=1000 MaxMemPerNode=UNLIMITED
            PartitionName=gpu AllowGroups=ml,cv Default=NO QoS=short DefaultTime=00:30:00 MaxNodes=UNLIMITED MaxTime=UNLIMITED Nodes=g1 OverSubscribe=EXCLUSIVE State=DRAIN JobDefaults=DefCpuPerGPU=4,DefMemPerGPU=8192 MaxMemPerCPU=4000
            """;
    private static final String QOS =
            "Name|Flags|MaxWall|MaxTRES|MaxTRESPerNode|MaxTRESPU\nshort|OverPartQOS,DenyOnLimit|04:00:00|cpu=64,mem=1.50T||gres/gpu=2\n";

    @TempDir
    Path directory;

    private SavedCluster read(@Nullable List<String> columns, String... texts) throws IOException, InputException {
        List<Path> files = new ArrayList<>();
        for (String text : texts) {
            files.add(Files.writeString(directory.resolve("file" + files.size()), text));
        }
        return SavedCluster.read(files, columns);
    }

    private Cluster cluster(String... texts) throws IOException, InputException {
        return read(null, texts).cluster();
    }

    @Test
    void groupsTheNodesThatCanEverRunAJob() throws Exception {
        assertThat(cluster(NODES).nodes())
                .containsExactly(
                        new NodeGroup(
                                2,
                                30,
                                2,
                                Memory.ofMib(62_000),
                                List.of(),
                                Set.of("ib", "avx"),
                                Set.of("main"),
                                NodeGroup.Supply.UNSTATED),
                        new NodeGroup(
                                1,
                                64,
                                1,
                                Memory.ofMib(500_000),
                                List.of(new NodeGroup.Gpus("a40", 2)),
                                Set.of(),
                                Set.of("gpu"),
                                NodeGroup.Supply.UNSTATED));
    }

    @Test
    void readsPartitionsAndQos() throws Exception {
        Cluster cluster = cluster(PARTITIONS, QOS);
        assertThat(cluster.partitions())
                .containsExactly(
                        new Partition(
                                "main",
                                true,
                                Duration.ofDays(2),
                                null,
                                4,
                                null,
                                new MemoryPolicy(MemoryRequest.perCpu(Memory.ofMib(1000)), null, null),
                                false,
                                new PartitionAccess(true, Set.of(), Set.of(), Set.of("guest"), Set.of(), Set.of()),
                                ""),
                        new Partition(
                                "gpu",
                                false,
                                null,
                                Duration.ofMinutes(30),
                                null,
                                null,
                                new MemoryPolicy(null, Memory.ofGib(8), MemoryRequest.perCpu(Memory.ofMib(4000))),
                                true,
                                new PartitionAccess(false, Set.of("ml", "cv"), Set.of(), Set.of(), Set.of(), Set.of()),
                                "short",
                                new CpuPolicy(null, 4),
                                false,
                                null));
        assertThat(cluster.qos())
                .containsExactly(new Qos(
                        "short",
                        Duration.ofHours(4),
                        new Qos.Tres(64, Memory.ofGib(1536), null, null),
                        Qos.Tres.NONE,
                        new Qos.Tres(null, null, null, 2),
                        Set.of("OverPartQOS", "DenyOnLimit")));
    }

    @Test
    void oneFileOrSeveralAndOneLineOrSeveralAreTheSame() throws Exception {
        Cluster apart = cluster(NODES, PARTITIONS, QOS);
        assertThat(cluster(QOS + PARTITIONS + NODES)).isEqualTo(apart);
        assertThat(cluster(
                        (NODES + PARTITIONS)
                                .replace("\n", "\r\n\r\n")
                                .replaceAll(" (?=RealMemory|State|MaxTime)", "\r\n   "),
                        QOS))
                .isEqualTo(apart);
    }

    @Test
    void nodesThatNameNoPartitionTakeThemFromThePartitions() throws Exception {
        assertThat(cluster(NODES.replaceAll(" Partitions=\\w+", ""), PARTITIONS).nodes())
                .isEqualTo(cluster(NODES).nodes());
    }

    @Test
    void aNodeCutOffInItsMemoryIsLeftOut() throws Exception {
        SavedCluster saved = read(null, NODES + "NodeName=b1 CPUTot=8 RealMemory=10");
        assertThat(saved.cluster()).isEqualTo(cluster(NODES));
        assertThat(saved.notes()).singleElement().asString().contains("left out 1 node");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "NODELIST|PARTITION|CPUS|MEMORY|GRES\na1|main*|32|64000|(null)\na2|main*|32|64000|(null)\na2|main*|32|64000|(null)\ng1|gpu|64|500000|gpu:a40:2(S:0-1)\n",
                "PARTITION,NODES,NODELIST,CPUS(A/I/O/T),MEMORY,GRES\nmain*,2,a[1,2],0/64/0/64,64000,(null)\ngpu,1,g1,0/64/0/64,500000,gpu:a40:2(S:0,1)\n",
                "PARTITION;NODES;CPUS;MEMORY;GRES\nmain*;2;32;64.000;\ngpu;1;64;500 000;gpu:a40:2\n",
                "PARTITION NODES CPUS MEMORY GRES\nmain* 2 32 64000 (null)\ngpu 1 64 500000 gpu:a40:2\n",
                """
        Mon Feb  3 10:00:00 2025
        NODELIST   NODES PARTITION       STATE CPUS MEMORY GRES      REASON
        a[1-2]         2     main*     drained 32    64000 (null)    fan is broken
        g1             1       gpu        idle 64   500000 gpu:a40:2 none
        f1             1       gpu      future 64   900000 (null)    none
        """
            })
    void readsSinfoInItsForms(String text) throws Exception {
        Cluster cluster = cluster(text);
        assertThat(cluster.nodes())
                .extracting(
                        NodeGroup::count,
                        NodeGroup::cpus,
                        nodes -> nodes.memory().mib(),
                        nodes -> nodes.gpuCount("a40"),
                        NodeGroup::partitions)
                .containsExactly(tuple(2, 32, 64_000L, 0, Set.of("main")), tuple(1, 64, 500_000L, 2, Set.of("gpu")));
        assertThat(cluster.partitions())
                .extracting(Partition::name, Partition::isDefault)
                .containsExactly(tuple("main", true), tuple("gpu", false));
    }

    @Test
    void readsSinfoWithoutAHeaderByItsColumns() throws Exception {
        String text = "a1|main|idle|0/32/0/32|64000|\na1|debug|idle|0/32/0/32|64000|\n";
        assertThat(read(List.of("NodeHost", "Partition", "StateLong", "CPUsState", "Memory:10"), text)
                        .cluster()
                        .nodes())
                .extracting(NodeGroup::count, NodeGroup::cpus, NodeGroup::partitions)
                .containsExactly(tuple(1, 32, Set.of("main", "debug")));
        assertThatThrownBy(() -> read(null, text)).hasMessageContaining("--columns");
    }

    @Test
    void aGroupedSizeIsReportedAndIsNoTier() throws Exception {
        SavedCluster saved = read(null, "PARTITION|MEMORY\nmain|64000+\nbig|1000000\n");
        assertThat(saved.cluster().nodes()).isEmpty();
        assertThat(saved.notes())
                .singleElement()
                .asString()
                .contains("'64000+' stands for at least two memory sizes", "sinfo -N");
    }

    @Test
    void plainSinfoGivesPartitionsAndSaysThatSizesAreUnknown() throws Exception {
        SavedCluster saved = read(
                null,
                "PARTITION AVAIL  TIMELIMIT  NODES  STATE NODELIST\nmain*        up 2-00:00:00      2   idle a[1-2]\nquick        up      30:00      1   idle a1\n");
        assertThat(saved.cluster().partitions())
                .extracting(Partition::maxTime)
                .containsExactly(Duration.ofDays(2), Duration.ofMinutes(30));
        assertThat(saved.notes()).singleElement().asString().contains("no MEMORY column");
    }

    @ParameterizedTest
    @CsvSource({
        "linux,24.11.1,autodetect,,NOT_COUNTED,false",
        "cgroup,23.02.7,autodetect,,NOT_COUNTED,false",
        "cgroup,23.11.4,autodetect,,UNKNOWN,false",
        "cgroup,24.05.1,cgroup/v1,,NOT_COUNTED,false",
        "cgroup,24.05.1,cgroup/v2,,COUNTED,false",
        "cgroup,24.11.0,cgroup/v1,,COUNTED,true",
        "cgroup,25.05.2,autodetect,,COUNTED,false",
        "cgroup,25.11.1,cgroup/v2,no_file_cache,NOT_COUNTED,false"
    })
    void knowsWhatEachGathererCounts(
            String gatherer,
            String version,
            String plugin,
            String parameters,
            AccountingConfig.PageCache cache,
            boolean spikes)
            throws Exception {
        assertThat(cluster(
                                "JobAcctGatherType       = jobacct_gather/%s\nJobAcctGatherFrequency = energy=60,task=15\nSLURM_VERSION = %s\nCgroupPlugin = %s\nJobAcctGatherParams = %s\n"
                                        .formatted(gatherer, version, plugin, parameters))
                        .accounting())
                .isEqualTo(new AccountingConfig(true, true, Duration.ofSeconds(15), cache, spikes));
    }

    @Test
    void readsHowTheClusterSchedules() throws Exception {
        Cluster cluster = cluster(
                "ClusterName = oak\nAccountingStorageType = (null)\nJobAcctGatherType = (null)\nSelectType = select/linear\nSelectTypeParameters = NONE\nDefMemPerNode = UNLIMITED\nMaxMemPerCPU = 4096\nMaxArraySize = 501\n");
        assertThat(cluster.name()).isEqualTo("oak");
        assertThat(cluster.scheduling())
                .isEqualTo(new SchedulingConfig(
                        new MemoryPolicy(null, null, MemoryRequest.perCpu(Memory.ofGib(4))), false, true, 501));
        assertThat(cluster.accounting().stored()).isFalse();
        assertThat(cluster.accounting().gathersUsage()).isFalse();
    }

    @Test
    void refusesOtherFiles() {
        assertThatThrownBy(() -> cluster("NodeName=n[1-4] CPUs=8 RealMemory=1000\nPartitionName=main Nodes=ALL\n"))
                .hasMessageContaining("not slurm.conf");
        assertThatThrownBy(() -> cluster("JobID|Partition|State\n1|main|COMPLETED\n"))
                .hasMessageContaining("is not output of scontrol, sinfo or sacctmgr");
        assertThatThrownBy(() -> cluster("NODELIST PARTITION CPUS MEMORY GRES\n---\na\n"))
                .hasMessageContaining("is not output of");
        assertThatThrownBy(() -> cluster("")).hasMessageContaining("is empty");
        assertThatThrownBy(() -> SavedCluster.read(List.of(directory.resolve("none")), null))
                .hasMessageContaining("none: no such file");
        assertThatThrownBy(() -> SavedCluster.read(List.of(directory), null)).hasMessageContaining("a directory");
    }
}
