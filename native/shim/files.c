/*
 * A read on a hung mount may never return, not even for SIGKILL. A thread stuck in one would keep sbatch from being
 * reaped and its stdout open, so the reader is a process. It shares our memory, which spares the cost of a fork, and
 * has no exit signal, so that Slurm's own handlers and waits never see it.
 *
 * It shares errno and the heap's locks as well. So it makes only plain system calls, and runs only while this thread
 * waits for it with every signal blocked.
 */
#include "shim/files.h"

#include "framing/channel.h"
#include "framing/host_socket.h"
#include "framing/limits.h"
#include "shim/descriptors.h"
#include "shim/input_size.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    FILES_MAX = NEED_MAX_READS + NEED_MAX_SIZES,
    STACK_BYTES = 128 * KIB
};
/* Beside errno's values. */
enum {
    NOT_REGULAR = -1,
    TOO_LARGE = -2,
    NO_ROOM = -3,
    NOT_SIZED = -4
};

struct file_result {
    const char *path;
    bool size_only;
    int error;
    int64_t size_bytes;
    int64_t modified_s;
    struct bytes text;
};

/* All that the reader writes to. Only the pages that it touches cost anything. */
struct file_buffer {
    _Alignas(16) char stack[STACK_BYTES];
    size_t count;
    atomic_size_t finished;
    bool abandoned;
    bool wants_stdin;
    int done_fd;
    size_t used_bytes;
    struct input_walk walk;
    struct file_result results[FILES_MAX];
    /* One byte more shows that a file is too long. */
    uint8_t texts[FILES_MAX_BYTES + 1];
};

static int read_all(struct file_buffer *store, int fd, struct file_result *result) {
    uint8_t *text = store->texts + store->used_bytes;
    size_t room = FILES_MAX_BYTES - store->used_bytes;
    size_t limit = room < FILE_MAX_BYTES ? room : FILE_MAX_BYTES;
    for (size_t length = 0; length <= limit;) {
        long count = syscall(SYS_read, fd, text + length, limit + 1 - length);
        if (count < 0) {
            return errno;
        }
        if (count == 0) {
            result->text = (struct bytes){text, length};
            store->used_bytes += length;
            return 0;
        }
        length += (size_t)count;
    }
    return limit < FILE_MAX_BYTES ? NO_ROOM : TOO_LARGE;
}

static int examine(struct file_buffer *store, struct file_result *result) {
    if (result->size_only) {
        input_size_measure(&store->walk, result->path);
        result->size_bytes = store->walk.bytes;
        result->modified_s = store->walk.modified_s;
        return store->walk.complete ? 0 : NOT_SIZED;
    }
    /* Look before opening: to open a FIFO is already to disturb its writer. */
    struct statx status;
    if (!path_status(result->path, 0, &status)) {
        return errno;
    }
    if (!S_ISREG(status.stx_mode)) {
        return NOT_REGULAR;
    }
    if (status.stx_size > FILE_MAX_BYTES) {
        return TOO_LARGE;
    }
    /* Not glibc's open, read and close, which change the calling thread's cancellation state. */
    int fd = (int)syscall(SYS_openat, AT_FDCWD, result->path, O_RDONLY | O_NOCTTY);
    if (fd < 0) {
        return errno;
    }
    int error = read_all(store, fd, result);
    syscall(SYS_close, fd);
    return error;
}

static int reader_main(void *argument) {
    struct file_buffer *store = argument;
    /* If this process sticks, it must not hold the pipe of a $(sbatch ...) open. */
    descriptors_close(store->wants_stdin ? 1 : 0, store->done_fd - 1);
    descriptors_close(store->done_fd + 1, INT_MAX);
    for (size_t i = 0; i < store->count; i++) {
        store->results[i].error = examine(store, &store->results[i]);
        atomic_store(&store->finished, i + 1);
    }
    return 0;
}

/* False if no reader could be started. */
static bool run_reader(struct file_buffer *store, int64_t deadline_ms) {
    int done[2];
    if (pipe2(done, O_CLOEXEC) != 0) {
        return false;
    }
    store->done_fd = done[1];
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    pid_t reader = clone(reader_main, store->stack + sizeof store->stack, CLONE_VM, store);
    close(done[1]);
    if (reader > 0 && channel_await(done[0], POLLIN, deadline_ms)) {
        waitpid(reader, NULL, (int)__WCLONE);
    } else if (reader > 0) {
        kill(reader, SIGKILL);
        store->abandoned = true;
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    close(done[0]);
    return reader > 0;
}

static const char *problem_of(const struct file_result *result) {
    switch (result->error) {
    case 0:
        return NULL;
    case ENOENT:
    case ENOTDIR:
        /* The reader has closed the descriptor behind a <(...). */
        return strncmp(result->path, "/dev/fd/", strlen("/dev/fd/")) == 0 ? "not a regular file" : NULL;
    case NOT_REGULAR:
        return "not a regular file";
    case TOO_LARGE:
        return "larger than 1 MiB";
    case NOT_SIZED:
        return "not all of it could be sized";
    case NO_ROOM:
        return "the files read together are larger than 2 MiB";
    default:
        return strerror(result->error);
    }
}

struct file_buffer *files_fetch(struct file *files, size_t count, int64_t deadline_ms) {
    struct file_buffer *store = mmap(NULL, sizeof *store, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    const char *unreached = "no process could be started to read it";
    size_t finished = 0;
    if (store == MAP_FAILED) {
        store = NULL;
    } else {
        /* Zeroing one huge page would take longer than everything else here. */
        madvise(store, sizeof *store, MADV_NOHUGEPAGE);
        store->walk.entries_left = INPUT_MAX_ENTRIES;
        store->count = count < FILES_MAX ? count : FILES_MAX;
        for (size_t i = 0; i < store->count; i++) {
            store->results[i] = (struct file_result){files[i].path, files[i].size_only, .size_bytes = -1};
            store->wants_stdin |= strcmp(files[i].path, "/dev/stdin") == 0;
        }
        if (run_reader(store, deadline_ms)) {
            unreached = "its file system did not answer in time";
            finished = atomic_load(&store->finished);
        }
    }
    for (size_t i = 0; i < count; i++) {
        const struct file_result *result = i < finished ? &store->results[i] : NULL;
        files[i].text = result ? result->text : (struct bytes){0};
        files[i].size_bytes = result ? result->size_bytes : -1;
        files[i].modified_s = result ? result->modified_s : 0;
        files[i].problem = result ? problem_of(result) : unreached;
    }
    return store;
}

void files_release(struct file_buffer *store) {
    /* The kernel may yet finish an abandoned read, so its memory must never become something else. */
    if (store && !store->abandoned) {
        munmap(store, sizeof *store);
    }
}
