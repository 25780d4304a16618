/* Where a shim and a host meet: the socket, and the empty files named after it that tell of the host's state. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <sys/types.h>

/* The descriptors with which the shim starts a personal host. */
enum {
    INHERITED_LISTENER_FD = 3,
    INHERITED_LOCK_FD = 4
};

/* There from before the socket is bound until the host has warmed up. */
#define MARK_STARTING ".starting"
/* The host missed a deadline. */
#define MARK_SLOW ".slow"
/* Syslog has been told of a fault. */
#define MARK_REPORTED ".reported"

/* Formats a path into PATH_MAX bytes. False, with errno set, if it does not fit. */
__attribute__((format(printf, 2, 3))) bool path_format(char *path, const char *format, ...);
/* stat, by a call that glibc 2.28 has too. */
bool path_status(const char *path, int flags, struct statx *status);

/* These three give a descriptor, or -1 and errno. A path may be longer than a socket address holds. */

/* Does not block: EAGAIN means that the host's queue is full. */
int rendezvous_connect(const char *socket_path);
/* The lock that a host holds for life. EWOULDBLOCK means that another has it. */
int rendezvous_lock(const char *socket_path);
/* Replaces a dead host's socket, and marks the new one as starting. Needs the lock. */
int rendezvous_listen(const char *socket_path, mode_t mode);

bool rendezvous_peer(int fd, uid_t *uid);

void mark_set(const char *stem, const char *mark);
void mark_clear(const char *stem, const char *mark);
/* Whether a mark was set within the back-off period, and, if since is not null, after that file last changed. */
bool mark_is_recent(const char *stem, const char *mark, const char *since);
