package sadvise.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import sadvise.cluster.Cluster;
import sadvise.config.SiteConfig;
import sadvise.config.UserConfig;
import sadvise.context.ContextLoader;
import sadvise.estimate.TestRuns;
import sadvise.estimate.waits.WaitFigures;
import sadvise.history.RecordedCut;
import sadvise.job.InputException;
import sadvise.job.Memory;
import sadvise.job.MemoryRequest;
import sadvise.job.Request;
import sadvise.job.Submission;
import sadvise.policy.SubmitKind;
import sadvise.policy.UserLimitRecord;
import sadvise.rule.Finding;
import sadvise.script.submit.SbatchReading;
import sadvise.settings.JobSettings;

/** Which jobs are promised a guard, and what their advice then says. */
class GuardsTest {
    private static final String TIME = "a job that nears the new limit gets 1-00:00:00 back";
    private static final String MEMORY = "a job that this kills is run again with 60G";

    private TestRuns runs =
            new TestRuns().memory("2G", "60G").time("1:00:00", "1-0").add(20);
    private Guards promised = new Guards(true, true);
    private String site = "";

    private Decision decide(String directives, Map<String, String> environment) throws InputException {
        String text = "#!/bin/sh\n#SBATCH " + directives + "\nalign\n";
        SbatchReading script = SbatchReading.read(text, "align", List.of(), environment);
        Request typed = script.components().get(0).request();
        Submission submission =
                runs.submission(runs.request().timeMin(typed.timeMin()).signalLead(typed.signalLead()));
        SiteConfig config = SiteConfig.parse("site", site);
        return new ContextLoader(
                        config,
                        UserConfig.ABSENT,
                        List.of(),
                        Cluster.UNKNOWN,
                        config.policy(),
                        () -> UserLimitRecord.EMPTY,
                        promised,
                        WaitFigures.NONE,
                        fault -> {})
                .decide(
                        new Job(
                                submission,
                                script,
                                JobSettings.read("align", text, environment),
                                false,
                                false,
                                SubmitKind.BATCH,
                                List.of()),
                        runs.history(),
                        Context.Coverage.COMPLETE,
                        Purpose.CHECK);
    }

    private String advice(String directives, Map<String, String> environment) throws InputException {
        return decide(directives, environment).advice().findings().stream()
                .map(Finding::message)
                .collect(Collectors.joining("\n"));
    }

    @Test
    void theAdviceNamesWhatWouldBeRestoredOnlyWhereTheServicePromisesIt() throws InputException {
        assertThat(advice("", Map.of())).contains(TIME, MEMORY);
        promised = Guards.NONE;
        assertThat(advice("", Map.of()))
                .contains("60G asked", "1-00:00:00 asked")
                .doesNotContain("guarded");
    }

    @Test
    void noRequeueIsPromisedToAJobThatIsAwaitedForbidsItOrDeclinesIt() throws InputException {
        for (String advice : List.of(
                advice("--wait", Map.of()),
                advice("--no-requeue", Map.of()),
                advice("", Map.of("SBATCH_WAIT", "1")),
                advice("", Map.of("SADVISE_GUARD_MEMORY", "false")))) {
            assertThat(advice).contains(TIME, "60G asked").doesNotContain(MEMORY);
        }
    }

    @Test
    void noTimeIsPromisedWhereSlurmPicksTheLimitOrSignalsAheadOfIt() throws InputException {
        for (String advice : List.of(
                advice("--time-min=10", Map.of()),
                advice("--signal=B:USR1@600", Map.of()),
                advice("", Map.of("SADVISE_APPLY_TIME", "flexible")))) {
            assertThat(advice).contains(MEMORY, "1-00:00:00 asked").doesNotContain(TIME);
        }
    }

    @Test
    void nothingIsPromisedThatASitesLimitWouldStop() throws InputException {
        site = "[[limit]]\nname = \"short\"\nmax_time = \"12h\"\n";
        assertThat(advice("", Map.of())).contains(TIME);
        site += "action = \"refuse\"\n";
        assertThat(advice("", Map.of())).doesNotContain("guarded");
    }

    @Test
    void aGuardedTimeCutIsBolder() throws InputException {
        runs = new TestRuns().memory("2G", "60G").time("1:00:00", "1-0").add(2);
        Duration guarded = decide("", Map.of()).advice().advised().time();
        promised = Guards.NONE;
        Duration plain = decide("", Map.of()).advice().advised().time();
        assertThat(guarded).isLessThan(plain == null ? Duration.ofDays(1) : plain);
    }

    @Test
    void aCutOfMemoryForEachCpuIsRestoredForEachCpu() throws InputException {
        runs = new TestRuns().memory("2G", "60G").cpus(4, 4).add(20);
        Submission submission = runs.submission(runs.request().memory(MemoryRequest.perCpu(Memory.ofGib(15))));
        Advice advice = ContextLoader.withoutLimits(
                        SiteConfig.ABSENT, UserConfig.ABSENT, List.of(), Cluster.UNKNOWN, fault -> {})
                .decide(
                        Job.recorded(submission, JobSettings.NONE),
                        runs.history(),
                        Context.Coverage.COMPLETE,
                        Purpose.CHECK)
                .advice();
        assertThat(AdviceCuts.of(advice))
                .filteredOn(cut -> cut.kind() != RecordedCut.Kind.TIME)
                .extracting(cut -> cut.kind().change(cut.original()).option().toString())
                .containsExactly("--mem-per-cpu=15G");
    }
}
