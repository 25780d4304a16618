/* The host's log is its stderr, which Java shares. */
#pragma once

__attribute__((format(printf, 1, 2))) void log_line(const char *format, ...);
/* Sends stdout and stderr to a file in the state directory. If that cannot be opened, they stay as they are. */
void log_to_state_directory(void);
/* Once that file has passed its limit, sets it aside in place of the one before. */
void log_rotate(void);
