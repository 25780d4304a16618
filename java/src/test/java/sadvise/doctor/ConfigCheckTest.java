package sadvise.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConfigCheckTest {
    @Test
    void aVariableThatThePluginIgnoresIsAWarning(@TempDir Path etc) throws IOException {
        Path own = etc.resolve("own.toml");
        Path usual = Files.writeString(etc.resolve("site.toml"), "history = \"30d\"\n");
        assertThat(ConfigCheck.ignoredVariable(own, usual)).isEmpty();

        Files.writeString(usual, "personal_host = false\n");
        assertThat(ConfigCheck.ignoredVariable(own, usual).map(CheckResult::remedy))
                .contains("Unset SADVISE_SITE_CONFIG.");
        assertThat(ConfigCheck.ignoredVariable(usual, usual)).isEmpty();
    }
}
