/* The paths for this user and this copy of sadvise. Each path is PATH_MAX bytes, and false means none. */
#pragma once

#include <stdbool.h>

bool path_of_user_config(char *path);
/* The directory that holds bin/ and lib/, found from where this library was loaded. */
bool path_of_install(char *path);
/* A private, local directory for sockets and marker files. */
bool path_of_runtime(char *path, bool create);
/* A path that means the same from any working directory. */
bool path_absolute(char *path, const char *given);
/* The socket of the personal host for this cluster, site config, state directory and install. */
bool path_of_personal_socket(char *path, const char *runtime, const char *install, const char *site_config);
/* The path prefix of this user's own marker files about a site service. */
bool path_of_service_markers(char *path, const char *runtime, const char *service_socket);
