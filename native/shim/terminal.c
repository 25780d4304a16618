#include "shim/terminal.h"

#include "framing/channel.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <strings.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

static bool in_foreground(int fd) {
    return tcgetpgrp(fd) == getpgrp();
}

struct terminal terminal_describe(void) {
    struct winsize size;
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0) {
        return (struct terminal){0};
    }
    return (struct terminal){.on_stderr = true, .can_ask = in_foreground(STDERR_FILENO), .columns = size.ws_col};
}

/* A closed pipe must not kill the command, nor "stty tostop" suspend it. */
static void write_all(int fd, struct bytes text) {
    sigset_t quiet, before;
    sigemptyset(&quiet);
    sigaddset(&quiet, SIGPIPE);
    sigaddset(&quiet, SIGTTOU);
    sigprocmask(SIG_BLOCK, &quiet, &before);
    while (text.length > 0) {
        ssize_t count = write(fd, text.data, text.length);
        if (count > 0) {
            text = (struct bytes){text.data + count, text.length - (size_t)count};
        } else if (count == 0 || errno != EINTR) {
            sigdelset(&quiet, SIGTTOU);
            sigtimedwait(&quiet, NULL, &(struct timespec){0});
            break;
        }
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
}

static void say(int fd, const char *text) {
    write_all(fd, (struct bytes){(const uint8_t *)text, strlen(text)});
}

void terminal_print(struct bytes text) {
    if (text.length > 0) {
        write_all(STDERR_FILENO, text);
        if (text.data[text.length - 1] != '\n') {
            say(STDERR_FILENO, "\n");
        }
    }
}

static enum choice choice_in(char *line) {
    static const struct {
        const char *word;
        enum choice choice;
    } WORDS[] = {
        {"a", CHOICE_APPLY}, {"apply", CHOICE_APPLY}, {"y", CHOICE_APPLY},       {"yes", CHOICE_APPLY},
        {"k", CHOICE_KEEP},  {"keep", CHOICE_KEEP},   {"n", CHOICE_KEEP},        {"no", CHOICE_KEEP},
        {"", CHOICE_KEEP},   {"c", CHOICE_CANCEL},    {"cancel", CHOICE_CANCEL},
    };
    line += strspn(line, " \t");
    size_t length = strlen(line);
    while (length > 0 && strchr(" \t\r\n", line[length - 1])) {
        line[--length] = '\0';
    }
    for (size_t i = 0; i < sizeof WORDS / sizeof *WORDS; i++) {
        if (strcasecmp(line, WORDS[i].word) == 0) {
            return WORDS[i].choice;
        }
    }
    return CHOICE_NONE;
}

static enum choice prompt(int tty, int64_t deadline_ms) {
    for (;;) {
        bool typed_ahead = channel_await(tty, POLLIN, 0);
        say(tty, "sadvise: [a]pply, [k]eep your request, or [c]ancel? [k] ");
        char line[256];
        ssize_t length = channel_await(tty, POLLIN, deadline_ms) ? read(tty, line, sizeof line - 1) : 0;
        if (length <= 0) {
            say(tty, "\nsadvise: no answer; your request is unchanged\n");
            return CHOICE_KEEP;
        }
        line[length] = '\0';
        enum choice choice = choice_in(line);
        if (choice != CHOICE_NONE) {
            return choice;
        }
        /* These may be pasted commands, and asking again would swallow them all. */
        if (typed_ahead || now_ms() >= deadline_ms) {
            say(tty, "\nsadvise: not an answer; your request is unchanged\n");
            return CHOICE_KEEP;
        }
    }
}

/* The controlling terminal, if this command may read it; otherwise -1. */
static int open_for_prompt(sigset_t *before) {
    int tty = open("/dev/tty", O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    if (tty < 0) {
        return -1;
    }
    if (!in_foreground(tty)) {
        close(tty);
        return -1;
    }
    /* srun has blocked SIGINT by now. With SIGTTIN blocked, a read after Ctrl-Z and bg fails and does not stop. */
    sigprocmask(SIG_SETMASK, NULL, before);
    sigset_t during = *before;
    sigdelset(&during, SIGINT);
    sigaddset(&during, SIGTTIN);
    sigprocmask(SIG_SETMASK, &during, NULL);
    return tty;
}

static void close_after_prompt(int tty, const sigset_t *before) {
    sigprocmask(SIG_SETMASK, before, NULL);
    close(tty);
}

enum choice terminal_ask(int wait_ms) {
    sigset_t before;
    int tty = open_for_prompt(&before);
    if (tty < 0) {
        return CHOICE_KEEP;
    }
    enum choice choice = prompt(tty, now_ms() + wait_ms);
    if (choice != CHOICE_KEEP) {
        say(tty, choice == CHOICE_APPLY ? "sadvise: applied\n" : "sadvise: cancelled; nothing was submitted\n");
    }
    close_after_prompt(tty, &before);
    return choice;
}

bool terminal_ask_reason(int wait_ms, char *reason, size_t size) {
    sigset_t before;
    int tty = open_for_prompt(&before);
    if (tty < 0) {
        return false;
    }
    ssize_t length = 0;
    /* A pasted command must not be taken for a reason, which is stored. */
    if (!channel_await(tty, POLLIN, 0)) {
        say(tty, "sadvise: or type the reason now (Enter gives up): ");
        length = channel_await(tty, POLLIN, now_ms() + wait_ms) ? read(tty, reason, size - 1) : 0;
        if (length <= 0) {
            /* Half a sentence must not reach the shell. */
            if (in_foreground(tty)) {
                tcflush(tty, TCIFLUSH);
            }
            say(tty, "\nsadvise: no answer; nothing was submitted\n");
        }
    }
    close_after_prompt(tty, &before);
    reason[length > 0 ? length : 0] = '\0';
    reason[strcspn(reason, "\r\n")] = '\0';
    return reason[strspn(reason, " \t")] != '\0';
}
