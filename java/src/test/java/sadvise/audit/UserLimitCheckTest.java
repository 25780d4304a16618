package sadvise.audit;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import sadvise.cluster.Cluster;
import sadvise.config.SiteConfig;
import sadvise.estimate.TestRuns;
import sadvise.history.ResourceAmounts;
import sadvise.history.SubmissionRecord;
import sadvise.job.CommandSignature;
import sadvise.job.InputException;
import sadvise.job.User;
import sadvise.lab.Examples;
import sadvise.policy.AuditEvent;
import sadvise.policy.AuditEvent.Kind;
import sadvise.policy.LimitMeasure;
import sadvise.policy.MeasuredAmount;
import sadvise.policy.SubmitKind;
import sadvise.scheduler.slurm.AcceptedJob;
import sadvise.scheduler.slurm.AcceptedJob.Figures;
import sadvise.scheduler.slurm.AcceptedJobFiguresBuilder;
import sadvise.store.AuditTables;

class UserLimitCheckTest {
    private static final Instant NOW = Examples.NOW;
    private static final Cluster CLUSTER = Examples.shippedCluster();
    private final List<AuditTables.Stored> entries = new ArrayList<>();
    private final List<SubmissionRecord> submissions = new ArrayList<>();
    private final TestRuns past = new TestRuns();
    private boolean showsGpus;
    private List<Figures> before = List.of();
    private UserLimitCheck.Result result;

    /** A waiting job of one CPU. */
    private static Figures waiting(long gib, long minutes) {
        return AcceptedJobFiguresBuilder.builder()
                .account("")
                .partition("")
                .qos("")
                .constraint("")
                .cpus(1)
                .nodes(1)
                .minutes(minutes)
                .memory(gib << 10)
                .memoryEach(gib << 10)
                .build();
    }

    private static Figures started(Figures asked) {
        return asked.with()
                .memoryEach(0)
                .heldCpus(asked.cpus())
                .heldNodes(1)
                .heldMemory(asked.memory())
                .build();
    }

    private static AcceptedJob job(String id, int second, Figures figures) {
        return new AcceptedJob(id, "user", "align", NOW.plusSeconds(second), SubmitKind.BATCH, "", List.of(figures));
    }

    private void entry(int second, Kind kind, String jobId, MeasuredAmount... sizes) {
        entries.add(new AuditTables.Stored(
                "entry" + entries.size(),
                new AuditEvent(
                        NOW.plusSeconds(second), "user", kind, "it", "align", "", "", jobId, "", "", List.of(sizes))));
    }

    private static MeasuredAmount gib(long amount) {
        return new MeasuredAmount(LimitMeasure.MEMORY, amount << 10);
    }

    private void submitted(int second, long minutes) {
        submissions.add(new SubmissionRecord(
                "t" + second,
                "user",
                NOW.plusSeconds(second),
                "align",
                CommandSignature.UNKNOWN,
                "",
                null,
                new ResourceAmounts(null, Duration.ofMinutes(minutes), 1),
                ResourceAmounts.NONE,
                ResourceAmounts.NONE,
                "",
                1));
    }

    private static SiteConfig site(String keys) throws InputException {
        return SiteConfig.parse("site.toml", "[[limit]]\nname = \"it\"\n" + keys);
    }

    private List<String> check(String keys, AcceptedJob... jobs) throws InputException {
        SiteConfig site = site(keys);
        result = UserLimitCheck.run(
                new ExcessFinder(site, CLUSTER, User.named("user"), List.of(), showsGpus, line -> {}),
                LimitEffectiveDates.NONE.updatedTo(site.policy(), NOW),
                new UserLimitCheck.Records(entries, submissions, past::all),
                List.of(jobs),
                Stream.of(jobs).collect(Collectors.toMap(AcceptedJob::id, job -> before)),
                NOW.plusSeconds(600));
        return result.added().stream()
                .map(event -> event.kind().label() + " " + event.jobId())
                .toList();
    }

    @Test
    void oneRulingAccountsForOneJobOfItsSize() throws InputException {
        entry(5, Kind.UNSHOWN, "", gib(20));
        assertThat(check(
                        "max_mem = \"8G\"",
                        job("1", 3, waiting(20, 60)),
                        job("2", 5, waiting(30, 60)),
                        job("3", 5, waiting(20, 60))))
                .containsExactly("unenforced 1", "unenforced 2");
        assertThat(result.links()).extracting(link -> link.event().jobId()).containsExactly("3");
    }

    @Test
    void aRulingOnAnotherNameAccountsOnlyForAJobThatWasRenamed() throws InputException {
        entry(5, Kind.OVERRIDDEN, "", gib(20));
        assertThat(check(
                        "max_mem = \"8G\"",
                        new AcceptedJob("1", "user", "earlier", NOW, SubmitKind.BATCH, "", List.of(waiting(20, 60)))))
                .containsExactly("unenforced 1");
        assertThat(check(
                        "max_mem = \"8G\"",
                        new AcceptedJob(
                                "2",
                                "user",
                                "renamed",
                                NOW.plusSeconds(5),
                                SubmitKind.BATCH,
                                "",
                                List.of(waiting(20, 60)))))
                .isEmpty();
    }

