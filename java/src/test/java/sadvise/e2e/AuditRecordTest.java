package sadvise.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sadvise.lab.Alone;
import sadvise.lab.Login;
import sadvise.lab.PrivateSlurm;
import sadvise.lab.Result;
import sadvise.lab.Site;

/** What an admin, a damaged store and Slurm's PrivateData can do to the site's records. */
@Alone
class AuditRecordTest {
    private static final String POLICY =
            "admins = [\"man\"]\n[[limit]]\nname = \"few\"\nmax_cpus = 1\naction = \"refuse\"\n";
    private static PrivateSlurm slurm;
    private final Site site = new Site(slurm);
    private final Login user = site.login("games");
    private final Login admin = site.login("man");

    @BeforeAll
    static void startSlurm() {
        slurm = PrivateSlurm.start("");
    }

    @AfterEach
    void closeSite() {
        site.close();
    }

    @AfterAll
    static void stopSlurm() {
        slurm.close();
    }

    @Test
    void forgettingIsOnRecordAndNeverErasesAnAdminsTrail() {
        site.configure(POLICY);
        site.start();
        admin.run(
                        "sadvise override grant man few --reason 'for myself' && sadvise override grant games few --reason 'for a friend'")
                .ok();
        admin.run("sadvise store forget man && sadvise store forget games").ok();
        assertThat(admin.run("sadvise store forget games").status()).isEqualTo(1);
        assertThat(admin.run("sadvise audit --format csv").ok())
                .contains("man,granted,few", "for myself", "man,forgotten", "games,forgotten")
                .containsPattern("games,forgotten,,,\"by man: \\d+ records, of which 1 in the audit log")
                .doesNotContain("for a friend");
        assertThat(site.asService("cat store/overrides.json").ok()).doesNotContain("games");
    }

    @ParameterizedTest
    @ValueSource(strings = {"rm store/store.db*", "rm store/store.db-*; yes | head -c 65536 >store/store.db"})
    void grantsOutliveALostStoreAndStatusSaysThatItWasLost(String damage) {
        site.configure(POLICY);
        site.start();
        admin.run(
                        "sadvise override grant games few --reason 'a thesis' && sadvise override grant news few --reason 'a mistake'"
                                + " && sadvise override revoke news few && sadvise status")
                .ok();
        site.kill();
        site.asService(damage).ok();
        site.start();
        user.run("sbatch --hold -c 2 --wrap=true").ok();
        assertThat(admin.run("sadvise override").ok()).contains("a thesis").doesNotContain("a mistake");
        assertThat(admin.run("sadvise audit").ok()).contains("reset", "put back 1 override");
        Result status = admin.run("sadvise status");
        assertThat(status.status()).isEqualTo(1);
        assertThat(status.out()).contains("LOST");
    }

    @Test
    void underPrivateDataBeingAnAdminOfSadviseShowsNoMoreJobs() {
        slurm.shell("sacctmgr -i add account lab && sacctmgr -i add user games,man account=lab && sacctmgr -i add user "
                        + Site.SERVICE_ACCOUNT + " account=lab adminlevel=operator")
                .ok();
        user.awaitEnd(user.run("sbatch --parsable -o /dev/null -J private-work --wrap='sleep 1'")
                .ok());
        slurm.shell("echo PrivateData=jobs >>slurmdbd.conf && sacctmgr -i reconfigure")
                .ok();
        try {
            site.configure(POLICY);
            site.start();
            String both = "sadvise history --user games; sadvise report --site -o site.html; cat site.html";
            assertThat(admin.run(both).out()).doesNotContain("private-work");
            slurm.shell("sacctmgr -i modify user man set adminlevel=operator").ok();
            admin.run("rm -r state").ok();
            assertThat(admin.run("sadvise history --user games").ok()).contains("private-work");
            assertThat(admin.run("sadvise report --site -o site.html && cat site.html")
                            .ok())
                    .contains("games");
        } finally {
            slurm.shell("sed -i /^PrivateData/d slurmdbd.conf && sacctmgr -i reconfigure")
                    .ok();
        }
    }
}
