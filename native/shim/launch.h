/* Starts a personal host that keeps nothing of the command that started it. */
#pragma once

#include <stdbool.h>

/* The host inherits the listener and the lock. If it cannot run, they close, and every waiting caller is let go. */
bool launch_host(const char *install, const char *socket_path, const char *site_config, int listener, int lock);
