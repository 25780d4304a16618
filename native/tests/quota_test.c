#include "framing/channel.h"
#include "framing/limits.h"
#include "host/quota.h"
#include "tests/check.h"

#include <string.h>

static const char *reason;

static int connections_granted(uid_t uid) {
    int granted = 0;
    while (quota_admit(uid, 0, &reason)) {
        granted++;
    }
    return granted;
}

TEST(one_user_cannot_take_all_connections) {
    CHECK(connections_granted(1) == USER_CONNECTIONS_MAX && strstr(reason, "you have too many"));
    CHECK(quota_admit(2, 0, &reason));
}

TEST(quotas_shrink_as_the_host_fills) {
    uid_t uid = 0;
    while (connections_granted(uid) > 0) {
        uid++;
    }
    CHECK(uid > 100 && quota_connections() == CONNECTIONS_MAX && strstr(reason, "the host has too many"));
}

TEST(the_rate_is_per_user_and_recovers) {
    for (int call = 0; call < USER_CALLS_PER_S; call++) {
        quota_leave(quota_admit(1, 0, &reason));
    }
    CHECK(!quota_admit(1, 0, &reason) && strstr(reason, "too often"));
    CHECK(quota_admit(2, 0, &reason));
    struct user_quota *quota = quota_admit(1, 1, &reason);
    for (int call = 1; call < USER_CALLS_PER_S / 1000; call++) {
        CHECK(quota_count_call(quota, 1));
    }
    CHECK(!quota_count_call(quota, 1));
}

TEST(more_users_than_quotas_are_served_in_time) {
    struct user_quota *held = quota_admit(0, 0, &reason);
    for (uid_t uid = 1; uid < 3 * CONNECTIONS_MAX; uid++) {
        struct user_quota *quota = quota_admit(uid, uid, &reason);
        CHECK(quota && quota != held);
        quota_leave(quota);
    }
}

TEST(a_user_out_of_slots_waits_and_another_does_not) {
    struct user_quota *busy = quota_admit(1, 0, &reason);
    for (int slot = 0; slot < USER_ANSWERS_AT_ONCE; slot++) {
        CHECK(quota_acquire_slot(busy, 0));
    }
    CHECK(!quota_acquire_slot(busy, now_ms() + 10));
    CHECK(quota_acquire_slot(quota_admit(2, 0, &reason), 0));
    quota_release_slot(busy);
    CHECK(quota_acquire_slot(busy, 0));
}
