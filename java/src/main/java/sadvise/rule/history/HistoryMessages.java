package sadvise.rule.history;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import sadvise.estimate.Resource;
import sadvise.estimate.choice.EvidenceText;
import sadvise.history.Run;
import sadvise.job.Plural;
import sadvise.job.Request;
import sadvise.rule.Finding;
import sadvise.rule.FindingTopic;
import sadvise.rule.JobOnCluster;

/** Wording that the history rules share. */
final class HistoryMessages {
    private HistoryMessages() {}

    static FindingTopic topic(Resource resource) {
        return resource == Resource.MEMORY ? FindingTopic.MEMORY : FindingTopic.TIME;
    }

    /** Such as "10G asked", or "2G by default". */
    static String asked(JobOnCluster jobOnCluster, Resource resource) {
        Request request = jobOnCluster.request();
        boolean stated = resource == Resource.MEMORY ? request.memory() != null : request.time() != null;
        String perNode = resource == Resource.MEMORY && jobOnCluster.effective().nodes() > 1 ? " per node" : "";
        return resource.format(resource.asked(jobOnCluster.effective()))
                + perNode
                + (stated ? " asked" : " by default");
    }

    /** A mean count of CPUs, with a decimal only where it matters. */
    static String cpus(double busy) {
        return BigDecimal.valueOf(busy)
                .setScale(busy < 2 ? 1 : 0, RoundingMode.HALF_UP)
                .toPlainString();
    }

    /** The runs, a line each, and then the conclusion. */
    static Finding.Basis basis(List<Run> runs, Function<Run, String> fact, String conclusion) {
        return new Finding.Basis(
                runs.size(),
                0,
                0,
                () -> Stream.concat(
                                runs.stream().map(run -> EvidenceText.line(run, fact.apply(run))),
                                Stream.of(conclusion))
                        .toList());
    }

    static String busy(Run run) {
        Double busy = run.busyCpus();
        return busy == null
                ? "CPU use unknown"
                : cpus(busy) + " of " + Plural.of(run.allocation().cpus(), "CPU") + " busy";
    }
}
