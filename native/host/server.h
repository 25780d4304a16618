/* Accepts callers and carries their frames to the advisor and back, on one thread for each open connection. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct server_options {
    int listener;
    const char *socket_path;
    /* Whether users other than the host's own are served. */
    bool service;
};

/* Returns at once. Callers who come before the advisor has started wait for it. */
bool server_start(const struct server_options *options);
/* Has shims that gave up on this host try it again, so that a start that was merely slow costs no minute of advice. */
void server_end_back_off(void);
/* Tells shims to expect a running host's deadline from now on. The first verdict does so too. */
void server_declare_warm(void);
/* When the advisor last answered, or else when the server started. */
int64_t server_last_answer_ms(void);
/* Rejects new callers, and waits a little for those who have already connected. */
void server_drain(void);
