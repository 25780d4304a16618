/* sadvised: reads its arguments and the site config, and takes its socket. */
#include "framing/channel.h"
#include "framing/host_socket.h"
#include "framing/limits.h"
#include "host/lifecycle.h"
#include "host/log.h"
#include "site/site_config.h"

#include <errno.h>
#include <fcntl.h>
#include <getopt.h>
#include <malloc.h>
#include <poll.h>
#include <slurm/slurm_version.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    EXIT_USAGE = 2
};

static const char USAGE[] = "Usage: sadvised --service [--config FILE]\n"
                            "\n"
                            "Answers the sadvise plugin in sbatch, salloc and srun.\n"
                            "\n"
                            "  --service      serve every user of this login node, in the foreground, at the\n"
                            "                 site config's service_socket; SIGTERM stops it cleanly\n"
                            "  --config FILE  the site config (default: " SITE_CONFIG_DEFAULT ")\n"
                            "  --help         show this text\n"
                            "  --version      show the version, and the Slurm series it was built for\n"
                            "\n"
                            "Where a site runs no service, the plugin starts \"sadvised --personal\" for each\n"
                            "user by itself. That host exits after five idle minutes.\n";

static bool read_site_config(const char *path, bool required, struct site_config *site) {
    FILE *file = fopen(path, "re");
    if (!file && !required && (errno == ENOENT || errno == ENOTDIR)) {
        return site_config_parse("", 0, site);
    }
    char *text = file ? malloc(FILE_MAX_BYTES + 1) : NULL;
    size_t length = text ? fread(text, 1, FILE_MAX_BYTES + 1, file) : 0;
    bool ok = false;
    if (!text || ferror(file)) {
        log_line("cannot read %s: %s", path, strerror(errno));
    } else if (length > FILE_MAX_BYTES) {
        log_line("cannot read %s: larger than 1 MiB", path);
    } else if (!(ok = site_config_parse(text, length, site))) {
        log_line("%s, %s", path, site->problem);
    }
    free(text);
    if (file) {
        fclose(file);
    }
    return ok;
}

static void create_socket_directory(const char *socket_path) {
    char directory[PATH_MAX];
    const char *name = strrchr(socket_path, '/');
    if (name && path_format(directory, "%.*s", (int)(name - socket_path), socket_path) && mkdir(directory, 0755) == 0) {
        chmod(directory, 0755);
    }
}

/* A service that was killed while starting a command leaves its lock with that child for a moment. */
static bool await_lock(const char *socket_path) {
    int64_t deadline_ms = now_ms() + LOCK_WAIT_MS;
    while (host_socket_lock(socket_path) < 0) {
        if (errno != EWOULDBLOCK || now_ms() >= deadline_ms) {
            return false;
        }
        poll(NULL, 0, CONNECT_RETRY_MS);
    }
    return true;
}

/* Gives the listener, or -1. The lock stays open until exit. */
static int listen_as_service(const char *config, const char *socket_path) {
    if (!socket_path[0]) {
        log_line(
            "%s names no socket; add a line such as service_socket = \"/run/sadvise/socket\" above its first table",
            config);
        return -1;
    }
    create_socket_directory(socket_path);
    int listener = await_lock(socket_path) ? host_socket_listen(socket_path, 0666) : -1;
    if (listener < 0) {
        log_line("cannot listen at %s: %s", socket_path,
                 errno == EWOULDBLOCK ? "another sadvised is serving there" : strerror(errno));
    }
    return listener;
}

static bool inherit_descriptors(void) {
    struct stat listener;
    return fstat(INHERITED_LISTENER_FD, &listener) == 0 && S_ISSOCK(listener.st_mode) &&
           fcntl(INHERITED_LISTENER_FD, F_SETFD, FD_CLOEXEC) == 0 && fcntl(INHERITED_LOCK_FD, F_SETFD, FD_CLOEXEC) == 0;
}

static void prepare_for_java(void) {
    static const char *const IGNORED[] = {"JAVA_HOME", "JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS",
                                          "CLASSPATH"};
    for (size_t i = 0; i < sizeof IGNORED / sizeof *IGNORED; i++) {
        unsetenv(IGNORED[i]);
    }
    /* In the C locale, Java cannot open a path that is not ASCII. */
    setenv("LC_ALL", "C.UTF-8", true);
    /* glibc would reserve 64 MiB for each of up to eight arenas a core. */
    mallopt(M_ARENA_MAX, 2);
}

static long idle_limit_s(void) {
    const char *given = getenv("SADVISE_IDLE_SECONDS");
    long seconds = given ? strtol(given, NULL, 10) : 0;
    return seconds > 0 ? seconds : HOST_IDLE_S;
}

/* With no personal socket, runs as the site's service. */
static int run(const char *personal_socket, const char *config) {
    static struct site_config site;
    static char absolute_config[PATH_MAX];
    bool service = !personal_socket;
    if (!service && !inherit_descriptors()) {
        log_line("--personal is for the plugin, which starts it when needed; see sadvised --help");
        return EXIT_USAGE;
    }
    if (!service) {
        log_to_state_directory();
    }
    if (!read_site_config(config, service, &site)) {
        return EXIT_USAGE;
    }
    /* Not realpath: an admin may switch configs by moving a link. */
    char here[PATH_MAX];
    if (config[0] != '/' && getcwd(here, sizeof here) && path_format(absolute_config, "%s/%s", here, config)) {
        config = absolute_config;
    }
    int listener = service ? listen_as_service(config, site.service_socket) : INHERITED_LISTENER_FD;
    if (listener < 0) {
        return EXIT_FAILURE;
    }
    prepare_for_java();
    static struct jvm_options jvm;
    jvm = (struct jvm_options){service, config, site.java_home};
    struct server_options server = {listener, service ? site.service_socket : personal_socket, service};
    /* Not exit, which would run the JVM's destructors under its own live threads. */
    _exit(lifecycle_run(&server, &jvm, service ? 0 : idle_limit_s()));
}

int main(int count, char **arguments) {
    static const struct option OPTIONS[] = {
        {"service", no_argument, NULL, 's'},      {"personal", required_argument, NULL, 'p'},
        {"config", required_argument, NULL, 'c'}, {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, 'V'},      {0},
    };
    bool service = false;
    const char *personal_socket = NULL;
    const char *config = SITE_CONFIG_DEFAULT;
    for (int option; (option = getopt_long(count, arguments, "hV", OPTIONS, NULL)) != -1;) {
        switch (option) {
        case 's':
            service = true;
            break;
        case 'p':
            personal_socket = optarg;
            break;
        case 'c':
            config = optarg;
            break;
        case 'h':
            fputs(USAGE, stdout);
            return EXIT_SUCCESS;
        case 'V':
            printf("sadvised %s (protocol %d, built for Slurm %d.%02d)\n", SADVISE_VERSION, WIRE_VERSION,
                   SLURM_VERSION_MAJOR(SLURM_VERSION_NUMBER), SLURM_VERSION_MINOR(SLURM_VERSION_NUMBER));
            return EXIT_SUCCESS;
        default:
            fputs("Try 'sadvised --help'.\n", stderr);
            return EXIT_USAGE;
        }
    }
    if (optind < count || service == (personal_socket != NULL)) {
        fputs(USAGE, stderr);
        return EXIT_USAGE;
    }
    return run(personal_socket, config);
}
