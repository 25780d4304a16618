/* Runs the host: starts the JVM and the server, waits for a reason to stop, and shuts both down. */
#pragma once

#include "host/jvm.h"
#include "host/server.h"

/* Serves until a signal, the loss of the socket, or idle_s without an answer (0 for never). Gives the exit status. */
int lifecycle_run(const struct server_options *server, const struct jvm_options *jvm, long idle_s);
