/* The host's life, from a bound socket to a closed advisor. */
#pragma once

#include "host/advisor.h"
#include "host/server.h"

/* Serves until a signal, the loss of the socket, or idle_s without an answer (0 for never). Gives the exit status. */
int life_run(const struct server_options *server, const struct advisor_options *advisor, long idle_s);
