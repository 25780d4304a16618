/* Each user's quota of connections and calls, so that one who floods or stalls it cannot delay another. Safe across
 * threads. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct user_quota;

/* Counts a new connection. Null, with the reason, when the user or the host has too many. */
struct user_quota *quota_admit(uid_t uid, int64_t at_ms, const char **reason);
void quota_leave(struct user_quota *quota);
/* Counts a further call on a connection. False when the user is over the rate. */
bool quota_count_call(struct user_quota *quota, int64_t at_ms);
/* Waits for one of the user's slots for a call into Java. False if none came by the deadline. */
bool quota_acquire_slot(struct user_quota *quota, int64_t deadline_ms);
void quota_release_slot(struct user_quota *quota);
int quota_connections(void);
