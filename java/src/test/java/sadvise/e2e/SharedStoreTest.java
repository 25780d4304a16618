package sadvise.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import sadvise.lab.Alone;
import sadvise.lab.Login;
import sadvise.lab.PrivateSlurm;
import sadvise.lab.Site;

/** Login nodes whose services keep one store in MariaDB. */
@Alone
class SharedStoreTest {
    private final PrivateSlurm slurm = PrivateSlurm.shared();

    @Test
    void twoLoginNodesShareWarningsOverridesTheInboxAndOneSync() {
        String url = slurm.newDatabase();
        try (Site one = new Site(slurm);
                Site other = new Site(slurm)) {
            for (Site site : List.of(one, other)) {
                site.configureShared(
                        url,
                        Site.JUSTIFY
                                + "[[limit]]\nname = \"nudge\"\nmax_time = \"2h\"\nescalate = { after = 9, to = \"refuse\" }\n");
                site.start();
            }
            assertThat(Stream.of(one, other)
                            .map(site -> site.asService(
                                            "sadvise status --format prometheus | grep ^sadvise_sacct_calls_total")
                                    .ok()))
                    .filteredOn(line -> line.endsWith(" 0"))
                    .hasSize(1);
            Login here = one.login("games");
            Login there = other.login("games");
            here.submitUntil("sbatch --test-only -c 2 -J shared --wrap=true", "not submitted");
            here.submitUntil(
                    "SADVISE_REASON='on both' sbatch --hold -c 2 -J shared --wrap=true; sadvise override", "on both");
            there.submitUntil("sbatch --test-only -c 2 -J another --wrap=true", "not submitted");
            there.runOnTerminal("sbatch --hold -c 2 -J shared --wrap=true").ok();

            assertThat(here.runOnTerminal("sbatch --hold -t 3:00:00 --wrap=true")
                            .ok())
                    .contains("warning 1 of 9");
            assertThat(there.runOnTerminal("sbatch --hold -t 3:00:00 --wrap=true")
                            .ok())
                    .contains("warning 2 of 9");
            here.run("sbatch --hold --mem=128G -J piped --wrap=true; sadvise status")
                    .ok();
            assertThat(there.run("sadvise inbox").ok()).contains("piped");

            assertThat(there.run("sadvise store forget games").err()).contains("only the site's admins");
            assertThat(other.asService("sadvise store forget gmaes; echo $?").ok())
                    .isEqualTo("There are no records of gmaes.\n1");
            other.asService("sadvise store forget games").ok();
            assertThat(here.run("sadvise inbox --all").ok()).isEqualTo("The inbox is empty.");
        }
    }

    @Test
    void aStoreIsMovedToMariaDbWithItsOverrides() {
        try (Site site = new Site(slurm)) {
            site.configure(Site.JUSTIFY);
            site.start();
            site.asService("sadvise override grant games why --reason 'before the move'")
                    .ok();
            site.configureShared(slurm.newDatabase(), Site.JUSTIFY);
            assertThat(site.asService("sadvise doctor").out()).contains("the service still uses", "sadvise store move");
            assertThat(site.asService("sadvise store move").err()).contains("stop it first");
            site.kill();
            assertThat(site.asService("sadvise status --format prometheus").out())
                    .contains("\nsadvise_up 0");
            assertThat(site.asService("sadvise store move").ok()).startsWith("Copied");
            site.start();
            assertThat(site.asService("sadvise status; sadvise override").ok())
                    .contains("jdbc:mariadb:", "before the move");

            site.asService("sadvise override revoke games why").ok();
            assertThat(site.asService("sadvise store move").err()).contains("moved already");
            assertThat(site.asService("sadvise override").ok()).doesNotContain("before the move");
        }
    }
}
