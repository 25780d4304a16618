package sadvise.rule.history;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import sadvise.estimate.TestRuns;
import sadvise.rule.Finding;
import sadvise.rule.Severity;

class IoBoundTest {
    @Test
    void notesHeavyTrafficWithLittleCpu() {
        Finding finding = Advised.only(
                "io-bound", Advised.on(new TestRuns().cpus(0.2, 1).disk("400G").add(3)));
        assertThat(finding.message()).contains("about 400G", "more cores will not help");
        assertThat(finding.severity()).isEqualTo(Severity.NOTE);
    }

    @Test
    void isSilentForBusyCpusOrLightTraffic() {
        assertThat(Advised.on(new TestRuns().cpus(7, 8).disk("400G").add(3))).isEmpty();
        assertThat(Advised.on(new TestRuns().cpus(0.2, 1).disk("2G").add(3))).isEmpty();
    }
}
