package sadvise.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UnitsTest {
    @ParameterizedTest
    @CsvSource({"12:00,12", "1-6,1800", "10:30,11", "90,90", "1:02:03,63", "1-2:3,1563", "1-2:3:4,1564", "1-,1440"})
    void timeIsReadAsSbatchReadsIt(String text, long minutes) {
        assertThat(TimeLimit.parseOption(text)).contains(TimeLimit.ofMinutes(minutes));
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "-1", "infinite", "UNLIMITED", "0:00:00"})
    void zeroAndWordsMeanNoLimit(String text) {
        assertThat(TimeLimit.parseOption(text)).contains(TimeLimit.unlimited());
    }

    @ParameterizedTest
    @ValueSource(strings = {"1h", "1.5", "1:2:3:4", " 5", ""})
    void otherTimesAreRefused(String text) {
        assertThat(TimeLimit.parseOption(text)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"8,8", "4G,4096", "4gb,4096", "1T,1048576", "1025K,2", "0,0"})
    void memoryIsReadAsSbatchReadsIt(String text, long mib) {
        assertThat(Memory.parseOption(text)).contains(Memory.ofMib(mib));
    }

    @ParameterizedTest
    @ValueSource(strings = {"1.5G", "4GiB", "1P", "100B", "4 G", "-1", "99999999999999999T"})
    void otherAmountsAreRefused(String text) {
        assertThat(Memory.parseOption(text)).isEmpty();
    }

    @Property(seed = "1")
    void roundedMemoryBracketsTheAmountAndReadsBack(@ForAll @LongRange(min = 200, max = 4_000_000) long mib) {
        Memory amount = Memory.ofMib(mib);
        Memory up = Rounding.up(amount);
        assertThat(up).isBetween(amount, amount.times(1.25));
        assertThat(Rounding.up(up)).isEqualTo(up);
        assertThat(Rounding.down(amount)).isLessThanOrEqualTo(amount);
        assertThat(Memory.parseOption(up.option())).contains(up);
    }

    @Property(seed = "1")
    void roundedTimeCoversTheLengthAndReadsBack(@ForAll @LongRange(min = 4, max = 100_000) long minutes) {
        Duration up = Rounding.up(Duration.ofMinutes(minutes));
        assertThat(up.toMinutes()).isBetween(minutes, (long) (minutes * 1.25));
        assertThat(TimeLimit.parseOption(Durations.format(up))).contains(new TimeLimit.Limited(up));
    }
}
