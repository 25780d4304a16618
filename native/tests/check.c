#include "tests/check.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    TESTS_MAX = 256,
    TEST_LIMIT_S = 30,
    OPEN_DIRECTORIES = 16
};

static struct test {
    const char *name;
    void (*body)(void);
} tests[TESTS_MAX];
static size_t test_count;

void check_register(const char *name, void (*body)(void)) {
    CHECK(test_count < TESTS_MAX);
    tests[test_count++] = (struct test){name, body};
}

void check_fail(const char *file, int line, const char *condition) {
    fprintf(stderr, "%s:%d: not true: %s\n", file, line, condition);
    _exit(EXIT_FAILURE);
}

bool bytes_are(struct bytes bytes, const char *text) {
    return bytes.data && bytes.length == strlen(text) && memcmp(bytes.data, text, bytes.length) == 0;
}

void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    CHECK(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    return remove(path);
}

static bool passes(const struct test *test) {
    char directory[] = "/tmp/sadvise-test-XXXXXX";
    CHECK(mkdtemp(directory));
    pid_t child = fork();
    if (child == 0) {
        alarm(TEST_LIMIT_S);
        CHECK(chdir(directory) == 0);
        test->body();
        exit(EXIT_SUCCESS);
    }
    int status;
    CHECK(child > 0 && waitpid(child, &status, 0) == child);
    nftw(directory, remove_entry, OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS);
    return status == 0;
}

int main(void) {
    size_t failed = 0;
    for (size_t i = 0; i < test_count; i++) {
        if (!passes(&tests[i])) {
            fprintf(stderr, "FAILED: %s\n", tests[i].name);
            failed++;
        }
    }
    printf("%zu passed, %zu failed\n", test_count - failed, failed);
    return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