    @Test
    void anUnenforcedLimitNamesTheJobAsSlurmDoes() throws InputException {
        entry(5, Kind.UNENFORCED, "", gib(20));
        AcceptedJob job = new AcceptedJob(
                "2", "user", "other", NOW.plusSeconds(5), SubmitKind.BATCH, "", List.of(waiting(20, 60)));
        assertThat(check("max_mem = \"8G\"", job)).isEmpty();
        assertThat(result.links())
                .extracting(link -> link.event().job() + " " + link.event().jobId())
                .containsExactly("other 2");
    }

    @Test
    void aJobLacksGpusOnlyWhereSlurmCountsThem() throws InputException {
        assertThat(check("min_gpus = 1", job("1", 0, waiting(1, 60)))).isEmpty();
        showsGpus = true;
        assertThat(check(
                        "min_gpus = 1",
                        job("1", 0, waiting(1, 60)),
                        job("2", 0, waiting(1, 60).withGpus(1))))
                .containsExactly("unenforced 1");
    }

    @ParameterizedTest
    @EnumSource(names = {"REFUSED", "CAPPED"})
    void aVerdictThatCameTooLateForSbatchAccountsForNothing(Kind kind) throws InputException {
        entry(0, kind, "", gib(20));
        assertThat(check("max_mem = \"8G\"", job("1", 0, waiting(20, 60)))).containsExactly("unenforced 1");
        assertThat(result.links()).isEmpty();
    }

    @Test
    void aJobFromBeforeItsLimitCountsOnlyOnceItGrows() throws InputException {
        assertThat(check("max_mem = \"8G\"", job("1", -1, waiting(20, 60)))).isEmpty();
        before = List.of(waiting(20, 60));
        assertThat(check("max_mem = \"8G\"", job("1", -1, waiting(15, 60)))).isEmpty();
        assertThat(check("max_mem = \"8G\"", job("1", -1, waiting(25, 60)))).containsExactly("unenforced 1");
    }

    @Test
    void aLimitKeepsItsStartUntilItChanges() throws InputException {
        LimitEffectiveDates starts = LimitEffectiveDates.NONE.updatedTo(
                site("max_cpus = 2\nusers = [\"a\", \"b\"]").policy(), NOW);
        assertThat(starts.updatedTo(site("users = [\"b\", \"a\"]\nmax_cpus = 2").policy(), Instant.MAX)
                        .earliest())
                .isEqualTo(NOW);
        assertThat(starts.updatedTo(
                                site("max_cpus = 2\nexempt.users = [\"a\", \"b\"]")
                                        .policy(),
                                Instant.MAX)
                        .earliest())
                .isEqualTo(Instant.MAX);
    }

    @Test
    void aRaisedTimeLimitIsHeldAgainstItsOwnerOnlyWhileTheJobWaits() throws InputException {
        String limit = "max_time = \"2h\"";
        submitted(0, 60);
        assertThat(check(limit, job("1", 0, waiting(1, 600)))).containsExactly("unenforced 1");
        assertThat(check(limit, job("1", 0, started(waiting(1, 600))))).containsExactly("raised 1");
        before = List.of(started(waiting(1, 60)));
        assertThat(check(limit, job("1", 0, started(waiting(1, 600))))).isEmpty();
    }

    @Test
    void whatTheGuardGaveBackIsNotAudited() throws InputException {
        before = List.of(started(waiting(4, 60)));
        entry(300, Kind.REQUEUED, "1_7");
        assertThat(check("max_mem = \"8G\"", job("1", 0, waiting(20, 60)), job("2", 0, waiting(20, 60))))
                .containsExactly("unenforced 2");
    }

    @Test
    void whatSlurmAddedToARequestIsNotHeldAgainstIt() throws InputException {
        Figures spread = started(waiting(4, 60).withCpus(4))
                .withHeldNodes(4)
                .withHeldCpus(8)
                .withHeldMemory(8 << 10);
        assertThat(check("max_nodes = 1\nmax_cpus = 4", job("1", 0, spread))).isEmpty();
    }

    @Test
    void aRatioIsJudgedOnEarlierRunsUnlessTheServiceHasJudgedIt() throws InputException {
        String limit = "max_mem_ratio = 2";
        AcceptedJob job = job("1", 0, waiting(30, 120));
        assertThat(check(limit, job)).isEmpty();
        past.memory("7G", "30G").add(3);
        assertThat(check(limit, job)).containsExactly("unenforced 1");
        submitted(0, 120);
        assertThat(check(limit, job)).isEmpty();
        entry(0, Kind.UNCHECKED, "");
        assertThat(check(limit, job)).containsExactly("unenforced 1");
    }
}
