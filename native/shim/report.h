/* Says why a submission went unadvised, anywhere but on the command's own streams. */
#pragma once

/* Appends a line to the file that SADVISE_TRACE names, if it is set. */
void report_trace(const char *message);
/* Sends a warning to the syslog socket at a path. It is lost, not waited for, if syslog is stuck. */
void report_syslog(const char *log_socket, const char *message);
