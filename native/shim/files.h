/* Reads and sizes files with the user's rights, in a way that can be abandoned when a file system hangs. */
#pragma once

#include "framing/frame.h"

struct file {
    /* What is asked. */
    const char *path;
    bool size_only;

    /* What was found. With no text and no problem, the file does not exist. */
    struct bytes text;
    const char *problem;
    /* For size_only: -1 if no file was found, and only a lower bound if there is a problem. */
    int64_t size_bytes;
    /* For size_only: the last change to any file found, in epoch seconds. */
    int64_t modified_s;
};

/* The memory behind the texts of one call to files_fetch. */
struct file_buffer;

/* Fills in the files, in order. Those not reached by the deadline get a problem. */
struct file_buffer *files_fetch(struct file *files, size_t count, int64_t deadline_ms);
void files_release(struct file_buffer *store);
