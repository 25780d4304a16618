/* The same cases as Java's InputSizerTest. */
#include "framing/limits.h"
#include "shim/input_size.h"
#include "tests/check.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utime.h>

enum {
    INCOMPLETE = -2
};

static int64_t size_of(struct input_walk *walk, const char *pattern) {
    input_size_measure(walk, pattern);
    return walk->complete ? walk->bytes : INCOMPLETE;
}

TEST(directories_and_patterns_are_summed_through_links_without_hidden_files) {
    CHECK(mkdir("d", 0700) == 0 && mkdir("d/e", 0700) == 0);
    write_file("d/a.fq", "1");
    write_file("d/b.txt", "12");
    write_file("d/e/c.fq", "1234");
    write_file("d/.git", "12345678");
    CHECK(symlink("e/c.fq", "d/link.fq") == 0 && symlink("none", "d/broken") == 0);
    struct input_walk walk = {.entries_left = INPUT_MAX_ENTRIES};
    CHECK(size_of(&walk, "d") == 11 && size_of(&walk, "d/*.fq") == 5 && size_of(&walk, "*/*/c*q") == 4);
    CHECK(size_of(&walk, "d/*.bam") == -1 && size_of(&walk, "none/*") == -1 && size_of(&walk, "d/a.fq/x") == -1);
}

TEST(a_question_mark_counts_only_the_largest_match) {
    CHECK(mkdir("s1", 0700) == 0 && mkdir("s2", 0700) == 0);
    write_file("s1/a", "1");
    write_file("s1/b", "12");
    write_file("s2/a", "1234");
    write_file("s2/b", "12345678");
    struct input_walk walk = {.entries_left = INPUT_MAX_ENTRIES};
    CHECK(size_of(&walk, "s?") == 12 && size_of(&walk, "s?/a") == 4 && size_of(&walk, "*/?") == 10);
    CHECK(size_of(&walk, "t?") == -1);
}

TEST(the_latest_change_is_reported) {
    write_file("a", "1");
    write_file("b", "1");
    CHECK(utime("a", &(struct utimbuf){.modtime = 9}) == 0 && utime("b", &(struct utimbuf){.modtime = 5}) == 0);
    struct input_walk walk = {.entries_left = INPUT_MAX_ENTRIES};
    CHECK(size_of(&walk, "*") == 2 && walk.modified_s == 9);
    CHECK(size_of(&walk, "b") == 1 && walk.modified_s == 5);
}

TEST(a_loop_or_too_many_entries_leave_a_directory_incomplete) {
    CHECK(mkdir("loop", 0700) == 0 && mkdir("many", 0700) == 0 && symlink(".", "loop/again") == 0);
    write_file("loop/a", "1");
    for (int i = 0; i < INPUT_MAX_ENTRIES; i++) {
        char name[32];
        snprintf(name, sizeof name, "many/%d", i);
        write_file(name, "");
    }
    struct input_walk walk = {.entries_left = INPUT_MAX_ENTRIES};
    CHECK(size_of(&walk, "many") == 0);
    walk.entries_left = INPUT_MAX_ENTRIES;
    CHECK(size_of(&walk, "loop") == INCOMPLETE && size_of(&walk, "many") == INCOMPLETE);
    CHECK(size_of(&walk, "loop/a") == 1);
}
