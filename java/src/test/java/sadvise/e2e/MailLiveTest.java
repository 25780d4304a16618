package sadvise.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import sadvise.history.ResourceAmounts;
import sadvise.history.SubmissionRecord;
import sadvise.job.Memory;
import sadvise.lab.Login;
import sadvise.lab.MailServer;
import sadvise.lab.ManualClock;
import sadvise.lab.PrivateSlurm;
import sadvise.lab.Result;
import sadvise.lab.Shell;
import sadvise.lab.Site;
import sadvise.lab.StoredSite;
import sadvise.store.SubmissionTable;
import sadvise.store.sql.MariaDb;

/** Mail and metrics from the real service, on a real Slurm. */
class MailLiveTest {
    private static final String CAP = "[[limit]]\nname = \"small\"\nmax_cpus = 1\naction = \"cap\"\n";
    private static PrivateSlurm slurm;

    @BeforeAll
    static void startSlurm() {
        slurm = PrivateSlurm.start("");
    }

    @AfterAll
    static void stopSlurm() {
        slurm.close();
    }

    private static String bodies(MailServer server) {
        return server.received.stream().map(MailServer.Received::body).collect(Collectors.joining());
    }

    @Test
    void aCapIsMailedOnceByTwoNodesAndCountedOnceOverARestart() {
        String url = slurm.newDatabase();
        try (MailServer server = new MailServer();
                Site one = new Site(slurm);
                Site two = new Site(slurm)) {
            one.configureShared(url, server.config() + CAP);
            two.configureShared(url, server.config() + CAP);
            one.start();
            Shell.awaitText(
                    "FAILING: cannot use the SMTP server",
                    () -> one.asService("sadvise status").out());
            assertThat(one.asService("sadvise status").status()).isEqualTo(1);
            assertThat(one.asService("sadvise doctor").out()).contains("mail is failing");
            server.start();
            two.start();
            assertThat(one.asService("sadvise mail test --user lp").ok()).contains("lp@site.test");

            Login games = one.login("games");
            Login man = two.login("man");
            assertThat(man.run("sadvise mail off").ok()).contains("no mail");
            assertThat(one.login("man").run("sadvise mail").ok()).contains("no mail");
            for (String forAdmins : new String[] {"on --user man", "preview --user man", "test"}) {
                Result refused = games.run("sadvise mail " + forAdmins);
                assertThat(refused.err()).contains("only the site's admins");
            }
            Shell.awaitText(
                    "was lowered",
                    () -> man.run("sbatch -H -c 2 -J quiet --wrap=true; sadvise mail preview")
                            .out());
            Shell.awaitText(
                    "was lowered",
                    () -> games.run("sbatch -H -c 2 -J $'a\\nBcc: eve@site.test' --wrap=true; sadvise mail preview")
                            .out());
            Shell.awaitText(
                    "was lowered to the site's limit", () -> bodies(server).replaceAll("\\s+", " "));

            long capped = one.asService("sadvise audit --format json")
                    .ok()
                    .lines()
                    .filter(line -> line.contains("\"capped\""))
                    .count();
            one.kill();
            one.start();
            for (Site node : new Site[] {one, two}) {
                String metrics = Shell.awaitText(
                        "sadvise_site_limit_events_total{limit=\"small\",event=\"capped\"} " + capped + "\n",
                        () -> node.asService("sadvise status --format prometheus")
                                .out());
                assertThat(metrics).contains("sadvise_mail_up 1").doesNotContain("games");
            }
            assertThat(capped).isGreaterThanOrEqualTo(2);
            assertThat(server.recipients()).containsExactly("lp@site.test", "games@site.test");
        }
    }

    @Test
    void aKillAfterACutIsMailedToAUserWhoNeverCallsTheServiceAgain() {
        String url = slurm.newDatabase();
        SubmissionTable submissions = new SubmissionTable("");
        try (MailServer server = new MailServer().start();
                Site site = new Site(slurm);
                StoredSite store = new StoredSite(new MariaDb(url, "root", null), new ManualClock())) {
            site.configureShared(url, server.config());
            site.start();
            Login user = site.login("news");
            user.writeHog("hog.sh", "--mem=1G", 301, 60);
            user.run("scancel $(sbatch --parsable --hold hog.sh)").ok();
            Supplier<List<SubmissionRecord>> records =
                    () -> store.services.store().read(submissions.of("news", 1)).join();
            Shell.await("the submission is stored", () -> !records.get().isEmpty());
            site.kill();
            // No run would justify a cut this deep, so it is put on record by hand.
            store.write(submissions.put(
                    records.get().get(0).withAdvised(new ResourceAmounts(Memory.ofMib(200), null, null))));
            user.awaitEnd(Login.jobId(user.run("sbatch --mem=200M hog.sh").ok()));
            // Otherwise the next read of accounting would wait out the last one's minute.
            store.write(sql -> sql.update("DELETE FROM texts WHERE name = ?", "site sync"));
            site.start();
            Shell.awaitText("that cut was wrong", () -> bodies(server).replaceAll("\\s+", " "));
            assertThat(server.recipients()).containsExactly("news@site.test");
        }
    }
}
