package sadvise.rule.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import sadvise.cluster.EffectiveRequest;
import sadvise.estimate.Resource;
import sadvise.estimate.TestRuns;
import sadvise.estimate.UserHistory;
import sadvise.history.RunState;
import sadvise.job.Caution;
import sadvise.job.Change;
import sadvise.job.Memory;
import sadvise.job.MemoryRequest;
import sadvise.job.RequestBuilder;
import sadvise.job.Submission;
import sadvise.job.TimeLimit;

class CautionOrderTest {
    private static final int MIB = 65_536;
    private static final int MINUTES = 1440;

    /** Equal runs in a row, with the percent of their memory, time and CPUs that they used. */
    record Phase(
            int runs, int memory, int time, int busy, int cpus, int requestDivisor, boolean together, RunState state) {}

    @Provide
    Arbitrary<List<Phase>> histories() {
        Arbitrary<Integer> percent = Arbitraries.oneOf(
                Arbitraries.integers().between(1, 25), Arbitraries.integers().between(1, 100));
        return Combinators.combine(
                        Arbitraries.integers().between(1, 8),
                        percent,
                        percent,
                        percent,
                        Arbitraries.of(16, 16, 16, 8, 32),
                        Arbitraries.of(1, 1, 1, 2),
                        Arbitraries.of(true, false),
                        Arbitraries.of(
                                RunState.COMPLETED,
                                RunState.COMPLETED,
                                RunState.COMPLETED,
                                RunState.COMPLETED,
                                RunState.FAILED,
                                RunState.PENDING,
                                RunState.TIMEOUT))
                .as(Phase::new)
                .list()
                .ofMinSize(1)
                .ofMaxSize(5);
    }

    @Property(tries = 2000, seed = "11")
    void moreCautionNeverSuggestsLess(
            @ForAll("histories") List<Phase> phases, @ForAll boolean perCpu, @ForAll boolean timeMin) {
        TestRuns runs = new TestRuns();
        int mibPerCpu = 0;
        for (Phase phase : phases) {
            int mib = MIB / phase.requestDivisor;
            int minutes = MINUTES / phase.requestDivisor;
            mibPerCpu = mib / phase.cpus;
            (phase.together ? runs.apart().together() : runs.apart())
                    .memory(mib * phase.memory / 100 + "M", mib + "M")
                    .time(minutes * phase.time / 100 + ":00", minutes + ":00")
                    .cpus(phase.cpus * phase.busy / 100.0, phase.cpus)
                    .state(phase.state)
                    .add(phase.runs);
        }
        RequestBuilder request = runs.request().timeMin(timeMin ? TimeLimit.ofMinutes(300) : null);
        Submission next =
                runs.submission(perCpu ? request.memory(MemoryRequest.perCpu(Memory.ofMib(mibPerCpu))) : request);
        UserHistory history = runs.history();
        EffectiveRequest asked = EffectiveRequest.of(next.request(), Advised.CLUSTER);
        List<EffectiveRequest> advised = Stream.of(Caution.values())
                .map(caution -> followed(history, next, caution))
                .toList();

        assertThat(advised.stream().map(EffectiveRequest::cpus).toList())
                .as("CPUs")
                .isSorted();
        for (Resource resource : Resource.ALL) {
            // Fewer CPUs can need more than was asked. A level that keeps the CPUs has no reason to follow that up.
            double most = advised.get(0).cpus() < asked.cpus() ? resource.asked(asked) : Double.MAX_VALUE;
            assertThat(advised.stream()
                            .map(each -> Math.min(most, resource.asked(each)))
                            .toList())
                    .as(resource.name())
                    .isSorted();
        }
    }

    private static EffectiveRequest followed(UserHistory history, Submission next, Caution caution) {
        List<Change> changes = Advised.on(history, next, Advised.CLUSTER, caution).stream()
                .flatMap(finding -> finding.suggest().stream())
                .toList();
        return EffectiveRequest.of(next.request().with(changes), Advised.CLUSTER);
    }
}
