#include "import/words.h"

#include <stdint.h>
#include <string.h>

static bool is_break(char letter)
{
    return letter == '\n' || letter == '\r';
}

// Control characters count, for the NUL padding and the Ctrl-Z that old tools leave at the end.
static bool is_blank(char letter)
{
    return (unsigned char)letter <= ' ' && !is_break(letter);
}

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

static void pass_break(ob_words *words)
{
    if (words->end - words->at >= 2 && memcmp(words->at, "\r\n", 2) == 0) {
        words->at++;
    }
    if (words->at < words->end) {
        words->at++;
        words->line++;
    }
}

// The line break that the backslash at `at` escapes, or NULL.
static const char *escaped_break(const char *at, const char *end)
{
    if (*at != '\\') {
        return NULL;
    }
    do {
        at++;
    } while (at < end && is_blank(*at));
    return at < end && is_break(*at) ? at : NULL;
}

// Files that were joined have a byte order mark in the middle, and text from a web page has
// no-break spaces.
static size_t wide_blank(const char *at, const char *end)
{
    if (end - at >= 3 && memcmp(at, "\xEF\xBB\xBF", 3) == 0) {
        return 3;
    }
    return end - at >= 2 && memcmp(at, "\xC2\xA0", 2) == 0 ? 2 : 0;
}

static void skip_blanks(ob_words *words)
{
    while (words->at < words->end) {
        const char *escaped = escaped_break(words->at, words->end);
        size_t size = is_blank(*words->at) ? 1 : wide_blank(words->at, words->end);

        if (escaped != NULL) {
            words->at = escaped;
            pass_break(words);
        } else if (size > 0) {
            words->at += size;
        } else {
            return;
        }
    }
}

static bool ends_word(const char *at, const char *end)
{
    unsigned char letter = (unsigned char)*at;

    return letter <= ' ' || escaped_break(at, end) != NULL ||
           (letter > 127 && wide_blank(at, end) > 0) ||
           (letter == '#' && at[-1] != '.'); // old Windows programs print NaN as 1.#QNAN
}

bool ob_words_next(ob_words *words, ob_word *word)
{
    skip_blanks(words);

    const char *at = words->at;
    if (at < words->end && *at != '#') {
        while (at < words->end && !ends_word(at, words->end)) {
            at++;
        }
    }
    *word = (ob_word){words->at, at};
    words->at = at;
    return word->end > word->start;
}

ob_word ob_words_rest(ob_words *words)
{
    skip_blanks(words);

    ob_word rest = {words->at, words->at};
    bool comment = false;

    for (; words->at < words->end && !is_break(*words->at); words->at++) {
        comment = comment ||
                  (*words->at == '#' && (words->at + 1 == words->end || is_blank(words->at[1])));
        if (!comment && !is_blank(*words->at)) {
            rest.end = words->at + 1;
        }
    }
    return rest;
}

void ob_words_next_line(ob_words *words)
{
    bool comment = false;

    while (words->at < words->end && !is_break(*words->at)) {
        comment = comment || *words->at == '#';
        if (!comment && escaped_break(words->at, words->end) != NULL) {
            skip_blanks(words);
        } else {
            words->at++;
        }
    }
    pass_break(words);
}

bool ob_word_is(ob_word word, const char *lower)
{
    for (; word.start < word.end && *lower != '\0'; word.start++, lower++) {
        char letter = *word.start;

        if ((letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter) != *lower) {
            return false;
        }
    }
    return word.start == word.end && *lower == '\0';
}

// Passes a sign, and gives -1 for a minus.
static int read_sign(ob_word *word)
{
    if (word->start < word->end && (*word->start == '-' || *word->start == '+')) {
        return *word->start++ == '-' ? -1 : 1;
    }
    return 1;
}

static bool read_exponent(ob_word word, int64_t *exponent)
{
    int sign = read_sign(&word);
    int64_t value = 0;

    for (const char *at = word.start; at < word.end; at++) {
        if (!is_digit(*at)) {
            return false;
        }
        value = value < INT32_MAX ? 10 * value + (*at - '0') : value;
    }
    *exponent += sign * value;
    return word.start < word.end;
}

// Exact to a double's last digits, which is more than the float that it becomes can tell.
static double scale_by_ten(double value, int64_t exponent)
{
    double power = 1;
    double square = 10;

    for (int64_t left = exponent < 0 ? -exponent : exponent; left > 0 && value != 0; left /= 2) {
        power *= left % 2 == 1 ? square : 1;
        square *= square;
    }
    return exponent < 0 ? value / power : value * power;
}

bool ob_word_number(ob_word word, double *value, bool *comma)
{
    int sign = read_sign(&word);
    uint64_t digits = 0;
    int64_t exponent = 0;
    const char *point = NULL;
    const char *at = word.start;

    for (; at < word.end; at++) {
        if (is_digit(*at) && digits < UINT64_MAX / 16) {
            digits = 10 * digits + (uint64_t)(*at - '0');
            exponent -= point != NULL;
        } else if (is_digit(*at)) {
            exponent += point == NULL;
        } else if (point == NULL && (*at == '.' || (*at == ',' && at + 1 < word.end))) {
            point = at;
        } else {
            break;
        }
    }
    if (at - word.start == (point != NULL)) {
        return false;
    }
    if (at < word.end &&
        ((*at != 'e' && *at != 'E') || !read_exponent((ob_word){at + 1, word.end}, &exponent))) {
        return false;
    }
    *comma = *comma || (point != NULL && *point == ',');
    *value = sign * scale_by_ten((double)digits, exponent);
    return true;
}
