package sadvise.mail;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import jakarta.mail.Header;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sadvise.context.SiteConfigWatcher;
import sadvise.daemon.MailSwitch;
import sadvise.history.SubmissionRecord;
import sadvise.job.InputException;
import sadvise.lab.Examples;
import sadvise.lab.MailServer;
import sadvise.lab.ManualClock;
import sadvise.lab.StoredSite;
import sadvise.notify.MessageJson;
import sadvise.notify.MessagePart;
import sadvise.notify.StepAdvice;
import sadvise.policy.Ruling;
import sadvise.query.MailContent;
import sadvise.query.MailQueries;
import sadvise.render.text.MessageText;
import sadvise.rule.Finding;
import sadvise.rule.FindingTopic;
import sadvise.rule.Severity;
import sadvise.script.workflow.WorkflowEngine;
import sadvise.store.InboxTable;
import sadvise.store.MailTables;
import sadvise.store.Retention;
import sadvise.store.RunTable;
import sadvise.store.SubmissionTable;
import sadvise.store.sql.Database;
import sadvise.store.sql.SqliteFile;

/** From an inbox entry to a real SMTP server. The clock starts at noon on a Wednesday. */
class MailerTest {
    private static final Duration TO_MONDAY_AT_EIGHT = Duration.ofHours(4 * 24 + 20);

    @TempDir
    Path directory;

    private final ManualClock clock = new ManualClock();
    private final MailServer server = new MailServer();
    private final List<StoredSite> sites = new ArrayList<>();
    private StoredSite site;
    private MailSwitch mail;

    Database database() {
        return new SqliteFile(directory.resolve("store"));
    }

    @BeforeEach
    void turnMailOn() throws IOException {
        configure(server.config());
        mail = startNode("one");
        site = sites.get(0);
        mail.runOnce();
    }

    @AfterEach
    void stop() {
        sites.forEach(StoredSite::close);
        server.close();
    }

    private MailSwitch startNode(String name) {
        StoredSite node = new StoredSite(database(), clock);
        sites.add(node);
        return new MailSwitch(
                node.services,
                new SiteConfigWatcher(directory.resolve("site.toml"), node.services),
                Examples::shippedCluster,
                MessageText::of,
                name);
    }

    private void configure(String toml) throws IOException {
        Files.writeString(directory.resolve("site.toml"), toml);
    }

    private void post(String user, String subject, String ticket, MessagePart... parts) {
        site.write(new InboxTable(user).add(subject, clock.instant(), MessageJson.write(List.of(parts)), ticket));
    }

    private void urgent(String user, String text) {
        post(user, text, "", new MessagePart.Urgent(text, "", clock.instant().getEpochSecond()));
    }

    private static MessagePart advice(String title) {
        Finding finding = Finding.of("cpu-idle", Severity.WARNING, FindingTopic.CPUS, "one CPU was busy", 0.5);
        return new MessagePart.Findings(title, "", List.of(finding), false);
    }

    private static MessagePart limit(String title, Ruling.Result result) {
        return new MessagePart.LimitResult(title, "sbatch", "teaching", result, List.of(), List.of(), 0);
    }

    /** Unread advice on a job whose run left so many CPU-hours unused. */
    private void wasted(String user, String name, int cpuHours) {
        SubmissionRecord record = StoredSite.submission(user, name, clock.instant(), 4, 2);
        site.write(new SubmissionTable("").put(record));
        site.write(new RunTable("").put(List.of(StoredSite.run(user, name, cpuHours + 1, clock.instant()))));
        post(user, record.ticket(), record.ticket(), advice(name));
    }

    private void after(Duration time) {
        clock.advance(time);
        mail.runOnce();
    }

    private String lastBody() {
        return server.received.get(server.received.size() - 1).body();
    }

