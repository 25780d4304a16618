/*
 * Preloaded into the service, to make its wall clock jump. The link that CLOCK_SHIFT_LINK names points to a number of
 * seconds, which is added to the time. libfaketime is not used because it also rewrites timed waits, and JVMs are known
 * to hang or spin under it.
 */
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

static time_t shift(void) {
    const char *client = getenv("CLOCK_SHIFT_LINK");
    char seconds[32] = {0};
    return client && readlink(client, seconds, sizeof seconds - 1) > 0 ? (time_t)atoll(seconds) : 0;
}

int clock_gettime(clockid_t clock, struct timespec *now) {
    int result = (int)syscall(SYS_clock_gettime, clock, now);
    if (result == 0 && (clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE)) {
        now->tv_sec += shift();
    }
    return result;
}

int gettimeofday(struct timeval *restrict now, void *restrict zone) {
    int result = (int)syscall(SYS_gettimeofday, now, zone);
    if (result == 0) {
        now->tv_sec += shift();
    }
    return result;
}

time_t time(time_t *copy) {
    struct timespec now = {0};
    clock_gettime(CLOCK_REALTIME, &now);
    if (copy) {
        *copy = now.tv_sec;
    }
    return now.tv_sec;
}
