package sadvise.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import sadvise.analysis.check.SiteConfigChecker;
import sadvise.job.InputException;
import sadvise.scheduler.slurm.SlurmCommands;

class WatchConfigTest {
    @Test
    void theDefaultIntervalCanBeWrittenAsTheManualHasIt() throws InputException {
        assertThat(SiteConfig.parse("site.toml", "[watch.login]\ninterval = \"30s\"")
                        .watch())
                .isEqualTo(WatchConfig.OFF);
    }

    @Test
    void aTimeWithoutAUnitIsRefused() {
        assertThatThrownBy(() -> SiteConfig.parse("site.toml", "[watch.jobs]\nidle_gpus = 2"))
                .hasMessageContaining("idle_gpus must have a unit, such as \"2m\" or \"2h\"");
    }

    @Test
    void namesThatMatchNothingAreFound() throws InputException {
        Path cluster = Path.of("config/cluster.toml").toAbsolutePath();
        SiteConfig site = SiteConfig.parse("site.toml", """
                cluster = "%s"
                [watch.jobs]
                exempt.users = ["root", "no-such-user"]
                exempt.groups = ["root", "no-such-group"]
                exempt.partitions = ["debgu"]
                [watch.login]
                partition = "shells"
                """.formatted(cluster));
        assertThat(SiteConfigChecker.unknownInWatch(site, new SlurmCommands(Map.of())))
                .hasSize(4)
                .asString()
                .contains("no user \"no-such-user", "no group \"no-such-group", "debgu", "shells");
    }
}
