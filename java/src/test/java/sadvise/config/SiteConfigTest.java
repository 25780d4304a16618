package sadvise.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sadvise.job.InputException;
import sadvise.policy.Limit;
import sadvise.policy.LimitAction;

class SiteConfigTest {
    @Test
    void theShippedExampleLoads() throws InputException {
        SiteConfig site = SiteConfig.load(Path.of("config/site.toml"));
        assertThat(site.policy().limits()).extracting(Limit::action).contains(LimitAction.values());
        assertThat(site.serviceSocket()).isEqualTo(Path.of("/run/sadvise/socket"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        max_memory = "4G"                  | site:4: unknown key "max_memory"; did you mean "max_mem"?
        max_mem = 4                        | site:4: max_mem must be an amount with a unit
        max_mem = "0G"                     | site:4: max_mem must be above zero
        max_time = "soon"                  | site:4: max_time must be a time
        action = "deny"                    | site:4: action must be one of warn, cap, justify, refuse
        escalate = { after = 3 }           | site:4: escalate needs
        partitions = []                    | site:4: partitions is empty; name some, or leave it out
        until = "31/01/2027"               | site:4: until must be a date
        exempt.user = ["ada"]              | site:4: unknown key "exempt.user"; did you mean "exempt.users"?
        service_socket = "/run/s"          | site:4: unknown key "service_socket"; it belongs at the top
        """)
    void aMistakeInALimitIsNamedWithItsLine(String line, String problem) {
        assertThatThrownBy(() -> SiteConfig.parse("site", "[[limit]]\nname = \"a\"\nmax_cpus = 4\n" + line))
                .hasMessageStartingWith(problem);
    }

    @Test
    void aMistakenBoundIsReportedOnce() {
        assertThatThrownBy(() -> SiteConfig.parse("site", "[[limit]]\nname = \"a\"\nmax_mem = 256\n"))
                .hasMessageNotContaining("bounds nothing");
    }

    @Test
    void limitsNeedTheirOwnNamesAndABound() {
        assertThatThrownBy(() ->
                        SiteConfig.parse("site", "[[limit]]\nname = \"a\"\nmax_cpus = 4\n[[limit]]\nname = \"a\"\n"))
                .hasMessageContainingAll("site:5: another limit", "bounds nothing");
    }

    @Test
    void thePlugstackLineSaysWhereTheSiteConfigIs(@TempDir Path etc) throws IOException {
        Files.writeString(etc.resolve("slurm.conf"), "ClusterName=x\n");
        Files.writeString(
                etc.resolve("plugstack.conf"),
                "# optional /old/sadvise.so config=/old.toml\ninclude " + etc + "/conf.d/*.conf\n");
        Files.writeString(
                Files.createDirectory(etc.resolve("conf.d")).resolve("a.conf"),
                "optional /opt/lib/sadvise.so config=/opt/site.toml\n");
        assertThat(Plugstack.siteConfig(Map.of("SLURM_CONF", etc + "/slurm.conf")))
                .isEqualTo(Path.of("/opt/site.toml"));

        Map<String, String> withVariable =
                Map.of("SLURM_CONF", etc + "/slurm.conf", "SADVISE_SITE_CONFIG", "/own.toml");
        assertThat(Plugstack.siteConfig(withVariable)).isEqualTo(Path.of("/opt/site.toml"));
        Files.writeString(etc.resolve("plugstack.conf"), "optional /opt/lib/sadvise.so\n");
        assertThat(Plugstack.siteConfig(withVariable)).isEqualTo(Path.of("/own.toml"));
    }
}
