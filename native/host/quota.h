/* Each user's share of the host, so that one who floods or stalls it cannot delay another. Safe across threads. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct share;

/* Counts a new connection. Null, with the reason, when the user or the host has too many. */
struct share *quota_admit(uid_t uid, int64_t at_ms, const char **reason);
void quota_leave(struct share *share);
/* Counts a further call on a connection. False when the user is over the rate. */
bool quota_count_call(struct share *share, int64_t at_ms);
/* Waits for one of the user's turns in the advisor. False if none came by the deadline. */
bool quota_take_turn(struct share *share, int64_t deadline_ms);
void quota_end_turn(struct share *share);
int quota_connections(void);
