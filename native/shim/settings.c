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

/* minutes[:seconds], hours:minutes:seconds, or days-hours[:minutes[:seconds]] */
int64_t setting_minutes(const char *text) {
    size_t max_digits = strpbrk(text, "-:") ? TIME_PART_MAX_DIGITS : MINUTES_MAX_DIGITS;
    bool has_days = strchr(text, '-');
    int64_t days = has_days ? take_number(&text, max_digits) : 0;
    if (days < 0 || (has_days && !take(&text, '-'))) {
        return -1;
    }
    int64_t parts[3] = {0};
    size_t count = 0;
    do {
        if (count == 3 || (parts[count++] = take_number(&text, max_digits)) < 0) {
            return -1;
        }
    } while (take(&text, ':'));
    int64_t seconds =
        has_days || count == 3 ? ((days * 24 + parts[0]) * 60 + parts[1]) * 60 + parts[2] : parts[0] * 60 + parts[1];
    return *text ? -1 : (seconds + 59) / 60;
}

static bool is_time(const char *text) {
    return setting_minutes(text) > 0;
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

bool setting_is_allowed(const struct setting *setting) {
    for (size_t i = 0; i < sizeof ALLOWED / sizeof *ALLOWED; i++) {
        if (strcmp(setting->name, ALLOWED[i].name) == 0) {
            return ALLOWED[i].accepts(setting->value);
        }
    }
    return false;
}

bool setting_is_memory(const char *name) {
    return strncmp(name, "mem", strlen("mem")) == 0;
}
