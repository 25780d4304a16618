#include "site/site_config.h"

#include <stdio.h>
#include <string.h>

struct cursor {
    const char *at;
    const char *end;
};

static bool take(struct cursor *cursor, const char *word) {
    size_t length = strlen(word);
    if ((size_t)(cursor->end - cursor->at) < length || memcmp(cursor->at, word, length) != 0) {
        return false;
    }
    cursor->at += length;
    return true;
}

static bool next_is(const struct cursor *cursor, const char *any_of) {
    return cursor->at < cursor->end && *cursor->at != '\0' && strchr(any_of, *cursor->at);
}

static void skip_all(struct cursor *cursor, const char *any_of) {
    while (next_is(cursor, any_of)) {
        cursor->at++;
    }
}

static bool at_end_of_value(struct cursor *cursor) {
    skip_all(cursor, " \t\r");
    return cursor->at == cursor->end || next_is(cursor, "#\n");
}

/* Skips a string of any of TOML's four kinds. False if it is unclosed, or cannot be copied whole into text. */
static bool take_string(struct cursor *cursor, char *text, size_t size) {
    static const char *const QUOTES[] = {"\"\"\"", "'''", "\"", "'"};
    const char *quote = NULL;
    for (size_t i = 0; !quote && i < sizeof QUOTES / sizeof *QUOTES; i++) {
        quote = take(cursor, QUOTES[i]) ? QUOTES[i] : NULL;
    }
    if (!quote) {
        return false;
    }
    bool usable = true;
    size_t length = 0;
    while (!take(cursor, quote)) {
        if (cursor->at == cursor->end || (*cursor->at == '\n' && !quote[1])) {
            return false;
        }
        if (quote[0] == '"' && cursor->end - cursor->at > 1 && take(cursor, "\\")) {
            usable = usable && next_is(cursor, "\\\"");
        }
        char letter = *cursor->at++;
        usable = usable && (unsigned char)letter >= ' ' && length + 1 < size;
        if (usable) {
            text[length++] = letter;
        }
    }
    if (usable) {
        text[length] = '\0';
    }
    return usable;
}

/* Goes to the next line that can hold a key, past strings and arrays that span lines. */
static void skip_value(struct cursor *cursor) {
    long depth = 0;
    while (cursor->at < cursor->end) {
        if (next_is(cursor, "\"'")) {
            char unused[1];
            take_string(cursor, unused, sizeof unused);
        } else if (next_is(cursor, "#")) {
            const char *newline = memchr(cursor->at, '\n', (size_t)(cursor->end - cursor->at));
            cursor->at = newline ? newline : cursor->end;
        } else {
            depth += next_is(cursor, "[{") - next_is(cursor, "]}");
            if (*cursor->at++ == '\n' && depth <= 0) {
                return;
            }
        }
    }
}

static bool take_key(struct cursor *cursor, const char *key) {
    struct cursor ahead = *cursor;
    const char *quote = take(&ahead, "\"") ? "\"" : take(&ahead, "'") ? "'" : "";
    if (!take(&ahead, key) || !take(&ahead, quote) || !next_is(&ahead, " \t=:")) {
        return false;
    }
    *cursor = ahead;
    return true;
}

static bool take_equals(struct cursor *cursor) {
    skip_all(cursor, " \t");
    bool found = take(cursor, "=");
    skip_all(cursor, " \t");
    return found;
}

static bool take_text(struct cursor *cursor, char *text, size_t size) {
    return take_equals(cursor) && take_string(cursor, text, size) && at_end_of_value(cursor);
}

static bool take_path(struct cursor *cursor, char *path) {
    return take_text(cursor, path, PATH_MAX) && (path[0] == '/' || path[0] == '\0');
}

static bool take_flag(struct cursor *cursor, bool *flag) {
    if (!take_equals(cursor)) {
        return false;
    }
    *flag = take(cursor, "true");
    return (*flag || take(cursor, "false")) && at_end_of_value(cursor);
}

/* Gives what is wrong with the line, or null. */
static const char *take_setting(struct cursor *cursor, struct site_config *config) {
    if (take_key(cursor, "service_socket") && !take_path(cursor, config->service_socket)) {
        return "service_socket must be an absolute path in quotes";
    }
    if (take_key(cursor, "java_home") && !take_path(cursor, config->java_home)) {
        return "java_home must be an absolute path in quotes";
    }
    if (take_key(cursor, "service_account") &&
        !take_text(cursor, config->service_account, sizeof config->service_account)) {
        return "service_account must be a user's name or number in quotes";
    }
    if (take_key(cursor, "personal_host") && !take_flag(cursor, &config->personal_host)) {
        return "personal_host must be true or false";
    }
    return NULL;
}

bool site_config_parse(const char *text, size_t length, struct site_config *config) {
    config->service_socket[0] = config->service_account[0] = config->java_home[0] = config->problem[0] = '\0';
    config->personal_host = true;
    struct cursor cursor = {text, text + length};
    take(&cursor, "\xEF\xBB\xBF");
    for (;; skip_value(&cursor)) {
        skip_all(&cursor, " \t\r\n");
        if (cursor.at == cursor.end || next_is(&cursor, "[")) {
            return true;
        }
        const char *start = cursor.at;
        const char *problem = take_setting(&cursor, config);
        if (problem) {
            unsigned line = 1;
            for (const char *at = text; at < start; at++) {
                line += *at == '\n';
            }
            snprintf(config->problem, sizeof config->problem, "line %u: %s", line, problem);
            return false;
        }
    }
}
