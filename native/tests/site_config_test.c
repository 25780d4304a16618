#include "site/site_config.h"
#include "tests/check.h"

#include <stdlib.h>
#include <string.h>

static struct site_config site;

/* From a copy with no NUL after it, so that the sanitizer sees any read past the end. */
static bool parses(const char *text) {
    size_t length = strlen(text);
    char *copy = malloc(length + !length);
    CHECK(copy);
    memcpy(copy, text, length);
    bool parsed = site_config_parse(copy, length, &site);
    free(copy);
    return parsed;
}

TEST(an_empty_config_allows_personal_hosts) {
    CHECK(parses("") && site.personal_host && !site.service_socket[0] && !site.java_home[0]);
}

TEST(a_config_saved_on_windows_is_read) {
    CHECK(parses("\xEF\xBB\xBFservice_socket = \"/run/a#b\" # why\r\n\r\n\tservice_account='svc'\r\n"
                 "\"personal_host\" = false\r\njava_home = \"/opt/\\\"j\\\\\""));
    CHECK(strcmp(site.service_socket, "/run/a#b") == 0 && strcmp(site.service_account, "svc") == 0);
    CHECK(!site.personal_host && strcmp(site.java_home, "/opt/\"j\\") == 0);
}

TEST(keys_in_comments_strings_and_tables_do_not_count) {
    CHECK(parses("# service_socket = '/a' isn't set\nnote = \"\"\"\nservice_socket = '/b'\n[x]\n\"\"\"\n"
                 "service_socket_old = '/c'\nlists = [\n  ['a]'], # ]\n  ['b'],\n]\njava_home = '/java'\n"
                 "[[limit]]\nservice_socket = '/d'\n"));
    CHECK(!site.service_socket[0] && strcmp(site.java_home, "/java") == 0);
}

TEST(other_faults_are_left_for_java) {
    CHECK(parses("what is this\nname = \"unclosed\nservice_socket = '/a'\n") && strcmp(site.service_socket, "/a") == 0);
}

TEST(a_bad_value_is_named_with_its_line) {
    CHECK(!parses("\n# two\nservice_socket = /run/a\n"));
    CHECK(strcmp(site.problem, "line 3: service_socket must be an absolute path in quotes") == 0);
    CHECK(!parses("personal_host = \"no\"") && strstr(site.problem, "true or false"));
    CHECK(!parses("service_socket = 'relative'") && !parses("java_home = \"/unclosed") && !parses("java_home: '/a'"));
}

TEST(a_value_too_long_is_a_fault_and_is_not_cut) {
    char text[2 * PATH_MAX] = "service_socket = '/";
    memset(text + strlen(text), 'a', PATH_MAX);
    text[strlen(text)] = '\'';
    CHECK(!parses(text));
}
