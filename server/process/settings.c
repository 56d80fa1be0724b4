#include "process/settings.h"

#include "base/text.h"
#include "formats/asset.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

// A reader's error says what it expected.
static bool read_text(const char *text, void *field, ob_error *error)
{
    *(const char **)field = text;
    return text[0] != '\0' || ob_fail(error, OB_INVALID_VALUE, "a value");
}

static bool read_switch(const char *text, void *field, ob_error *error)
{
    static const char *const words[] = {"0", "1", "false", "true", "no", "yes", "off", "on"};

    for (size_t i = 0; i < OB_COUNT_OF(words); i++) {
        if (strcasecmp(text, words[i]) == 0) {
            *(bool *)field = i % 2 == 1;
            return true;
        }
    }
    return ob_fail(error, OB_INVALID_VALUE, "1 or 0");
}

static bool read_number(const char *text, double low, double high, double *value)
{
    char *end;

    *value = strtod(text, &end);
    return end != text && *end == '\0' && *value >= low && *value <= high;
}

static bool read_count(const char *text, unsigned limit, unsigned *field, ob_error *error)
{
    double count;

    if (!read_number(text, 1, limit, &count) || count != floor(count)) {
        return ob_fail(error, OB_INVALID_VALUE, "a whole number from 1 to %u", limit);
    }
    *field = (unsigned)count;
    return true;
}

static bool read_threads(const char *text, void *field, ob_error *error)
{
    return read_count(text, 256, field, error);
}

static bool read_mebibytes(const char *text, void *field, ob_error *error)
{
    return read_count(text, 1 << 20, field, error);
}

static bool read_seconds(const char *text, void *field, ob_error *error)
{
    return read_number(text, 0, 1e7, field) ||
           ob_fail(error, OB_INVALID_VALUE, "a number of seconds");
}

static bool read_simd(const char *text, void *field, ob_error *error)
{
    for (ob_simd simd = 0; simd < OB_SIMD_COUNT; simd++) {
        if (strcmp(text, ob_simd_name(simd)) == 0) {
            *(ob_simd *)field = simd;
            return ob_simd_supported(simd) ||
                   ob_fail(error, OB_INVALID_VALUE,
                           "a set that this processor has (its best is %s)",
                           ob_simd_name(ob_simd_best()));
        }
    }
    return ob_fail(error, OB_INVALID_VALUE, "baseline, avx2 or avx512");
}

typedef struct option {
    const char *flag; // NULL for a secret, which would show in the list of processes
    const char *variable;
    const char *value; // its placeholder; NULL for a switch
    bool (*read)(const char *text, void *field, ob_error *error);
    size_t offset;
    const char *help;
} option;

#define FIELD(name) offsetof(settings, name)

static const option options[] = {
    {"--listen", "OBAKE_LISTEN", "HOST:PORT", read_text, FIELD(listen),
     "Where to listen. Default: 127.0.0.1:7667"},
    {"--data", "OBAKE_DATA", "DIR", read_text, FIELD(data),
     "The data folder, made if it is missing. Default: obake-data"},
    {"--threads", "OBAKE_THREADS", "N", read_threads, FIELD(threads),
     "Threads that step scenes. Default: one for each core, and at least 2"},
    {"--no-examples", "OBAKE_NO_EXAMPLES", NULL, read_switch, FIELD(no_examples),
     "In a new data folder, leave the built-in presets stopped"},
    {"--player-grace", "OBAKE_PLAYER_GRACE", "SECONDS", read_seconds, FIELD(player_grace),
     "How long a player outlasts its connection. Default: 60"},
    {"--import-memory", "OBAKE_IMPORT_MEMORY", "MIB", read_mebibytes, FIELD(import_memory),
     "The most memory that reading one upload may take. Default: 2048"},
    {"--simd", "OBAKE_SIMD", "SET", read_simd, FIELD(simd),
     "baseline, avx2 or avx512. Default: the best that the processor has"},
    {NULL, "OBAKE_ADMIN_TOKEN", NULL, read_text, FIELD(admin_token),
     "The token that every request must carry. Needed on any address but loopback"},
};

static bool apply(settings *self, const option *row, const char *source, const char *text,
                  ob_error *error)
{
    return row->read(text, (char *)self + row->offset, error) ||
           ob_fail(error, OB_INVALID_VALUE, "%s needs %s, not \"%s\".", source, error->detail,
                   text);
}

static const option *find_flag(const char *argument, ob_error *error)
{
    ob_suggestion suggestion = {.wrong = argument};
    size_t length = strcspn(argument, "=");

    for (size_t i = 0; i < OB_COUNT_OF(options); i++) {
        const char *flag = options[i].flag;

        if (flag != NULL && strlen(flag) == length && strncmp(flag, argument, length) == 0) {
            return &options[i];
        }
        if (flag != NULL) {
            ob_suggestion_offer(&suggestion, flag);
        }
    }
    ob_error_set(error, OB_UNKNOWN_FIELD, "There is no option %.*s. Did you mean %s?", (int)length,
                 argument, suggestion.nearest);
    return NULL;
}

static bool read_flags(settings *self, char **arguments, ob_error *error)
{
    for (; *arguments != NULL; arguments++) {
        const option *row = find_flag(*arguments, error);
        if (row == NULL) {
            return false;
        }

        const char *equals = strchr(*arguments, '=');
        const char *text = equals != NULL ? equals + 1 : row->value == NULL ? "1" : *++arguments;
        if (text == NULL || (equals == NULL && strncmp(text, "--", 2) == 0)) {
            return ob_fail(error, OB_MISSING_FIELD, "%s needs %s.", row->flag, row->value);
        }
        if (!apply(self, row, row->flag, text, error)) {
            return false;
        }
    }
    return true;
}

bool settings_read(settings *self, char **arguments, ob_error *error)
{
    unsigned cores = uv_available_parallelism();

    *self = (settings){
        .listen = "127.0.0.1:7667",
        .data = "obake-data",
        .threads = cores > 2 ? cores : 2,
        .player_grace = 60,
        .import_memory = OB_IMPORT_MEMORY >> 20,
        .simd = ob_simd_best(),
    };

    for (size_t i = 0; i < OB_COUNT_OF(options); i++) {
        const char *text = getenv(options[i].variable);

        if (text != NULL && text[0] != '\0' &&
            !apply(self, &options[i], options[i].variable, text, error)) {
            return false;
        }
    }
    return read_flags(self, arguments, error);
}

void settings_print_help(FILE *out)
{
    for (size_t i = 0; i < OB_COUNT_OF(options); i++) {
        const option *row = &options[i];

        if (row->flag != NULL) {
            fprintf(out, "  %s%s%s, or %s\n", row->flag, row->value != NULL ? " " : "",
                    row->value != NULL ? row->value : "", row->variable);
        } else {
            fprintf(out, "  %s\n", row->variable);
        }
        fprintf(out, "      %s\n", row->help);
    }
}
