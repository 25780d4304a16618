package sadvise.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import sadvise.cluster.Cluster;
import sadvise.cluster.MemoryPolicy;
import sadvise.cluster.Partition;
import sadvise.cluster.PartitionAccess;
import sadvise.cluster.SchedulingConfig;
import sadvise.config.SiteConfig;
import sadvise.config.UserConfig;
import sadvise.context.ContextLoader;
import sadvise.estimate.TestRuns;
import sadvise.estimate.waits.WaitFigures;
import sadvise.job.ArrayRequest;
import sadvise.job.InputException;
import sadvise.job.RequestBuilder;
import sadvise.job.SlurmOption;
import sadvise.job.TimeLimit;
import sadvise.policy.UserLimitRecord;
import sadvise.rule.Finding;
import sadvise.settings.JobSettings;

class TimePlannerTest {
    private static final String ON = "[defaults]\nplanned_time = true\n";
    private static final Purpose SOFT = new Purpose(Purpose.Kind.SUBMIT, true, false, true);
    private static final Cluster CLUSTER = new Cluster(
            "test",
            List.of(),
            List.of(partition("main", Duration.ofHours(4)), partition("open", null)),
            List.of(),
            SchedulingConfig.UNKNOWN,
            TestRuns.SAMPLED);

    private final TestRuns runs = new TestRuns()
            .cpus(8, 8)
            .memory("3G", "4G")
            .time("20:00", "4:00:00")
            .add(10);

    private static Partition partition(String name, Duration byDefault) {
        return new Partition(
                name,
                byDefault != null,
                Duration.ofDays(1),
                byDefault,
                null,
                null,
                MemoryPolicy.NONE,
                false,
                PartitionAccess.OPEN,
                "");
    }

    private Decision decide(String config, Job job, Purpose purpose) throws InputException {
        SiteConfig site = SiteConfig.parse("site.toml", config);
        ContextLoader loader = new ContextLoader(
                site,
                UserConfig.ABSENT,
                List.of(),
                CLUSTER,
                site.policy(),
                () -> UserLimitRecord.EMPTY,
                Guards.NONE,
                WaitFigures.NONE,
                fault -> {
                    throw new AssertionError(fault);
                });
        return loader.decide(job, runs.history(), Context.Coverage.COMPLETE, purpose);
    }

    private Job job(RequestBuilder request) {
        return Job.recorded(runs.submission(request), JobSettings.NONE);
    }

    private String set(String config, Job job) throws InputException {
        return decide(config, job, SOFT).options().stream()
                .map(SlurmOption::toString)
                .collect(Collectors.joining(" "));
    }

    private String set(RequestBuilder request) throws InputException {
        return set(ON, job(request));
    }

    @Test
    void aPlanTakesThePlaceOfTheCutAndIsNoChangeToTellOf() throws InputException {
        Job job = job(runs.request());
        assertThat(set(ON, job)).isEqualTo("--time-min=0:20:00");
        assertThat(decide(ON, job, SOFT).findings()).isEmpty();
        assertThat(decide(ON, job, SOFT).requestOptions()).isEmpty();
        assertThat(set(ON + "mode = \"apply\"", job)).isEqualTo("--time-min=0:20:00");
        assertThat(set(ON, new Job(job.submission(), null, JobSettings.NONE, false, true, job.kind(), List.of())))
                .isEqualTo("--time-min=0:20:00");
        assertThat(set(runs.request().array(new ArrayRequest("1-50", 50, null))))
                .isEqualTo("--time-min=0:20:00");
    }

    @Test
    void withoutTheSoftLimitOrTheSettingTheCutIsAdvisedAsUsual() throws InputException {
        Job job = job(runs.request());
        Job optedOut =
                Job.recorded(job.submission(), JobSettings.read("", null, Map.of("SADVISE_PLANNED_TIME", "false")));
        for (Decision decision :
                List.of(decide(ON, job, SOFT.withCanPlan(false)), decide("", job, SOFT), decide(ON, optedOut, SOFT))) {
            assertThat(decision.options()).isEmpty();
            assertThat(decision.findings()).extracting(Finding::rule).containsExactly("time-over");
        }
        assertThat(set(ON + "mode = \"off\"", job)).isEmpty();
    }

    @Test
    void noPlanIsSetWhereItCouldChangeMoreThanTheStart() throws InputException {
        assertThat(set(runs.request().timeMin(TimeLimit.ofMinutes(90)))).isEmpty();
        assertThat(set(runs.request().deadline(true))).isEmpty();
        assertThat(set(runs.request().reservation("course"))).isEmpty();
        assertThat(set(runs.request().clusters(List.of("other")))).isEmpty();
        assertThat(set(runs.request().time(TimeLimit.ofMinutes(25 * 60)))).isEmpty();
        assertThat(set(runs.request().time(TimeLimit.unlimited()))).isEmpty();
        assertThat(set(runs.request().time(null).partitions(List.of("open")))).isEmpty();
        assertThat(set(runs.request().time(null))).isEqualTo("--time-min=0:20:00");
        assertThat(set(
                        ON,
                        new Job(
                                runs.submission(),
                                null,
                                JobSettings.NONE,
                                true,
                                false,
                                job(runs.request()).kind(),
                                List.of())))
                .isEmpty();
    }

    @Test
    void aPlanStaysUnderTheLimitThatACapLeaves() throws InputException {
        String cap = ON + "[[limit]]\nname = \"short\"\naction = \"cap\"\nmax_time = \"%s\"\n";
        assertThat(set(cap.formatted("1:00:00"), job(runs.request()))).isEqualTo("--time=1:00:00 --time-min=0:20:00");
        assertThat(set(cap.formatted("15:00"), job(runs.request()))).doesNotContain("time-min");
    }

    @Test
    void unevenRunsGetALongerPlanAndANewJobOneFromTheUsersOthers() throws InputException {
        assertThat(set(runs.request().name("plot").time(TimeLimit.ofMinutes(120))))
                .isEqualTo("--time-min=0:10:00");
        assertThat(set(runs.request().name("interactive"))).isEmpty();
        runs.time("5:00", "4:00:00").add(3).time("1:20:00", "4:00:00").add(3);
        assertThat(decide(ON, job(runs.request()), SOFT).advice().plannedTime())
                .isBetween(Duration.ofMinutes(40), Duration.ofMinutes(80));
    }
}
