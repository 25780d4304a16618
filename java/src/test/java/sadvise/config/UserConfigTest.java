package sadvise.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sadvise.lab.Examples;
import sadvise.rule.JobOnCluster;
import sadvise.settings.JobSettings;
import sadvise.settings.Preferences;
import sadvise.settings.Setting;
import sadvise.settings.SettingValue;

class UserConfigTest {
    private static Preferences preferences(UserConfig config) {
        return config.over(SiteConfig.ABSENT).ofUser();
    }

    @Test
    void theShippedExampleShowsEverySettingAtItsDefault() throws IOException {
        String example = Files.readString(Path.of("config/config.toml"));
        assertThat(UserConfig.parse("config.toml", example).choices()).isEmpty();
        UserConfig uncommented = UserConfig.parse(
                "config.toml", example.replaceAll("(?m)^# ([a-z_.]+ = )", "$1").replaceAll("(?m)^#   ", ""));
        assertThat(uncommented.problems()).isEmpty();
        assertThat(uncommented.jobs()).hasSize(1);
        assertThat(uncommented.choices())
                .extracting(SettingValue::setting)
                .containsExactlyInAnyOrderElementsOf(Setting.ALL.stream()
                        .filter(setting -> !setting.equals(Setting.APPLY_TIME))
                        .toList());
        assertThat(uncommented.choices())
                .allSatisfy(choice ->
                        assertThat(choice.value()).isEqualTo(choice.setting().byDefault()));
    }

    @Test
    void readsAFileSavedOnWindows() {
        UserConfig config = UserConfig.parse("c", "\uFEFFmode = \"Apply\"\r\n[apply]\r\nresources = [\"cpus\"]\r\n");
        assertThat(config.problems()).isEmpty();
        assertThat(preferences(config).get(Setting.MODE)).isEqualTo(Setting.Mode.APPLY);
        assertThat(preferences(config).choiceFor(Setting.APPLY_RESOURCES).place())
                .isEqualTo("c:3");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        mdoe = "off"              | c:2: unknown key "mdoe"; did you mean "mode"?
        mode = "loud"             | c:2: mode must be one of off, warn, ask, apply, not "loud"
        mode = off                | c:2: expected a value here; text needs straight double quotes
        mute = ["mem-ovr"]        | c:2: mute names no rule "mem-ovr"; did you mean "mem-over"?
        thresholds.mem_over = 50  | c:2: thresholds.mem_over must be a number from 0 to 1
        apply = "yes"             | c:2: unknown key "apply"
        job = 3                   | c:2: job must be tables
        """)
    void aMistakeIsNamedWithItsLineAndTheRestHolds(String line, String problem) {
        UserConfig config = UserConfig.parse("c", "output = \"always\"\n" + line + "\n");
        assertThat(config.problems().get(0).toString()).startsWith(problem);
        assertThat(preferences(config).get(Setting.OUTPUT)).isEqualTo(Setting.Output.ALWAYS);
    }

    @Test
    void refusesWhatIsTooLargeOrTooDeep() {
        assertThat(UserConfig.parse("c", "#".repeat(300_000)).problems().get(0).cause())
                .contains("256 KiB");
        assertThat(UserConfig.parse("c", "a = " + "[".repeat(100_000)).problems())
                .isNotEmpty();
    }

    @Test
    void jobTablesCommentsAndVariablesWinInThatOrderAndMutesAddUp() {
        UserConfig config = UserConfig.parse("c", """
            mute = ["mem-tier"]
            [[job]]
            name = "job.*"
            mute = ["time-over"]
            caution = "low"
            repeat = "always"
            [[job]]
            partition = "gpu"
            output = "always"
            """);
        JobOnCluster job = Examples.jobOnCluster(Examples.shippedCluster(), "");
        JobSettings settings = JobSettings.read(
                "job.sh",
                "#!/bin/sh\n# sadvise: caution=high mute=cpu-idle, mem-over mode=off reason=\"two words\"\n",
                Map.of("SADVISE_MODE", "ask"));
        Preferences preferences = config.over(SiteConfig.ABSENT).forJob(job.submission(), job.cluster(), settings);
        assertThat(preferences.get(Setting.MUTE))
                .containsExactlyInAnyOrder("mem-tier", "time-over", "cpu-idle", "mem-over");
        assertThat(preferences.get(Setting.REPEAT)).isEqualTo(Setting.Repeat.ALWAYS);
        assertThat(preferences.get(Setting.OUTPUT)).isEqualTo(Setting.Output.TERMINAL);
        assertThat(preferences.choiceFor(Setting.CAUTION).place()).isEqualTo("job.sh:2");
        assertThat(preferences.choiceFor(Setting.MODE).place()).isEqualTo("$SADVISE_MODE");
        assertThat(settings.reason()).isEqualTo("two words");
    }
}
