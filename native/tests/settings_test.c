#include "shim/settings.h"
#include "tests/check.h"

#include <stdio.h>

static bool allows(const char *name, const char *value) {
    struct setting setting;
    snprintf(setting.name, sizeof setting.name, "%s", name);
    snprintf(setting.value, sizeof setting.value, "%s", value);
    return setting_is_allowed(&setting);
}

TEST(only_resource_options_may_be_set) {
    CHECK(allows("mem", "1") && allows("time-min", "1") && allows("cpus-per-task", "1"));
    CHECK(!allows("wrap", "1") && !allows("uid", "1") && !allows("output", "1") && !allows("me", "1") &&
          !allows("", "1"));
}

TEST(memory_is_a_whole_number_with_a_unit) {
    CHECK(allows("mem", "1500") && allows("mem-per-cpu", "1500M") && allows("mem-per-gpu", "14G") &&
          allows("mem", "1T"));
    CHECK(!allows("mem", "1.5G") && !allows("mem", "0") && !allows("mem", "-1") && !allows("mem", "G") &&
          !allows("mem", ""));
    CHECK(!allows("mem", "4GG") && !allows("mem", "99999999999999999999"));
}

TEST(times_are_read_as_slurm_reads_them) {
    CHECK(setting_minutes("90") == 90 && setting_minutes("48:01") == 49 && setting_minutes("3:00:00") == 180);
    CHECK(setting_minutes("1-2") == 1560 && setting_minutes("1-2:30") == 1590 && setting_minutes("2-00:00:00") == 2880);
    CHECK(!allows("time", "0:00") && !allows("time", "UNLIMITED") && !allows("time", "1:2:3:4") &&
          !allows("time", "1-"));
    CHECK(!allows("time", "1:2-3") && !allows("time", "-5") && !allows("time", "5m"));
}

TEST(cpus_fit_slurms_field) {
    CHECK(allows("cpus-per-task", "128"));
    CHECK(!allows("cpus-per-task", "0") && !allows("cpus-per-task", "65535") && !allows("cpus-per-task", "2k"));
}

TEST(an_array_is_ranges_and_a_throttle) {
    CHECK(allows("array", "0-99%10") && allows("array", "1,3,5-20:5"));
    CHECK(!allows("array", "9-1") && !allows("array", "1-9%0") && !allows("array", "1-9:0") && !allows("array", "1,"));
}