    @Test
    void urgentNoticesGoOutAtOnceInOneMailAndTheRestDoNot() {
        server.start();
        urgent("ada", "the guard saved job 7");
        post("ada", "cap", "", advice("routine.sh"), limit("capped.sh", Ruling.Result.CAPPED));
        post("ada", "idle", "", new MessagePart.IdleJob("9", "train", MessagePart.IdleJob.What.GPUS, 2, 2, 60, 0, 0));
        post("bo", "warned", "", advice("routine.sh"), limit("warned.sh", Ruling.Result.WARNED));
        post("bo", "note", "", new MessagePart.Note("a mistake in a setting", ""));
        mail.runOnce();
        assertThat(server.recipients()).containsExactly("ada@site.test");
        assertThat(lastBody())
                .contains("the guard saved job 7", "capped.sh was lowered", "train", "sadvise mail off")
                .doesNotContain("routine.sh");

        after(Duration.ofHours(2));
        startNode("one").runOnce();
        assertThat(server.received).hasSize(1);
        assertThat(mail.status().describe()).isEqualTo("works; 1 sent, 0 users waiting");
    }

    @Test
    void aPipelineThatIsCappedAllDayGetsOneMailADay() {
        server.start();
        for (int hour = 0; hour < 20; hour++) {
            post("ada", "cap", "", limit("step " + hour, Ruling.Result.CAPPED));
            after(Duration.ofHours(1));
        }
        assertThat(server.received).hasSize(2);
    }

    @Test
    void aJobsNameStaysTextInHeadersAndBody() throws Exception {
        server.start();
        String name = "x\r\nBcc: eve@site.test\r\n\r\n.\r\n<b>&{{user}} =?UTF-8?B?DQo=?= é\u202e";
        post("ada", "cap", "", limit(name, Ruling.Result.CAPPED));
        mail.runOnce();
        assertThat(server.recipients()).containsExactly("ada@site.test");
        MailServer.Received got = server.received.get(0);
        assertThat(Collections.list(got.message().getAllHeaders()))
                .extracting(Header::getName)
                .containsExactlyInAnyOrder(
                        "Date",
                        "From",
                        "To",
                        "Message-ID",
                        "Subject",
                        "MIME-Version",
                        "Content-Type",
                        "Content-Transfer-Encoding",
                        "Auto-Submitted");
        assertThat(got.message().getContentType()).startsWith("text/plain");
        assertThat(got.subject()).contains("x\\x0d\\x0aBcc: eve", "<b>&{{user}} =\\x3fUTF-8?B?DQo=\\x3f= é\\u202e");
        assertThat(got.body()).contains("x\\x0d\\x0aBcc:", "<b>&{{user}}", "é\\u202e", "sadvise mail off");
    }

    @Test
    void aServerThatIsDownLosesNothingEvenOverARestart() {
        List<String> users = List.of("ada", "bo", "cy", "di");
        users.forEach(user -> urgent(user, "job of " + user));
        wasted("eli", "align", 300);
        mail.runOnce();
        assertThat(mail.status().describe())
                .startsWith("FAILING: cannot use the SMTP server")
                .endsWith("4 users waiting");
        after(Duration.ofDays(20));
        mail = startNode("one");
        server.refused.add("hpc@site.test");
        server.start();
        after(Duration.ofMinutes(5));
        assertThat(mail.status().problem()).contains("does not take mail from hpc@site.test");
        assertThat(mail.status().backlog().refused()).isZero();
        server.refused.clear();
        after(Duration.ofMinutes(5));
        assertThat(server.recipients())
                .containsExactlyInAnyOrderElementsOf(
                        users.stream().map(user -> user + "@site.test").toList());
        assertThat(mail.status().isFailing()).isFalse();
    }

    @Test
    void aDigestWaitsForTheServerToo() {
        wasted("ada", "align", 300);
        after(TO_MONDAY_AT_EIGHT);
        server.start();
        after(Duration.ofDays(1));
        assertThat(server.recipients()).containsExactly("ada@site.test");
    }

