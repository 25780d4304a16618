#include "shim/report.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <syslog.h>
#include <unistd.h>

void report_trace(const char *message) {
    const char *path = secure_getenv("SADVISE_TRACE");
    int fd = path ? open(path, O_WRONLY | O_APPEND | O_CREAT | O_NOCTTY | O_NONBLOCK | O_CLOEXEC, 0600) : -1;
    if (fd >= 0) {
        dprintf(fd, "sadvise: %s\n", message);
        close(fd);
    }
}

/* Not syslog(3), which can block, and whose name and descriptor belong to the command. */
void report_syslog(const char *log_socket, const char *message) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", log_socket);
    char line[1024];
    size_t length = 0;
    snprintf(line, sizeof line, "<%d>sadvise[%d]: a job of uid %u went in unadvised: %s", LOG_USER | LOG_WARNING,
             getpid(), getuid(), message);
    for (; line[length]; length++) {
        line[length] = (unsigned char)line[length] < ' ' ? '?' : line[length];
    }
    int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd >= 0) {
        sendto(fd, line, length, MSG_NOSIGNAL, (struct sockaddr *)&address, sizeof address);
        close(fd);
    }
}
