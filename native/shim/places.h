/* Where things are for this user and this copy of sadvise. Each path is PATH_MAX bytes, and false means none. */
#pragma once

#include <stdbool.h>

bool place_user_config(char *path);
/* The folder that holds bin/ and lib/, found from where this library was loaded. */
bool place_install(char *path);
/* A private, local folder for sockets and marks. */
bool place_runtime(char *path, bool create);
/* A path that means the same from any working directory. */
bool place_absolute(char *path, const char *given);
/* The socket of the personal host for this cluster, site config, state folder and install. */
bool place_personal_socket(char *path, const char *runtime, const char *install, const char *site_config);
/* The stem of this user's own marks about a site service. */
bool place_service_marks(char *path, const char *runtime, const char *service_socket);