    @Test
    void aBadAddressBlocksNobodyAndIsNamedOnlyInTheLog() throws IOException {
        server.start().refused.add("ada@site.test");
        List.of("-oQ/tmp", "ada", "bo", "cy@other.test").forEach(user -> urgent(user, "a notice"));
        mail.runOnce();
        assertThat(server.recipients()).containsExactly("bo@site.test", "cy@other.test");
        assertThat(mail.status().describe()).isEqualTo("works; 2 sent, 0 users waiting; REFUSED for 2 users");
        assertThat(site.log).anyMatch(line -> line.contains("mail to ada") && line.contains("550 no mailbox"));

        Path addresses = Files.writeString(
                directory.resolve("addresses"), "\uFEFFada  a.l@lab.test # moved\r\n# who\r\nbroken\r\n");
        configure(server.config() + "addresses = \"" + addresses + "\"\n");
        after(Mailer.RETRY);
        assertThat(server.recipients()).endsWith("a.l@lab.test").hasSize(3);
    }

    @Test
    void aServerThatRefusesEveryoneIsFailing() {
        server.start();
        for (String user : List.of("ada", "bo", "cy")) {
            server.refused.add(user + "@site.test");
            urgent(user, "a notice");
        }
        mail.runOnce();
        assertThat(mail.status().problem()).contains("every address").doesNotContain("ada");
    }

    @Test
    void nodesThatRunAtOnceSendEachMailOnce() {
        server.start();
        MailSwitch other = startNode("two");
        other.runOnce();
        IntStream.range(0, 12).forEach(i -> urgent("u" + i, "a notice"));
        IntStream.range(0, 12).forEach(i -> wasted("w" + i, "align", 300));
        clock.advance(TO_MONDAY_AT_EIGHT);
        for (int round = 0; round < 3; round++) {
            CompletableFuture<Void> running = CompletableFuture.runAsync(other::runOnce);
            mail.runOnce();
            running.join();
        }
        assertThat(server.recipients()).hasSize(24).doesNotHaveDuplicates();
    }

    @Test
    void theMailOfANodeThatDiedWhileSendingIsTakenOver() throws InputException {
        server.start();
        site.write(MailTables.choose("ada", MailTables.Choice.ON));
        assertThat(site.services.read(
                        MailTables.claim("ada", clock.instant(), clock.instant().plus(Mailer.CLAIM))))
                .isTrue();
        urgent("ada", "a notice");
        after(Mailer.CLAIM.minusSeconds(1));
        assertThat(server.received).isEmpty();
        after(Duration.ofSeconds(1));
        assertThat(server.received).hasSize(1);
    }

    @Test
    void turningMailOnSendsNoBacklog() throws IOException {
        server.start();
        configure("");
        mail.runOnce();
        urgent("ada", "while mail was off");
        wasted("ada", "align", 300);
        long killedAt = clock.instant().getEpochSecond();
        after(Duration.ofHours(1));
        configure(server.config());
        mail.runOnce();
        post("ada", "late", "", new MessagePart.Urgent("an old kill that was found only now", "", killedAt));
        after(TO_MONDAY_AT_EIGHT);
        assertThat(server.received).isEmpty();
        urgent("ada", "news");
        mail.runOnce();
        assertThat(lastBody()).contains("news").doesNotContain("was off", "old kill");
    }

    @Test
    void anEntryThatReachesTheStoreLateIsStillMailedAndNoneTwiceAfterExpiry() {
        server.start();
        Instant at = clock.instant();
        after(Duration.ofMinutes(30));
        String message = MessageJson.write(List.of(new MessagePart.Urgent("late", "", at.getEpochSecond())));
        site.write(new InboxTable("ada").add("late", at, message, ""));
        after(Duration.ofMinutes(30));
        assertThat(server.received).hasSize(1);
        for (int day = 0; day < 70; day += 10) {
            site.write(Retention.expire(clock.instant(), Duration.ofDays(1)));
            after(Duration.ofDays(10));
        }
        assertThat(server.received).hasSize(1);
    }

    @Test
    void aFloodIsOneMailThatStillShowsAWarning() {
        server.start();
        post("ada", "idle", "", new MessagePart.IdleJobCancelled("9", "train"));
        clock.advance(Duration.ofSeconds(1));
        site.write(sql -> {
            for (int i = 0; i < MailCollector.PAGE + 19; i++) {
                MessagePart kill =
                        new MessagePart.Urgent("task " + i, "", clock.instant().getEpochSecond());
                new InboxTable("ada")
                        .add("k" + i, clock.instant(), MessageJson.write(List.of(kill)), "")
                        .run(sql);
            }
        });
        mail.runOnce();
        assertThat(server.received)
                .singleElement()
                .satisfies(got -> assertThat(got.subject()).contains("train"));
        assertThat(lastBody()).contains("shows " + MailCollector.PAGE + " more");
    }

