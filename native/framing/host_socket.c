#include "framing/host_socket.h"

#include "framing/limits.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

bool path_format(char *path, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(path, PATH_MAX, format, arguments);
    va_end(arguments);
    if (length < 0 || length >= PATH_MAX) {
        path[0] = '\0';
        errno = ENAMETOOLONG;
        return false;
    }
    return true;
}

bool path_status(const char *path, int flags, struct statx *status) {
    return statx(AT_FDCWD, path, flags, STATX_BASIC_STATS, status) == 0;
}

static int close_and_fail(int fd) {
    int cause = errno;
    if (fd >= 0) {
        close(fd);
    }
    errno = cause;
    return -1;
}

/* A socket address holds 107 bytes, so a longer path goes through a descriptor of its directory. */
static bool address_of(const char *path, struct sockaddr_un *address, int *directory_fd) {
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    if (strlen(path) < sizeof address->sun_path) {
        memcpy(address->sun_path, path, strlen(path));
        return true;
    }
    const char *name = strrchr(path, '/');
    char directory[PATH_MAX];
    errno = ENAMETOOLONG;
    if (!name || !path_format(directory, "%.*s/", (int)(name - path), path)) {
        return false;
    }
    *directory_fd = open(directory, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (*directory_fd < 0) {
        return false;
    }
    int length = snprintf(address->sun_path, sizeof address->sun_path, "/proc/self/fd/%d%s", *directory_fd, name);
    errno = ENAMETOOLONG;
    return length > 0 && (size_t)length < sizeof address->sun_path;
}

static int open_socket(const char *path, bool listening) {
    struct sockaddr_un address;
    int directory_fd = -1;
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | (listening ? 0 : SOCK_NONBLOCK), 0);
    bool ok = fd >= 0 && address_of(path, &address, &directory_fd) &&
              (listening ? bind(fd, (struct sockaddr *)&address, sizeof address)
                         : connect(fd, (struct sockaddr *)&address, sizeof address)) == 0;
    close_and_fail(directory_fd);
    return ok ? fd : close_and_fail(fd);
}

int host_socket_connect(const char *socket_path) {
    return open_socket(socket_path, false);
}

int host_socket_lock(const char *socket_path) {
    char path[PATH_MAX];
    if (!path_format(path, "%s.lock", socket_path)) {
        return -1;
    }
    int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
    return fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) == 0 ? fd : close_and_fail(fd);
}

int host_socket_listen(const char *socket_path, mode_t mode) {
    struct statx old;
    if (path_status(socket_path, AT_SYMLINK_NOFOLLOW, &old) && S_ISSOCK(old.stx_mode)) {
        unlink(socket_path);
    }
    marker_set(socket_path, MARKER_STARTING);
    int fd = open_socket(socket_path, true);
    return fd >= 0 && chmod(socket_path, mode) == 0 && listen(fd, SOMAXCONN) == 0 ? fd : close_and_fail(fd);
}

bool host_socket_peer(int fd, uid_t *uid) {
    struct ucred peer;
    socklen_t length = sizeof peer;
    if (getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &length) != 0) {
        return false;
    }
    *uid = peer.uid;
    return true;
}

void marker_set(const char *prefix, const char *marker) {
    char path[PATH_MAX];
    int fd =
        path_format(path, "%s%s", prefix, marker) ? open(path, O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600) : -1;
    if (fd >= 0) {
        futimens(fd, NULL);
        close(fd);
    }
}

void marker_clear(const char *prefix, const char *marker) {
    char path[PATH_MAX];
    if (path_format(path, "%s%s", prefix, marker)) {
        unlink(path);
    }
}

static int64_t changed_ms(const struct statx *status) {
    return status->stx_mtime.tv_sec * 1000 + status->stx_mtime.tv_nsec / 1000000;
}

bool marker_is_recent(const char *prefix, const char *marker, const char *since) {
    char path[PATH_MAX];
    struct statx marked, other;
    if (!path_format(path, "%s%s", prefix, marker) || !path_status(path, 0, &marked)) {
        return false;
    }
    /* A marker file from the future means that the clock was set back, and must not silence advice until it catches up.
     */
    int64_t age_s = time(NULL) - marked.stx_mtime.tv_sec;
    if (age_s < -1 || age_s >= BACK_OFF_S) {
        return false;
    }
    return !since || !path_status(since, 0, &other) || changed_ms(&marked) >= changed_ms(&other);
}
