#include "framing/channel.h"
#include "framing/limits.h"
#include "shim/files.h"
#include "tests/check.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    AMPLE_MS = 20000
};

static void fetch(struct file *files, size_t count) {
    CHECK(files_fetch(files, count, now_ms() + AMPLE_MS));
}

static void make_sparse(const char *path, off_t size) {
    write_file(path, "");
    CHECK(truncate(path, size) == 0);
}

TEST(files_are_read_sized_or_missing) {
    write_file("job.sh", "text");
    write_file("empty", "");
    make_sparse("input", 5000000000);
    struct file files[] = {{.path = "job.sh"},
                           {.path = "empty"},
                           {.path = "none"},
                           {.path = "input", .size_only = true},
                           {.path = ".", .size_only = true}};
    fetch(files, 5);
    CHECK(bytes_are(files[0].text, "text") && bytes_are(files[1].text, ""));
    CHECK(!files[2].text.data && !files[2].problem);
    CHECK(files[3].size_bytes == 5000000000 && files[4].size_bytes == 5000000004);
}

TEST(sizes_are_bounded_singly_and_together) {
    make_sparse("most", FILE_MAX_BYTES);
    make_sparse("over", FILE_MAX_BYTES + 1);
    struct file files[] = {{.path = "over"}, {.path = "most"}, {.path = "most"}, {.path = "most"}};
    fetch(files, 4);
    CHECK(strcmp(files[0].problem, "larger than 1 MiB") == 0);
    CHECK(files[1].text.length == FILE_MAX_BYTES && files[2].text.length == FILE_MAX_BYTES);
    CHECK(!files[3].text.data && strstr(files[3].problem, "together"));
}

TEST(pipes_and_devices_are_left_alone) {
    int ends[2];
    CHECK(mkfifo("fifo", 0600) == 0 && pipe(ends) == 0 && dup2(ends[0], STDIN_FILENO) == 0 &&
          write(ends[1], "x", 1) == 1);
    struct file files[] = {{.path = "fifo"}, {.path = "/dev/stdin"}, {.path = "/dev/zero"}, {.path = "/dev/fd/63"}};
    fetch(files, 4);
    for (size_t i = 0; i < 4; i++) {
        CHECK(strcmp(files[i].problem, "not a regular file") == 0);
    }
    char unread;
    CHECK(read(STDIN_FILENO, &unread, 1) == 1 && unread == 'x');
}

TEST(a_file_on_stdin_is_read_without_moving_it) {
    write_file("job.sh", "text");
    CHECK(dup2(open("job.sh", O_RDONLY), STDIN_FILENO) == 0 && lseek(STDIN_FILENO, 1, SEEK_SET) == 1);
    struct file file = {.path = "/dev/stdin"};
    fetch(&file, 1);
    CHECK(bytes_are(file.text, "text") && lseek(STDIN_FILENO, 0, SEEK_CUR) == 1);
}

TEST(a_read_that_blocks_is_abandoned_and_earlier_ones_are_kept) {
    write_file("quick", "text");
    write_file("stuck", "text");
    /* To open a file under another's lease blocks for 45 seconds. */
    signal(SIGIO, SIG_IGN);
    CHECK(fcntl(open("stuck", O_RDWR), F_SETLEASE, F_WRLCK) == 0);
    struct file files[] = {{.path = "quick"}, {.path = "stuck"}};
    files_release(files_fetch(files, 2, now_ms() + 500));
    CHECK(bytes_are(files[0].text, "text"));
    CHECK(!files[1].text.data && strcmp(files[1].problem, "its file system did not answer in time") == 0);
    CHECK(waitpid(-1, NULL, WNOHANG) == -1 && errno == ECHILD);
}

TEST(reading_leaves_no_child_signal_or_descriptor) {
    sigset_t signals;
    CHECK(sigemptyset(&signals) == 0 && sigaddset(&signals, SIGCHLD) == 0 &&
          sigprocmask(SIG_SETMASK, &signals, NULL) == 0);
    int lowest = dup(STDERR_FILENO);
    close(lowest);
    struct file file = {.path = "none"};
    fetch(&file, 1);
    CHECK(dup(STDERR_FILENO) == lowest && dup(STDERR_FILENO) == lowest + 1);
    CHECK(waitpid(-1, NULL, WNOHANG | __WALL) == -1 && errno == ECHILD);
    CHECK(sigpending(&signals) == 0 && !sigismember(&signals, SIGCHLD));
    CHECK(sigprocmask(SIG_SETMASK, NULL, &signals) == 0 && !sigismember(&signals, SIGINT));
}
