/* Sizes a job's input: a file, a directory or a pattern. Java's InputSizer does the same for the command line. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

/* One walk serves all of a submission's inputs, which share its entries. */
struct input_walk {
    int entries_left;
    /* Of the latest input. The bytes are -1 if nothing was found, and only a lower bound unless complete. */
    int64_t bytes;
    int64_t modified_s;
    bool complete;
    char path[PATH_MAX];
};

/*
 * Makes only plain system calls, so the file reader may call it. A "*" in the path matches any part of one name. So
 * does a "?", but only the largest match counts.
 */
void input_size_measure(struct input_walk *walk, const char *pattern);
