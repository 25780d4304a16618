#include "host/java_home.h"

#include "framing/host_socket.h"
#include "framing/limits.h"
#include "host/log.h"

#include <dlfcn.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The feature release in a Java home's "release" file, or 0. A process gets only one try at starting a JVM. */
static long release_of(const char *home) {
    static const char KEY[] = "JAVA_VERSION=\"";
    char path[PATH_MAX], line[256];
    FILE *file = path_format(path, "%s/release", home) ? fopen(path, "re") : NULL;
    long release = 0;
    if (file) {
        while (release == 0 && fgets(line, sizeof line, file)) {
            release = strncmp(line, KEY, strlen(KEY)) == 0 ? strtol(line + strlen(KEY), NULL, 10) : 0;
        }
        fclose(file);
    }
    return release;
}

static void *load_from(const char *home) {
    char path[PATH_MAX];
    if (release_of(home) < JAVA_OLDEST || !path_format(path, "%s/lib/server/libjvm.so", home)) {
        return NULL;
    }
    void *library = dlopen(path, RTLD_LAZY | RTLD_GLOBAL);
    if (!library) {
        log_line("cannot load Java: %s", dlerror());
    }
    return library;
}

static void *load_system_default(void) {
    char home[PATH_MAX];
    char *program = realpath("/usr/bin/java", home) ? strstr(home, "/bin/java") : NULL;
    if (!program) {
        return NULL;
    }
    *program = '\0';
    return load_from(home);
}

static void *load_any_installed(void) {
    void *library = NULL;
    glob_t homes;
    if (glob("/usr/lib*/jvm/*", 0, NULL, &homes) == 0) {
        for (size_t i = 0; !library && i < homes.gl_pathc; i++) {
            library = load_from(homes.gl_pathv[i]);
        }
        globfree(&homes);
    }
    return library;
}

void *java_home_load(const char *configured) {
    void *library = load_from(configured[0] ? configured : BUILD_JAVA_HOME);
    if (!library && configured[0]) {
        log_line("no Java %d or newer in %s; correct java_home in the site config", JAVA_OLDEST, configured);
        return NULL;
    }
    library = library ? library : load_system_default();
    library = library ? library : load_any_installed();
    if (!library) {
        log_line("no Java %d or newer was found; install one, or set java_home in the site config", JAVA_OLDEST);
    }
    return library;
}
