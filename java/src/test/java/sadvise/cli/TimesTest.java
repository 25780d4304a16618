package sadvise.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sadvise.job.InputException;
import sadvise.system.terminal.LocalTimes;

class TimesTest {
    private static final Instant NOW = Instant.parse("2025-03-20T12:00:00Z");
    private static final ZoneId ZONE = ZoneOffset.ofHours(2);

    @ParameterizedTest
    @CsvSource({
        "2025-03-01, 2025-02-28T22:00:00Z",
        "2025-03-01T14:00, 2025-03-01T12:00:00Z",
        "90m, 2025-03-20T10:30:00Z",
        "12h, 2025-03-20T00:00:00Z",
        "3 days, 2025-03-17T12:00:00Z",
        "2w, 2025-03-06T12:00:00Z",
        "1-02:00:00, 2025-03-19T10:00:00Z"
    })
    void sinceIsADateATimeOrAnAge(String text, Instant expected) throws InputException {
        assertThat(LocalTimes.since(text, NOW, ZONE)).isEqualTo(expected);
    }

    @Test
    void untilTakesInAllOfItsDay() throws InputException {
        assertThat(LocalTimes.until("2025-03-01", NOW, ZONE)).isEqualTo("2025-03-01T22:00:00Z");
    }

    @ParameterizedTest
    @ValueSource(strings = {"30", "2025-03", "14:00", "3y", "2025-02-30", "99999999999999999999d", ""})
    void whatCouldBeMisreadIsRefused(String text) {
        assertThatThrownBy(() -> LocalTimes.since(text, NOW, ZONE))
                .hasMessageStartingWith("--since must be a date such as");
    }
}
