#include "host/quota.h"

#include "framing/limits.h"

#include <pthread.h>
#include <stddef.h>
#include <time.h>

struct user_quota {
    uid_t uid;
    int connections;
    int answering;
    /* A leaky bucket of calls, emptied at the allowed rate. A second's worth may be outstanding. */
    int64_t debt_calls;
    int64_t paid_until_ms;
    pthread_cond_t slot_released;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct user_quota quotas[CONNECTIONS_MAX];
static size_t quota_count;
static int connections;

static struct user_quota *new_quota(void) {
    struct user_quota *quota = &quotas[quota_count++];
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&quota->slot_released, &monotonic);
    pthread_condattr_destroy(&monotonic);
    return quota;
}

/* Finds the user's quota, or takes over the one unused for longest. One is free while a connection is. */
static struct user_quota *quota_of(uid_t uid, int64_t at_ms) {
    struct user_quota *stalest = NULL;
    for (struct user_quota *quota = quotas; quota < quotas + quota_count; quota++) {
        if (quota->uid == uid) {
            return quota;
        }
        if (quota->connections == 0 && (!stalest || quota->paid_until_ms < stalest->paid_until_ms)) {
            stalest = quota;
        }
    }
    struct user_quota *quota = quota_count < CONNECTIONS_MAX ? new_quota() : stalest;
    if (quota) {
        quota->uid = uid;
        quota->debt_calls = 0;
        quota->paid_until_ms = at_ms;
    }
    return quota;
}

static bool charge(struct user_quota *quota, int64_t at_ms) {
    if (at_ms > quota->paid_until_ms) {
        int64_t paid = (at_ms - quota->paid_until_ms) * USER_CALLS_PER_S / 1000;
        quota->debt_calls = paid < quota->debt_calls ? quota->debt_calls - paid : 0;
        quota->paid_until_ms = at_ms;
    }
    bool allowed = quota->debt_calls < USER_CALLS_PER_S;
    quota->debt_calls += allowed;
    return allowed;
}

struct user_quota *quota_admit(uid_t uid, int64_t at_ms, const char **reason) {
    pthread_mutex_lock(&lock);
    struct user_quota *quota = connections < CONNECTIONS_MAX ? quota_of(uid, at_ms) : NULL;
    int allowed = connections < CONNECTIONS_MAX / 2 ? USER_CONNECTIONS_MAX : USER_CONNECTIONS_CROWDED_MAX;
    struct user_quota *admitted = NULL;
    if (!quota) {
        *reason = "the host has too many connections";
    } else if (quota->connections >= allowed) {
        *reason = "you have too many connections open";
    } else if (!charge(quota, at_ms)) {
        *reason = "you are calling too often";
    } else {
        admitted = quota;
        quota->connections++;
        connections++;
    }
    pthread_mutex_unlock(&lock);
    return admitted;
}

void quota_leave(struct user_quota *quota) {
    pthread_mutex_lock(&lock);
    quota->connections--;
    connections--;
    pthread_mutex_unlock(&lock);
}

bool quota_count_call(struct user_quota *quota, int64_t at_ms) {
    pthread_mutex_lock(&lock);
    bool allowed = charge(quota, at_ms);
    pthread_mutex_unlock(&lock);
    return allowed;
}

bool quota_acquire_slot(struct user_quota *quota, int64_t deadline_ms) {
    struct timespec deadline = {deadline_ms / 1000, deadline_ms % 1000 * 1000000};
    pthread_mutex_lock(&lock);
    while (quota->answering >= USER_ANSWERS_AT_ONCE &&
           pthread_cond_timedwait(&quota->slot_released, &lock, &deadline) == 0) {
    }
    bool taken = quota->answering < USER_ANSWERS_AT_ONCE;
    quota->answering += taken;
    pthread_mutex_unlock(&lock);
    return taken;
}

void quota_release_slot(struct user_quota *quota) {
    pthread_mutex_lock(&lock);
    quota->answering--;
    pthread_cond_signal(&quota->slot_released);
    pthread_mutex_unlock(&lock);
}

int quota_connections(void) {
    pthread_mutex_lock(&lock);
    int count = connections;
    pthread_mutex_unlock(&lock);
    return count;
}
