#include "framing/host_socket.h"
#include "framing/limits.h"
#include "shim/paths.h"
#include "shim/report.h"
#include "tests/check.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

static void date_file(const char *path, time_t seconds_ago) {
    struct timespec when = {.tv_sec = time(NULL) - seconds_ago};
    CHECK(utimensat(AT_FDCWD, path, (struct timespec[]){when, when}, 0) == 0);
}

TEST(a_socket_path_may_be_longer_than_an_address) {
    char directory[PATH_MAX], path[PATH_MAX];
    CHECK(path_format(directory, "%0200d", 0) && mkdir(directory, 0700) == 0 &&
          path_format(path, "%s/socket", directory));
    CHECK(host_socket_listen(path, 0600) >= 0);
    uid_t uid;
    CHECK(host_socket_peer(host_socket_connect(path), &uid) && uid == geteuid());
}

TEST(only_one_holds_the_lock) {
    int lock = host_socket_lock("socket");
    CHECK(lock >= 0 && host_socket_lock("socket") == -1 && errno == EWOULDBLOCK);
    close(lock);
    CHECK(host_socket_lock("socket") >= 0);
}

TEST(a_dead_socket_is_replaced_but_a_file_is_not) {
    close(host_socket_listen("socket", 0600));
    CHECK(host_socket_connect("socket") == -1 && errno == ECONNREFUSED);
    CHECK(host_socket_listen("socket", 0600) >= 0 && host_socket_connect("socket") >= 0);
    write_file("precious", "text");
    CHECK(host_socket_listen("precious", 0600) == -1 && errno == EADDRINUSE);
}

TEST(a_marker_lasts_a_minute_and_survives_no_clock_jump) {
    CHECK(!marker_is_recent("host", MARKER_SLOW, NULL));
    marker_set("host", MARKER_SLOW);
    date_file("host.slow", BACK_OFF_S - 10);
    CHECK(marker_is_recent("host", MARKER_SLOW, NULL));
    write_file("restarted", "");
    CHECK(!marker_is_recent("host", MARKER_SLOW, "restarted"));
    date_file("host.slow", BACK_OFF_S + 1);
    CHECK(!marker_is_recent("host", MARKER_SLOW, NULL));
    date_file("host.slow", -3600);
    CHECK(!marker_is_recent("host", MARKER_SLOW, NULL));
    marker_set("host", MARKER_SLOW);
    CHECK(marker_is_recent("host", MARKER_SLOW, NULL));
}

TEST(a_runtime_directory_that_others_can_enter_is_not_used) {
    char here[PATH_MAX], own[PATH_MAX], chosen[PATH_MAX];
    CHECK(getcwd(here, sizeof here) && setenv("XDG_RUNTIME_DIR", here, true) == 0 &&
          path_format(own, "%s/sadvise", here));
    CHECK(path_of_runtime(chosen, true) && strcmp(chosen, own) == 0);
    CHECK(chmod("sadvise", 0777) == 0);
    CHECK(!path_of_runtime(chosen, false) || strcmp(chosen, own) != 0);
    CHECK(rmdir("sadvise") == 0 && mkdir("elsewhere", 0700) == 0 && symlink("elsewhere", "sadvise") == 0);
    CHECK(!path_of_runtime(chosen, false) || strcmp(chosen, own) != 0);
}

static bool names_another_host(char *last, const char *install, const char *site_config) {
    char path[PATH_MAX];
    CHECK(path_of_personal_socket(path, "/run", install, site_config));
    bool differs = strcmp(path, last) != 0;
    return path_format(last, "%s", path) && differs;
}

TEST(each_cluster_config_state_and_install_has_its_own_host) {
    char last[PATH_MAX] = "";
    CHECK(names_another_host(last, "/a", "/site") && !names_another_host(last, "/a", "/site"));
    CHECK(names_another_host(last, "/b", "/site") && names_another_host(last, "/b", "/other"));
    CHECK(setenv("XDG_STATE_HOME", "/state", true) == 0 && names_another_host(last, "/b", "/other"));
    CHECK(setenv("SLURM_CONF", "slurm.conf", true) == 0 && names_another_host(last, "/b", "/other"));
    CHECK(chdir("/") == 0 && names_another_host(last, "/b", "/other"));
}

TEST(syslog_gets_one_line_and_is_never_waited_for) {
    int log = socket(AF_UNIX, SOCK_DGRAM, 0);
    struct sockaddr_un address = {AF_UNIX, "log"};
    CHECK(bind(log, (struct sockaddr *)&address, sizeof address) == 0);
    for (int more_than_it_queues = 0; more_than_it_queues < 2000; more_than_it_queues++) {
        report_syslog("log", "the host\nis down");
    }
    char line[256] = "";
    CHECK(recv(log, line, sizeof line - 1, 0) > 0);
    CHECK(strncmp(line, "<12>sadvise[", 12) == 0 && strstr(line, "went in unadvised: the host?is down"));
}
