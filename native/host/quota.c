#include "host/quota.h"

#include "framing/limits.h"

#include <pthread.h>
#include <stddef.h>
#include <time.h>

struct share {
    uid_t uid;
    int connections;
    int answering;
    /* Calls not yet paid off at the allowed rate. A second's worth may be outstanding. */
    int64_t debt_calls;
    int64_t paid_until_ms;
    pthread_cond_t turn_ended;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct share shares[CONNECTIONS_MAX];
static size_t share_count;
static int connections;

static struct share *new_share(void) {
    struct share *share = &shares[share_count++];
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&share->turn_ended, &monotonic);
    pthread_condattr_destroy(&monotonic);
    return share;
}

/* Finds the user's share, or takes over the one unused for longest. One is free while a connection is. */
static struct share *share_of(uid_t uid, int64_t at_ms) {
    struct share *stalest = NULL;
    for (struct share *share = shares; share < shares + share_count; share++) {
        if (share->uid == uid) {
            return share;
        }
        if (share->connections == 0 && (!stalest || share->paid_until_ms < stalest->paid_until_ms)) {
            stalest = share;
        }
    }
    struct share *share = share_count < CONNECTIONS_MAX ? new_share() : stalest;
    if (share) {
        share->uid = uid;
        share->debt_calls = 0;
        share->paid_until_ms = at_ms;
    }
    return share;
}

static bool charge(struct share *share, int64_t at_ms) {
    if (at_ms > share->paid_until_ms) {
        int64_t paid = (at_ms - share->paid_until_ms) * USER_CALLS_PER_S / 1000;
        share->debt_calls = paid < share->debt_calls ? share->debt_calls - paid : 0;
        share->paid_until_ms = at_ms;
    }
    bool allowed = share->debt_calls < USER_CALLS_PER_S;
    share->debt_calls += allowed;
    return allowed;
}

struct share *quota_admit(uid_t uid, int64_t at_ms, const char **reason) {
    pthread_mutex_lock(&lock);
    struct share *share = connections < CONNECTIONS_MAX ? share_of(uid, at_ms) : NULL;
    int allowed = connections < CONNECTIONS_MAX / 2 ? USER_CONNECTIONS_MAX : USER_CONNECTIONS_CROWDED_MAX;
    struct share *admitted = NULL;
    if (!share) {
        *reason = "the host has too many connections";
    } else if (share->connections >= allowed) {
        *reason = "you have too many connections open";
    } else if (!charge(share, at_ms)) {
        *reason = "you are calling too often";
    } else {
        admitted = share;
        share->connections++;
        connections++;
    }
    pthread_mutex_unlock(&lock);
    return admitted;
}

void quota_leave(struct share *share) {
    pthread_mutex_lock(&lock);
    share->connections--;
    connections--;
    pthread_mutex_unlock(&lock);
}

bool quota_count_call(struct share *share, int64_t at_ms) {
    pthread_mutex_lock(&lock);
    bool allowed = charge(share, at_ms);
    pthread_mutex_unlock(&lock);
    return allowed;
}

bool quota_take_turn(struct share *share, int64_t deadline_ms) {
    struct timespec deadline = {deadline_ms / 1000, deadline_ms % 1000 * 1000000};
    pthread_mutex_lock(&lock);
    while (share->answering >= USER_ANSWERS_AT_ONCE &&
           pthread_cond_timedwait(&share->turn_ended, &lock, &deadline) == 0) {
    }
    bool taken = share->answering < USER_ANSWERS_AT_ONCE;
    share->answering += taken;
    pthread_mutex_unlock(&lock);
    return taken;
}

void quota_end_turn(struct share *share) {
    pthread_mutex_lock(&lock);
    share->answering--;
    pthread_cond_signal(&share->turn_ended);
    pthread_mutex_unlock(&lock);
}

int quota_connections(void) {
    pthread_mutex_lock(&lock);
    int count = connections;
    pthread_mutex_unlock(&lock);
    return count;
}
