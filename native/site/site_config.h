/* The four top-level keys of the site's TOML that are needed before Java runs. Java reads and checks the rest. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

#define SITE_CONFIG_DEFAULT "/etc/sadvise/site.toml"

/* A key that is not set is empty. */
struct site_config {
    char service_socket[PATH_MAX];
    char service_account[256];
    char java_home[PATH_MAX];
    bool personal_host;
    /* The line and the cause, if one of these keys cannot be read. */
    char problem[128];
};

/* False if the file names one of the keys with a value that cannot be used. Other faults are left for Java. */
bool site_config_parse(const char *text, size_t length, struct site_config *config);
