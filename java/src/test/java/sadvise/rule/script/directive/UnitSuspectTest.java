package sadvise.rule.script.directive;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sadvise.rule.script.Scripts;

class UnitSuspectTest {
    private final Scripts scripts = new Scripts(new UnitSuspect());

    @ParameterizedTest
    @CsvSource(delimiter = '~', textBlock = """
            --mem=8 ~ --mem=8G
            --mem-per-cpu=4 ~ --mem-per-cpu=4G
            --mem=128 # in GB ~ --mem=128G
            --time=48:00 ~ --time=2-00:00:00
            --time=2:30 # hh:mm ~ --time=2:30:00
            -t 12 # 12 hours ~ --time=12:00:00
            """)
    void suggestsTheUnitThatWasMeant(String directive, String option) {
        assertThat(scripts.suggestion("#SBATCH " + directive + "¶fit")).isEqualTo(option);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--mem=0",
                "--mem=500",
                "--mem=8000 # 8 GB",
                "--mem=50 # MB",
                "--time=10:00",
                "--time=30:00",
                "--time=48",
                "--time=120 # 2 hours",
                "--time=48:00 # mm:ss",
                "--time=5:00 # hours:minutes:seconds"
            })
    void needsAReasonToDoubt(String directive) {
        assertThat(scripts.findings("#SBATCH " + directive + "¶fit")).isEmpty();
    }

    @Test
    void judgesTheValueInForce() {
        assertThat(scripts.submittedWith("--mem=8G").findings("#SBATCH --mem=8¶fit"))
                .isEmpty();
    }

    @Test
    void aUnitAfterASpaceIsAnotherRulesMatter() {
        assertThat(scripts.findings("#SBATCH --mem=4 GB¶./solve")).isEmpty();
    }
}
