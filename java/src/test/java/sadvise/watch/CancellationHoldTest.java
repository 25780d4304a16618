package sadvise.watch;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Clock;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sadvise.config.SiteConfig;
import sadvise.job.InputException;
import sadvise.lab.PrivateSlurm;
import sadvise.query.MailStatus;
import sadvise.scheduler.slurm.SlurmCommands;
import sadvise.store.MailTables;

class CancellationHoldTest {
    private final CancellationHold hold = holdOn(PrivateSlurm.shared().conf().toString());

    private static CancellationHold holdOn(String slurmConf) {
        return new CancellationHold(
                new SlurmCommands(Map.of("PATH", System.getenv("PATH"), "SLURM_CONF", slurmConf)), Clock.systemUTC());
    }

    private static SiteConfig exempting(String kind, String name) throws InputException {
        return SiteConfig.parse("site.toml", "[watch.jobs]\nexempt." + kind + " = ['" + name + "']");
    }

    @ParameterizedTest
    @CsvSource({"users, root", "groups, root", "accounts, root", "partitions, compute", "qos, normal"})
    void aMisspeltExemptionHoldsUntilItIsCorrected(String kind, String name) throws InputException {
        assertThat(hold.reason(exempting(kind, name + "x"), true, MailStatus.OFF))
                .contains("no job is cancelled", "\"" + name + "x\"");
        assertThat(hold.reason(exempting(kind, name), true, MailStatus.OFF)).isEmpty();
    }

    @Test
    void soDoNamesThatCannotBeCheckedAndAnInvalidConfig() throws InputException {
        assertThat(holdOn("/nonexistent").reason(exempting("accounts", "root"), true, MailStatus.OFF))
                .contains("the exemptions cannot be checked");
        assertThat(hold.reason(SiteConfig.ABSENT, false, MailStatus.OFF)).contains("site config is invalid");
    }

    @Test
    void soDoesMailThatWaitsAndCannotBeSent() {
        MailTables.Backlog waiting = new MailTables.Backlog(1, Instant.EPOCH, 0);
        assertThat(hold.reason(SiteConfig.ABSENT, true, new MailStatus(true, "refused", 0, 0, 1, waiting)))
                .contains("mail cannot be sent");
        assertThat(hold.reason(SiteConfig.ABSENT, true, new MailStatus(true, "", 0, 0, 1, waiting)))
                .isEmpty();
    }
}
