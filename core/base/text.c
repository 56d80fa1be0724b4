#include "base/text.h"

#include <stdint.h>
#include <string.h>

// The length of the well-formed character at `bytes`, or 0.
static size_t character_length(const uint8_t *bytes, size_t size)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};

    if (bytes[0] < 0x80) {
        return 1;
    }

    size_t length = bytes[0] >= 0xF0 ? 4 : bytes[0] >= 0xE0 ? 3 : 2;
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4 || length > size) {
        return 0;
    }

    uint32_t code = bytes[0] & (0x7Fu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80) {
            return 0;
        }
        code = code << 6 | (bytes[i] & 0x3Fu);
    }

    bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code < smallest[length] || code > 0x10FFFF || surrogate ? 0 : length;
}

size_t ob_utf8_prefix(const char *text, size_t size)
{
    size_t at = 0;

    while (at < size) {
        size_t length = character_length((const uint8_t *)text + at, size - at);
        if (length == 0) {
            break;
        }
        at += length;
    }
    return at;
}

void ob_utf8_repair(char *text)
{
    size_t size = strlen(text);

    for (size_t at = ob_utf8_prefix(text, size); at < size;) {
        text[at] = '?';
        at += ob_utf8_prefix(text + at, size - at);
    }
}

bool ob_wildcard_match(const char *pattern, size_t length, const char *name)
{
    // Only the latest star ever has to swallow more, so no pattern takes exponential time.
    const char *after_swallowed = NULL;
    size_t after_star = 0;
    size_t at = 0;

    while (*name != '\0') {
        if (at < length && pattern[at] == '*') {
            after_star = ++at;
            after_swallowed = name;
        } else if (at < length && pattern[at] == *name) {
            at++;
            name++;
        } else if (after_swallowed != NULL) {
            at = after_star;
            name = ++after_swallowed;
        } else {
            return false;
        }
    }
    while (at < length && pattern[at] == '*') {
        at++;
    }
    return at == length;
}

enum {
    COMPARED = 48
}; // bytes of each word; more would not change the suggestion

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static int fold_case(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static size_t edit_distance(const char *a, const char *b)
{
    size_t a_length = smaller(strlen(a), COMPARED);
    size_t b_length = smaller(strlen(b), COMPARED);
    size_t row[COMPARED + 1];

    for (size_t j = 0; j <= b_length; j++) {
        row[j] = j;
    }
    for (size_t i = 0; i < a_length; i++) {
        size_t diagonal = row[0]++;

        for (size_t j = 0; j < b_length; j++) {
            size_t replace = diagonal + (fold_case(a[i]) != fold_case(b[j]));

            diagonal = row[j + 1];
            row[j + 1] = smaller(replace, smaller(row[j], row[j + 1]) + 1);
        }
    }
    return row[b_length];
}

void ob_suggestion_offer(ob_suggestion *suggestion, const char *known)
{
    size_t distance = edit_distance(suggestion->wrong, known);

    if (suggestion->nearest == NULL || distance < suggestion->distance) {
        suggestion->nearest = known;
        suggestion->distance = distance;
    }
}