    @Test
    void aWarningOfCancellationIsNotCrowdedOutByOtherIdleJobs() {
        server.start();
        post("ada", "gpu", "", new MessagePart.IdleJob("9", "train", MessagePart.IdleJob.What.GPUS, 1, 1, 60, 1, 0));
        clock.advance(Duration.ofSeconds(1));
        for (int job = 100; job < 100 + MailComposer.MOST_URGENT; job++) {
            String id = Integer.toString(job);
            post("ada", id, "", new MessagePart.IdleJob(id, "wait", MessagePart.IdleJob.What.NODES, 1, 1, 120, 0, 0));
        }
        mail.runOnce();
        assertThat(server.received.get(0).subject()).contains("job 9 (train)");
        assertThat(lastBody()).contains("first of two warnings", "shows 1 more");
    }

    @Test
    void aUsersMailSlowsDownButAWarningOfCancellationDoesNot() {
        server.start();
        for (int minute = 0; minute < 80; minute++) {
            urgent("ada", "notice " + minute);
            mail.runOnce();
            clock.advance(Duration.ofMinutes(1));
        }
        assertThat(server.received).hasSize(Mailer.QUICK_MAILS);
        after(Duration.ofMinutes(5));
        assertThat(server.received).hasSize(Mailer.QUICK_MAILS + 1);
        assertThat(lastBody()).contains("notice 79", "shows 34 more");
        post("ada", "idle", "", new MessagePart.IdleJob("9", "train", MessagePart.IdleJob.What.GPUS, 1, 1, 60, 1, 0));
        after(Mailer.SHORT_GAP);
        assertThat(lastBody()).contains("train");
    }

    @Test
    void theSiteSendsOnlySoManyAMinuteWithUrgentOnesFirst() throws IOException {
        server.start();
        configure(server.config() + "max_per_minute = 2\n");
        wasted("ada", "align", 300);
        clock.advance(TO_MONDAY_AT_EIGHT);
        List.of("xi", "yu", "zo").forEach(user -> urgent(user, "a notice"));
        mail.runOnce();
        after(Duration.ofSeconds(59));
        assertThat(server.recipients()).containsExactly("xi@site.test", "yu@site.test");
        after(Duration.ofSeconds(1));
        assertThat(server.recipients()).endsWith("zo@site.test", "ada@site.test");
    }

    @Test
    void theWeeklyDigestHasUnreadAdviceCostliestFirstPastTheThreshold() {
        server.start();
        wasted("ada", "polish", 5);
        site.write(sql -> sql.update("UPDATE inbox SET unread = 0"));
        for (String job : List.of("sort 20", "align 150", "merge 90", "align 10")) {
            clock.advance(Duration.ofSeconds(1));
            wasted("ada", job.split(" ", -1)[0], Integer.parseInt(job.split(" ", -1)[1]));
        }
        wasted("bo", "align", 199);
        after(TO_MONDAY_AT_EIGHT.minusMinutes(1));
        assertThat(server.received).isEmpty();
        after(Duration.ofMinutes(1));
        assertThat(server.recipients()).containsExactly("ada@site.test");
        assertThat(lastBody())
                .containsSubsequence(
                        "275 CPU-hours, 15 GiB-hours in 5 runs",
                        "160 CPU-hours",
                        "align",
                        "90 CPU-hours",
                        "merge",
                        "sort")
                .containsOnlyOnce("align")
                .doesNotContain("polish");

        clock.advance(Duration.ofDays(1));
        wasted("ada", "index", 300);
        wasted("cy", "align", 300);
        after(Duration.ofDays(5));
        assertThat(server.received).hasSize(1);
        after(Duration.ofDays(1));
        assertThat(server.recipients()).containsExactlyInAnyOrder("ada@site.test", "ada@site.test", "cy@site.test");
        assertThat(server.received.subList(1, 3)).noneMatch(got -> got.body().contains("merge"));
    }

