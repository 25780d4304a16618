package sadvise.scheduler.slurm.control;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.api.Test;
import sadvise.scheduler.slurm.SlurmException;

/** A job of four CPUs on n1, which has used 55 of its 60 minutes. */
class SlurmLimitsTest {
    private static final long START = 1_800_000_000;

    private String partition = "MaxTime=1-00:00:00 QoS=N/A";
    private String association = "";
    private String parent = "";
    private String qos = "";
    private String partitionQos = "";
    private String qosOptions = "|1.000000";
    private String reservations = "No reservations in the system";
    private String ownReservation = "(null)";
    private String deadline = "N/A";

    private QueuedJob job() throws SlurmException {
        String row = "7|7|N/A|N/A|ada|physics|4|main|long|" + ownReservation + "|RUNNING|" + START + "|" + START + "|"
                + (START + 3600) + "|" + deadline
                + "|1:00:00|55:00|1000M|4|1|n1|cpu=4,mem=1000M,node=1,billing=4|0|1|1|0|/home/ada/a.sh|align|\n";
        return Squeue.parse(row, "|").get(0);
    }

    private SlurmLimits limits() {
        return new SlurmLimits(
                "PartitionName=main " + partition,
                String.join(
                        "\n",
                        "ClusterName=lab Account=science UserName= ID=2 ParentAccount=root(1) " + parent,
                        "ClusterName=lab Account=physics UserName= ID=3 ParentAccount=science(2) GrpWall=N(0.00)",
                        "ClusterName=lab Account=physics UserName=ada(1000) ID=4 ParentAccount= " + association,
                        "QOS=long(2) " + qos,
                        "QOS=shared(3) " + partitionQos),
                "long|" + qosOptions,
                reservations);
    }

    private String time() throws SlurmException {
        Ceiling most = limits().time(job(), Instant.ofEpochSecond(START + 3300));
        return most.amount() + " by " + most.source();
    }

    @Test
    void aWallLimitComesFromThePartitionsQosThenTheJobsThenTheAssociation() throws SlurmException {
        assertThat(time()).isEqualTo("1440 by partition main");
        association = "MaxWallPJ=100";
        assertThat(time()).isEqualTo("100 by account physics");
        qos = "MaxWallPJ=200";
        assertThat(time()).isEqualTo("200 by QOS long");
        partition = "MaxTime=1-00:00:00 QoS=shared";
        partitionQos = "MaxWallPJ=300";
        assertThat(time()).isEqualTo("300 by QOS shared");
        qosOptions = "OverPartQOS|1.000000";
        assertThat(time()).isEqualTo("200 by QOS long");
    }

    @Test
    void onlyAFlagOfTheQosLiftsThePartitionsLimit() throws SlurmException {
        qos = "MaxWallPJ=5000";
        assertThat(time()).isEqualTo("1440 by partition main");
        qosOptions = "DenyOnLimit,PartitionTimeLimit|1.000000";
        assertThat(time()).isEqualTo("5000 by QOS long");
    }

    @Test
    void minutesOfAResourceForOneJobAreDividedByWhatItIsCharged() throws SlurmException {
        qos = "MaxTRESMinsPJ=cpu=1000";
        assertThat(time()).isEqualTo("250 by QOS long");
        qosOptions = "|2.000000";
        assertThat(time()).isEqualTo("125 by QOS long");
        assertThat(limits().sharesMinutes(job())).isFalse();
    }

    @Test
    void aSharedBudgetAddsOnlyWhatIsLeftOfIt() throws SlurmException {
        parent = "GrpTRESMins=cpu=10000(9000),mem=N(5) GrpTRESRunMins=cpu=N(200),mem=N(5)";
        assertThat(time()).isEqualTo("260 by account science");
        assertThat(limits().sharesMinutes(job())).isTrue();
        qos = "Account Limits= physics={MaxJobsPA=N(1)} User Limits= bob(1001)={MaxTRESRunMinsPU=cpu=500(500)}"
                + " ada(1000)={MaxJobsPU=N(1) MaxTRESRunMinsPU=cpu=500(100),mem=N(0)}";
        assertThat(time()).isEqualTo("160 by QOS long");
        association = "GrpWall=1000(970.25)";
        assertThat(time()).isEqualTo("85 by account physics");
    }

    @Test
    void reservationsOnItsNodesItsOwnReservationAndItsDeadlineBoundIt() throws SlurmException {
        reservations = reservation("elsewhere", "n[2-3]", 70, 80)
                + reservation("beside", "n1", -10, 500)
                + reservation("maint", "n[1-3]", 600, 700);
        assertThat(time()).isEqualTo("600 by reservation maint");
        ownReservation = "beside";
        assertThat(time()).isEqualTo("500 by reservation beside");
        deadline = Long.toString(START + 90 * 60 + 59);
        assertThat(time()).isEqualTo("90 by its deadline");
    }

    @Test
    void memoryIsBoundedForTheJobAndForEachNodeWhicheverOptionAsksForIt() throws SlurmException {
        assertThat(limits().memory(job(), false)).isEqualTo(Ceiling.NONE);
        association = "MaxTRESPJ=cpu=8,mem=8000";
        assertThat(limits().memory(job(), true)).isEqualTo(new Ceiling(2000, "account physics"));
        qos = "MaxTRESPN=mem=4000";
        assertThat(limits().memory(job(), false)).isEqualTo(new Ceiling(4000, "QOS long"));
        assertThat(limits().memory(job(), true)).isEqualTo(new Ceiling(1000, "QOS long"));
    }

    private static String reservation(String name, String nodes, int fromMinute, int toMinute) {
        return "ReservationName=" + name + " StartTime=" + (START + fromMinute * 60L) + " EndTime="
                + (START + toMinute * 60L) + " Nodes=" + nodes + " Flags=SPEC_NODES\n";
    }
}
