// UTF-8 and names.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define OB_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// The longest name of anything, in bytes.
enum {
    OB_NAME_LIMIT = 255
};

// How many bytes at the start of `text` are well-formed UTF-8: `size` if all are.
size_t ob_utf8_prefix(const char *text, size_t size);

// Replaces each byte that is not part of a well-formed character with '?'.
void ob_utf8_repair(char *text);

// Whether `name` fits the first `length` bytes of `pattern`, where '*' stands for any run.
bool ob_wildcard_match(const char *pattern, size_t length, const char *name);

// Finds the known word that a wrong one most resembles. Start from `{.wrong = word}`.
typedef struct ob_suggestion {
    const char *wrong;
    const char *nearest; // NULL until something is offered
    size_t distance;
} ob_suggestion;

void ob_suggestion_offer(ob_suggestion *suggestion, const char *known);