    @Test
    void aWorkflowIsRankedByAllItsAdvisedSteps() {
        server.start();
        wasted("ada", "polish", 150);
        for (String step : List.of("ALIGN", "SORT", "FINE")) {
            site.write(
                    new RunTable("").put(List.of(StoredSite.run("ada", "nf-" + step + "_(a)", 101, clock.instant()))));
        }
        List<StepAdvice> steps = List.of(
                new StepAdvice("ALIGN", List.of("cpus = 1"), List.of("one CPU was busy"), 0.9, List.of()),
                new StepAdvice("SORT", List.of("cpus = 1"), List.of("one CPU was busy"), 0.9, List.of()));
        post("ada", "run", "", new MessagePart.Workflow(WorkflowEngine.NEXTFLOW, "/rnaseq", steps));
        after(TO_MONDAY_AT_EIGHT);
        assertThat(lastBody()).containsSubsequence("unused: 200 CPU-hours", "ALIGN", "unused: 150 CPU-hours", "polish");
    }

    @Test
    void anotherDayForTheDigestBringsNoSecondOneThatWeek() throws IOException {
        server.start();
        wasted("ada", "align", 300);
        after(TO_MONDAY_AT_EIGHT);
        clock.advance(Duration.ofHours(1));
        wasted("ada", "merge", 300);
        configure(server.config() + "digest_day = \"tuesday\"\n");
        after(Duration.ofDays(1));
        assertThat(server.received).hasSize(1);
        after(Duration.ofDays(7));
        assertThat(mail.status().backlog().waiting()).isZero();
    }

    @Test
    void anOptOutHoldsOnEveryNodeAndOptingInSendsNoBacklog() {
        server.start();
        MailSwitch other = startNode("two");
        other.runOnce();
        site.write(MailTables.choose("ada", MailTables.Choice.OFF));
        site.write(MailTables.choose("bo", MailTables.Choice.URGENT));
        for (String user : List.of("ada", "bo")) {
            urgent(user, "a notice");
            wasted(user, "align", 300);
        }
        other.runOnce();
        clock.advance(TO_MONDAY_AT_EIGHT);
        other.runOnce();
        sites.get(1).services.store().read(sql -> true).join();
        site.write(MailTables.choose("ada", MailTables.Choice.ON));
        after(Duration.ofHours(1));
        assertThat(server.recipients()).containsExactly("bo@site.test");
        assertThat(lastBody()).contains("a notice");
    }

    @Test
    void aSitesTemplateIsUsedAndABrokenOneHoldsNothingUp() throws IOException {
        server.start();
        Path templates = Files.createDirectory(directory.resolve("templates"));
        Path file = templates.resolve("urgent.mustache");
        Files.writeString(file, "\uFEFFSubject: Für {{user}}\r\n\r\n{{#notices}}{{text}}{{/notices}}\r\n");
        configure(server.config() + "templates = \"" + templates + "\"\n");
        urgent("ada", "a & b");
        mail.runOnce();
        assertThat(server.received.get(0).subject()).isEqualTo("Für ada");
        assertThat(lastBody()).isEqualTo("sadvise: a & b\n");

        Files.writeString(file, "Subject: {{usr}}\n\n");
        urgent("ada", "second");
        after(Duration.ofMinutes(10));
        assertThat(lastBody()).contains("Hello ada", "second");
        assertThat(mail.status().problem()).contains(file + ": there is no value named \"usr\"");
    }

    @Test
    void aPreviewSendsNothingAndWorksWhileMailIsOff() throws Exception {
        server.start();
        configure("");
        urgent("ada", "a notice");
        wasted("ada", "align", 3);
        MailQueries.Preview preview = mail.preview("ada");
        assertThat(preview.mails()).extracting(MailContent::headline).containsExactly("a notice", "align");
        assertThat(preview.belowThreshold()).isTrue();
        assertThat(mail.preview("bo").mails()).isEmpty();
        assertThatThrownBy(() -> mail.sendTest("ada")).hasMessageStartingWith("mail is off");
        assertThat(server.received).isEmpty();
    }
}
