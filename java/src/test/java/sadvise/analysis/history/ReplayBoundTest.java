package sadvise.analysis.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplayBoundTest {
    @ParameterizedTest
    @CsvSource({"1, 100000, 2000", "10, 100000, 2000", "40, 100000, 500", "400, 50, 2000", "5000, 1000, 100"})
    void onlyASiteWithManyHeavyUsersHasFewerOfTheirJobsReplayed(int users, int jobsEach, int expected) {
        assertThat(ReplayBound.forUsers(Collections.nCopies(users, jobsEach))).isEqualTo(expected);
    }
}
