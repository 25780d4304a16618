/* The host's Unix socket and lock, and the empty marker files beside it that hold the host's state. */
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
#define MARKER_STARTING ".starting"
/* The host missed a deadline. */
#define MARKER_SLOW ".slow"
/* Syslog has been told of a fault. */
#define MARKER_REPORTED ".reported"

/* Formats a path into PATH_MAX bytes. False, with errno set, if it does not fit. */
__attribute__((format(printf, 2, 3))) bool path_format(char *path, const char *format, ...);
/* stat, by a call that glibc 2.28 has too. */
bool path_status(const char *path, int flags, struct statx *status);

/* These three give a descriptor, or -1 and errno. A path may be longer than a socket address holds. */

/* Does not block: EAGAIN means that the host's queue is full. */
int host_socket_connect(const char *socket_path);
/* The lock that a host holds until it exits. EWOULDBLOCK means that another has it. */
int host_socket_lock(const char *socket_path);
/* Replaces a dead host's socket, and marks the new one as starting. Needs the lock. */
int host_socket_listen(const char *socket_path, mode_t mode);

bool host_socket_peer(int fd, uid_t *uid);

void marker_set(const char *prefix, const char *marker);
void marker_clear(const char *prefix, const char *marker);
/* Whether a marker file was set within the back-off period, and, if since is not null, after that file last changed. */
bool marker_is_recent(const char *prefix, const char *marker, const char *since);
