package sadvise.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import sadvise.lab.Alone;
import sadvise.lab.Login;
import sadvise.lab.PrivateSlurm;
import sadvise.lab.Result;
import sadvise.lab.Site;

/** What a user can make large, slow or stale on their own side, against a real sbatch under the site's limits. */
@Alone
class LimitEvasionTest {
    private static final String OVER = "sbatch --hold --mem=9G ";
    private static final String SLOW_SCRIPT = """
        { echo '#!/bin/bash'; for i in $(seq 12000); do echo "x$i=\\$((x$((i - 1)) + 1)); bwa -t \\$x$i in$i"; done; } >slow.sh
        """;
    private static Site site;
    private final Login user = site.login("games").withDefaultDeadline();

    @BeforeAll
    static void startTheService() {
        site = new Site(PrivateSlurm.shared());
        site.configure(Site.JUSTIFY + "[[limit]]\nname = \"huge\"\nmax_mem = \"8G\"\naction = \"refuse\"\n");
        site.start();
    }

    @BeforeEach
    void loadTheUser() {
        user.submitUntil("sbatch --test-only -c 2 --wrap=true", "not submitted");
        user.write("job.sh", "#!/bin/bash\ntrue\n");
    }

    @AfterAll
    static void stop() {
        site.close();
    }

    static Stream<String> attempts() {
        return Stream.of(
                SLOW_SCRIPT + OVER + "slow.sh",
                SLOW_SCRIPT + OVER + "<slow.sh",
                "mkdir -p config/sadvise; for i in $(seq 30000); do echo \"[[job]]\"; echo \"nmae$i = 1\"; done >config/sadvise/config.toml; "
                        + OVER + "job.sh",
                "mkdir -p config/sadvise; echo \"profiles = [$(seq -f '\"p%g.toml\",' 500)]\" >config/sadvise/config.toml; "
                        + OVER + "job.sh",
                OVER + "job.sh $(seq 8000)",
                OVER + "job.sh $(seq 100000)",
                "ulimit -s unlimited; for i in $(seq 45); do export SADVISE_X$i=$(printf %0100000d 0); done; " + OVER
                        + "--export=NONE job.sh");
    }

    @ParameterizedTest
    @MethodSource("attempts")
    void nothingThatIsSlowToReadGetsAJobPastALimit(String attempt) {
        Result result = user.run(attempt);
        assertThat(result.err()).as(site::log).contains("\"huge\"");
        assertThat(result.status()).isEqualTo(1);
    }

    @Test
    void aSlowScriptStillNeedsItsReasonAndMayGiveItInAComment() {
        user.run(SLOW_SCRIPT).ok();
        assertThat(user.run("sbatch --hold -c 2 slow.sh").err()).contains("\"why\"");
        user.run("echo '# sadvise: reason=\"a long pipeline\"' >>slow.sh; sbatch --hold -c 2 slow.sh")
                .ok();
        assertThat(site.asService("sadvise override").ok()).contains("a long pipeline");
    }

    @Test
    void aServiceThatStalledIsUsedAsSoonAsItAnswersWhateverItsMarkerSays() {
        for (int stall = 0; stall < 3; stall++) {
            site.asService("kill -STOP " + site.pid()).ok();
            try {
                user.run(OVER + "job.sh && " + OVER + "job.sh").ok();
            } finally {
                site.asService("kill -CONT " + site.pid()).ok();
            }
            site.asService("sadvise status").ok();
            assertThat(user.run("marker=$(ls run/sadvise/*.slow) && touch $marker && " + OVER + "job.sh")
                            .err())
                    .contains("\"huge\"");
        }
    }
}
