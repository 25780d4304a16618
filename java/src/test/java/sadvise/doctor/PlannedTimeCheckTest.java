package sadvise.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sadvise.scheduler.slurm.discovery.SoftTimeLimit;

class PlannedTimeCheckTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "23.02.7|time_min_as_soft_limit|true|WARNING|needs Slurm 23.11 or later",
                "22.05.8|(null)|false|NOTE|needs Slurm 23.11 or later",
                "23.11.0|(null)|false|NOTE|SchedulerParameters=time_min_as_soft_limit in slurm.conf",
                "24.11.5|bf_continue|true|WARNING|SchedulerParameters=bf_continue,time_min_as_soft_limit",
                "25.05.3|defer,time_min_as_soft_limit|true|OK|from Slurm 25.05.4",
                "25.05.4|time_min_as_soft_limit|true|OK|waiting and running jobs",
                "26.05.3|time_min_as_soft_limit|false|NOTE|planned_time = true"
            })
    void saysWhatToAddAndWhatTheReleaseGains(
            String release, String parameters, boolean wanted, CheckResult.Grade grade, String said) {
        SoftTimeLimit soft = SoftTimeLimit.of("Configuration data as of 2025-03-01T08:00:00\nSchedulerParameters     = "
                + parameters + "\nSLURM_VERSION           = " + release + "\n");
        CheckResult result = PlannedTimeCheck.run(soft, parameters, wanted);
        assertThat(result.grade()).isEqualTo(grade);
        assertThat(result.text() + " " + result.remedy()).contains(said);
    }
}
