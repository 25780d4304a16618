#include "shim/descriptors.h"

#include <sys/syscall.h>
#include <unistd.h>

/* Linux before 5.9 has no close_range. Shells and workflow tools hand down low numbers. */
enum {
    HIGHEST_WITHOUT_CLOSE_RANGE = 1023
};

void descriptors_close(int first, int last) {
#ifdef SYS_close_range
    if (first <= last && syscall(SYS_close_range, first, last, 0) == 0) {
        return;
    }
#endif
    for (int fd = first; fd <= last && fd <= HIGHEST_WITHOUT_CLOSE_RANGE; fd++) {
        syscall(SYS_close, fd);
    }
}
