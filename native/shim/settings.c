#include "shim/settings.h"

#include <string.h>

/* Slurm keeps CPUs per task in 16 bits, and gives the top values other meanings. */
enum {
    CPUS_MAX = 32767,
    NUMBER_MAX_DIGITS = 9,
    TIME_PART_MAX_DIGITS = 4,
    MINUTES_MAX_DIGITS = 7
};

/* Takes one to max_digits digits. Gives their value, or -1. */
static long take_number(const char **text, size_t max_digits) {
    size_t digits = strspn(*text, "0123456789");
    if (digits == 0 || digits > max_digits) {
        return -1;
    }
    long value = 0;
    for (; digits > 0; digits--) {
        value = value * 10 + (*(*text)++ - '0');
    }
    return value;
}

static bool take(const char **text, char letter) {
    bool found = **text == letter;
    *text += found;
    return found;
}

/* Zero is left out here and below: to Slurm it means all of a node's memory, or no time limit. */
static bool is_memory(const char *text) {
    return take_number(&text, NUMBER_MAX_DIGITS) > 0 && (!text[0] || (strchr("MGT", text[0]) && !text[1]));
}

static bool is_cpus(const char *text) {
    long cpus = take_number(&text, NUMBER_MAX_DIGITS);
    return cpus > 0 && cpus <= CPUS_MAX && !*text;
}

/* [days-]number[:number[:number]] */
static bool is_time(const char *text) {
    size_t max_digits = strpbrk(text, "-:") ? TIME_PART_MAX_DIGITS : MINUTES_MAX_DIGITS;
    long sum = 0;
    if (strchr(text, '-') && ((sum = take_number(&text, max_digits)) < 0 || !take(&text, '-'))) {
        return false;
    }
    int parts = 0;
    do {
        long part = take_number(&text, max_digits);
        if (part < 0 || ++parts > 3) {
            return false;
        }
        sum += part;
    } while (take(&text, ':'));
    return sum > 0 && !*text;
}

/* first[-last[:step]],...[%throttle] */
static bool is_array(const char *text) {
    do {
        long first = take_number(&text, NUMBER_MAX_DIGITS);
        if (first < 0 || (take(&text, '-') && (take_number(&text, NUMBER_MAX_DIGITS) < first ||
                                               (take(&text, ':') && take_number(&text, NUMBER_MAX_DIGITS) < 1)))) {
            return false;
        }
    } while (take(&text, ','));
    return (!take(&text, '%') || take_number(&text, NUMBER_MAX_DIGITS) > 0) && !*text;
}

static const struct {
    const char *name;
    bool (*accepts)(const char *value);
} ALLOWED[] = {
    {"mem", is_memory},    {"mem-per-cpu", is_memory}, {"mem-per-gpu", is_memory}, {"time", is_time},
    {"time-min", is_time}, {"cpus-per-task", is_cpus}, {"array", is_array},
};

static bool is_allowed(const struct setting *setting) {
    for (size_t i = 0; i < sizeof ALLOWED / sizeof *ALLOWED; i++) {
        if (strcmp(setting->name, ALLOWED[i].name) == 0) {
            return ALLOWED[i].accepts(setting->value);
        }
    }
    return false;
}

const struct setting *settings_first_forbidden(const struct setting *settings, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!is_allowed(&settings[i])) {
            return &settings[i];
        }
    }
    return NULL;
}

bool setting_is_memory(const char *name) {
    return strncmp(name, "mem", strlen("mem")) == 0;
}
