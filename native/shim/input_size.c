#include "shim/input_size.h"

#include "framing/host_socket.h"
#include "framing/limits.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool is_wildcard(char c) {
    return c == '*' || c == '?';
}

static int64_t larger(int64_t a, int64_t b) {
    return a > b ? a : b;
}

/* Not fnmatch, which may allocate. */
static bool matches(const char *pattern, const char *end, const char *name) {
    const char *after_star = NULL;
    const char *retry = NULL;
    while (*name) {
        if (pattern < end && is_wildcard(*pattern)) {
            after_star = ++pattern;
            retry = name;
        } else if (pattern < end && *pattern == *name) {
            pattern++;
            name++;
        } else if (after_star) {
            pattern = after_star;
            name = ++retry;
        } else {
            return false;
        }
    }
    while (pattern < end && is_wildcard(*pattern)) {
        pattern++;
    }
    return pattern == end;
}

static void note_failure(struct input_walk *walk) {
    walk->complete &= errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG;
}

static bool append(struct input_walk *walk, size_t *length, const char *text, size_t count) {
    if (*length + count >= sizeof walk->path) {
        walk->complete = false;
        return false;
    }
    memcpy(walk->path + *length, text, count);
    *length += count;
    walk->path[*length] = '\0';
    return true;
}

static void visit(struct input_walk *walk, size_t length, const char *rest, int depth);

/* Visits the entries that match a pattern's first name. The path so far is empty or ends in a slash. */
static void visit_entries(struct input_walk *walk, size_t length, const char *pattern, int depth) {
    if (depth == INPUT_MAX_DEPTH) {
        walk->complete = false;
        return;
    }
    int fd = (int)syscall(SYS_openat, AT_FDCWD, length ? walk->path : ".", O_RDONLY | O_DIRECTORY);
    if (fd < 0) {
        note_failure(walk);
        return;
    }
    const char *rest = strchrnul(pattern, '/');
    bool only_largest = memchr(pattern, '?', (size_t)(rest - pattern)) != NULL;
    int64_t before = walk->bytes;
    _Alignas(struct dirent64) char entries[4 * KIB];
    long filled;
    while (walk->entries_left >= 0 && (filled = syscall(SYS_getdents64, fd, entries, sizeof entries)) != 0) {
        if (filled < 0) {
            walk->complete = false;
            break;
        }
        for (long at = 0; at < filled && walk->entries_left >= 0;) {
            const struct dirent64 *entry = (const void *)(entries + at);
            at += entry->d_reclen;
            size_t extended = length;
            if (entry->d_name[0] != '.' && --walk->entries_left >= 0 && matches(pattern, rest, entry->d_name) &&
                append(walk, &extended, entry->d_name, strlen(entry->d_name))) {
                int64_t most = walk->bytes;
                walk->bytes = only_largest ? before : most;
                visit(walk, extended, rest, depth + 1);
                walk->bytes = larger(walk->bytes, most);
            }
        }
    }
    walk->complete &= walk->entries_left >= 0;
    syscall(SYS_close, fd);
}

/* Adds what the path so far, followed by the rest of the pattern, names. */
static void visit(struct input_walk *walk, size_t length, const char *rest, int depth) {
    const char *star = strpbrk(rest, "*?");
    const char *slash = star ? memrchr(rest, '/', (size_t)(star - rest)) : NULL;
    size_t literal = !star ? strlen(rest) : slash ? (size_t)(slash + 1 - rest) : 0;
    struct statx status;
    if (!append(walk, &length, rest, literal)) {
        return;
    }
    if (star) {
        visit_entries(walk, length, rest + literal, depth);
    } else if (!path_status(walk->path, 0, &status)) {
        note_failure(walk);
    } else if (S_ISREG(status.stx_mode)) {
        walk->bytes = larger(walk->bytes, 0) + (int64_t)status.stx_size;
        walk->modified_s = larger(walk->modified_s, status.stx_mtime.tv_sec);
    } else if (S_ISDIR(status.stx_mode)) {
        visit(walk, length, "/*", depth);
    }
}

void input_size_measure(struct input_walk *walk, const char *pattern) {
    walk->bytes = -1;
    walk->modified_s = 0;
    walk->complete = true;
    visit(walk, 0, pattern, 0);
}
