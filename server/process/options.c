#include "process/options.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

bool option_text(const char *text, void *field, ob_error *error)
{
    *(const char **)field = text;
    return text[0] != '\0' || ob_fail(error, OB_INVALID_VALUE, "a value");
}

bool option_switch(const char *text, void *field, ob_error *error)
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

static bool is_operand(const option *row)
{
    return row->flag == NULL && row->variable == NULL;
}

// The first from `row` on, or the end of the table.
static const option *next_operand(const option *row)
{
    while (!is_operand(row)) {
        row++;
    }
    return row;
}

static bool apply(void *fields, const option *row, const char *source, const char *text,
                  ob_error *error)
{
    return row->read(text, (char *)fields + row->offset, error) ||
           ob_fail(error, OB_INVALID_VALUE, "%s needs %s, not \"%s\".", source, error->detail,
                   text);
}

static const option *find_flag(const option *rows, const char *argument, ob_error *error)
{
    ob_suggestion suggestion = {.wrong = argument};
    size_t length = strcspn(argument, "=");

    for (const option *row = rows; row->read != NULL; row++) {
        const char *flag = row->flag;

        if (flag != NULL && strlen(flag) == length && strncmp(flag, argument, length) == 0) {
            return row;
        }
        if (flag != NULL) {
            ob_suggestion_offer(&suggestion, flag);
        }
    }
    ob_error_set(error, OB_UNKNOWN_FIELD, "There is no option %.*s. Did you mean %s?", (int)length,
                 argument, suggestion.nearest);
    return NULL;
}

// Gives the last argument that it took, or NULL.
static char **read_flag(const option *rows, void *fields, char **at, ob_error *error)
{
    const option *row = find_flag(rows, *at, error);
    if (row == NULL) {
        return NULL;
    }

    const char *equals = strchr(*at, '=');
    const char *text = equals != NULL ? equals + 1 : row->value == NULL ? "1" : *++at;
    if (text == NULL || (equals == NULL && strncmp(text, "--", 2) == 0)) {
        ob_error_set(error, OB_MISSING_FIELD, "%s needs %s.", row->flag, row->value);
        return NULL;
    }
    return apply(fields, row, row->flag, text, error) ? at : NULL;
}

static bool read_arguments(const option *rows, void *fields, char **arguments, ob_error *error)
{
    const option *operand = next_operand(rows);
    bool takes_flags = true;

    for (char **at = arguments; *at != NULL; at++) {
        if (takes_flags && strcmp(*at, "--") == 0) {
            takes_flags = false;
        } else if (takes_flags && (*at)[0] == '-') {
            at = read_flag(rows, fields, at, error);
            if (at == NULL) {
                return false;
            }
        } else if (operand->read == NULL) {
            return ob_fail(error, OB_UNKNOWN_FIELD, "\"%s\" is one argument too many.", *at);
        } else if (apply(fields, operand, operand->value, *at, error)) {
            operand = next_operand(operand + 1);
        } else {
            return false;
        }
    }
    return operand->read == NULL ||
           ob_fail(error, OB_MISSING_FIELD, "%s is missing. %s.", operand->value, operand->help);
}

bool options_read(const option *rows, void *fields, char **arguments, ob_error *error)
{
    for (const option *row = rows; row->read != NULL; row++) {
        const char *text = row->variable != NULL ? getenv(row->variable) : NULL;

        if (text != NULL && text[0] != '\0' && !apply(fields, row, row->variable, text, error)) {
            return false;
        }
    }
    return read_arguments(rows, fields, arguments, error);
}

void options_print_help(const option *rows, FILE *out)
{
    for (const option *row = rows; row->read != NULL; row++) {
        if (row->flag != NULL) {
            fprintf(out, "  %s%s%s, or %s\n", row->flag, row->value != NULL ? " " : "",
                    row->value != NULL ? row->value : "", row->variable);
        } else {
            fprintf(out, "  %s\n", is_operand(row) ? row->value : row->variable);
        }
        fprintf(out, "      %s\n", row->help);
    }
}
