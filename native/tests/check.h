/* The C tests' harness. Each test runs in a process and an empty working directory of its own. */
#pragma once

#include "framing/frame.h"

#define TEST(name)                                                                                                     \
    static void name(void);                                                                                            \
    __attribute__((constructor)) static void register_##name(void) {                                                   \
        check_register(#name, name);                                                                                   \
    }                                                                                                                  \
    static void name(void)

#define CHECK(condition) ((condition) ? (void)0 : check_fail(__FILE__, __LINE__, #condition))

void check_register(const char *name, void (*body)(void));
_Noreturn void check_fail(const char *file, int line, const char *condition);

bool bytes_are(struct bytes bytes, const char *text);
void write_file(const char *path, const char *text);
