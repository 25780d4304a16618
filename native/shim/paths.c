#include "shim/paths.h"

#include "framing/host_socket.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The XDG specification says to ignore a relative path. */
static const char *directory_in(const char *variable) {
    const char *value = getenv(variable);
    return value && value[0] == '/' ? value : NULL;
}

bool path_of_user_config(char *path) {
    const char *config = directory_in("XDG_CONFIG_HOME");
    const char *home = directory_in("HOME");
    return config ? path_format(path, "%s/sadvise/config.toml", config)
                  : home && path_format(path, "%s/.config/sadvise/config.toml", home);
}

/* dladdr would be shorter, but moved to a new symbol version in glibc 2.34. */
static int find_own_library(struct dl_phdr_info *library, size_t size, void *path) {
    (void)size;
    for (int i = 0; i < library->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &library->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD &&
            (uintptr_t)find_own_library - (library->dlpi_addr + segment->p_vaddr) < segment->p_memsz) {
            return realpath(library->dlpi_name, path) ? 1 : -1;
        }
    }
    return 0;
}

bool path_of_install(char *path) {
    if (dl_iterate_phdr(find_own_library, path) != 1) {
        return false;
    }
    /* Drop "/sadvise.so", then "/lib". */
    for (int level = 0; level < 2; level++) {
        char *slash = strrchr(path, '/');
        if (!slash) {
            return false;
        }
        *slash = '\0';
    }
    return true;
}

static bool is_private(const char *directory) {
    struct statx status;
    return path_status(directory, AT_SYMLINK_NOFOLLOW, &status) && S_ISDIR(status.stx_mode) &&
           status.stx_uid == geteuid() && (status.stx_mode & 0777) == 0700;
}

static bool create_private(const char *directory) {
    return (mkdir(directory, 0700) == 0 ? chmod(directory, 0700) == 0 : errno == EEXIST) && is_private(directory);
}

/* After su, XDG_RUNTIME_DIR can still be the first user's. */
static bool is_own(const char *directory) {
    struct statx status;
    return path_status(directory, 0, &status) && status.stx_uid == geteuid();
}

bool path_of_runtime(char *path, bool create) {
    const char *runtime = directory_in("XDG_RUNTIME_DIR");
    if (runtime && path_format(path, "%s/sadvise", runtime) &&
        (is_private(path) || (create && is_own(runtime) && create_private(path)))) {
        return true;
    }
    /* Not TMPDIR, which on clusters is often a shared file system. */
    static const char *const FALLBACKS[] = {"/tmp", "/dev/shm", "/var/tmp"};
    for (size_t i = 0; i < sizeof FALLBACKS / sizeof *FALLBACKS; i++) {
        if (path_format(path, "%s/sadvise-%u", FALLBACKS[i], geteuid()) &&
            (is_private(path) || (create && create_private(path)))) {
            return true;
        }
    }
    return false;
}

bool path_absolute(char *path, const char *given) {
    char here[PATH_MAX];
    return given[0] == '/' ? path_format(path, "%s", given)
                           : getcwd(here, sizeof here) && path_format(path, "%s/%s", here, given);
}

/* FNV-1a, over the closing NUL too. It only has to keep one user's own hosts apart. */
static const uint64_t HASH_START = 0xcbf29ce484222325;

static uint64_t hash(uint64_t state, const char *text) {
    const char *at = text ? text : "";
    do {
        state = (state ^ (unsigned char)*at) * 0x100000001b3;
    } while (*at++);
    return state;
}

bool path_of_personal_socket(char *path, const char *runtime, const char *install, const char *site_config) {
    const char *slurm_conf = getenv("SLURM_CONF");
    const char *state = directory_in("XDG_STATE_HOME");
    uint64_t name = hash(HASH_START, slurm_conf && path_absolute(path, slurm_conf) ? path : NULL);
    name = hash(name, getenv("SLURM_CONF_SERVER"));
    name = hash(name, state ? state : directory_in("HOME"));
    name = hash(hash(hash(name, site_config), install), SADVISE_VERSION);
    /* After an upgrade in place, the old host is left to idle out. */
    struct statx jar;
    if (path_format(path, "%s/lib/sadvise/sadvise.jar", install) && path_status(path, 0, &jar)) {
        name ^= (uint64_t)jar.stx_mtime.tv_sec;
    }
    return path_format(path, "%s/host-%016" PRIx64, runtime, name);
}

bool path_of_service_markers(char *path, const char *runtime, const char *service_socket) {
    return path_format(path, "%s/service-%016" PRIx64, runtime, hash(HASH_START, service_socket));
}
