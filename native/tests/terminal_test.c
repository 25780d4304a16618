#include "shim/terminal.h"
#include "tests/check.h"

#include <pty.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    AMPLE_MS = 20000
};

/* Makes a new pseudo-terminal the controlling one, and gives its keyboard and its screen. */
static int sit_at_terminal(int *tty) {
    int keyboard;
    CHECK(setsid() >= 0 && openpty(&keyboard, tty, NULL, NULL, NULL) == 0 && ioctl(*tty, TIOCSCTTY, 0) == 0);
    signal(SIGHUP, SIG_IGN);
    return keyboard;
}

static enum choice choice_after(int keyboard, const char *keys) {
    CHECK(write(keyboard, keys, strlen(keys)) > 0);
    return terminal_ask(AMPLE_MS);
}

TEST(answers_are_letters_or_words) {
    int tty, keyboard = sit_at_terminal(&tty);
    CHECK(choice_after(keyboard, "a\n") == CHOICE_APPLY && choice_after(keyboard, " Apply \n") == CHOICE_APPLY);
    CHECK(choice_after(keyboard, "c\n") == CHOICE_CANCEL && choice_after(keyboard, "k\n") == CHOICE_KEEP);
    CHECK(choice_after(keyboard, "\n") == CHOICE_KEEP && choice_after(keyboard, "\4") == CHOICE_KEEP);
}

TEST(no_answer_in_time_keeps_the_request) {
    int tty, keyboard = sit_at_terminal(&tty);
    CHECK(write(keyboard, "a", 1) == 1 && terminal_ask(50) == CHOICE_KEEP);
}

TEST(pasted_commands_are_not_answers_and_only_one_is_taken) {
    int tty, keyboard = sit_at_terminal(&tty);
    CHECK(choice_after(keyboard, "cat out\nawk 1\n") == CHOICE_KEEP);
    char left[16] = "";
    CHECK(read(tty, left, sizeof left - 1) > 0 && strcmp(left, "awk 1\n") == 0);
}

TEST(a_pasted_command_is_not_a_reason_and_is_left_for_the_shell) {
    int tty, keyboard = sit_at_terminal(&tty);
    char reason[64], left[16] = "";
    CHECK(write(keyboard, "cat out\n", 8) == 8 && !terminal_ask_reason(AMPLE_MS, reason, sizeof reason) && !reason[0]);
    CHECK(read(tty, left, sizeof left - 1) > 0 && strcmp(left, "cat out\n") == 0);
}

TEST(half_a_reason_is_dropped_when_time_runs_out) {
    int tty, keyboard = sit_at_terminal(&tty);
    char reason[64], left[16] = "";
    CHECK(write(keyboard, "because", 7) == 7 && !terminal_ask_reason(50, reason, sizeof reason));
    CHECK(write(keyboard, "ls\n", 3) == 3 && read(tty, left, sizeof left - 1) > 0 && strcmp(left, "ls\n") == 0);
}

TEST(a_background_process_is_not_asked) {
    int tty, keyboard = sit_at_terminal(&tty);
    pid_t child = fork();
    if (child == 0) {
        _exit(setpgid(0, 0) != 0 || choice_after(keyboard, "c\n") != CHOICE_KEEP);
    }
    int status;
    CHECK(waitpid(child, &status, WUNTRACED) == child && status == 0);
}

TEST(printing_to_a_closed_pipe_is_harmless) {
    int ends[2], saved = dup(STDERR_FILENO);
    signal(SIGPIPE, SIG_DFL);
    CHECK(pipe(ends) == 0 && close(ends[0]) == 0 && dup2(ends[1], STDERR_FILENO) >= 0);
    terminal_print((struct bytes){(const uint8_t *)"advice", 6});
    sigset_t pending;
    CHECK(dup2(saved, STDERR_FILENO) >= 0 && sigpending(&pending) == 0 && !sigismember(&pending, SIGPIPE));
}
