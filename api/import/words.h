// Splits text into lines and words, as Wavefront's formats want it. A '#' starts a comment, and a
// backslash at the end of a line joins it to the next. Lines end in LF, CRLF or CR.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct ob_word {
    const char *start, *end;
} ob_word;

typedef struct ob_words {
    const char *at, *end;
    size_t line; // of `at`, from 1
} ob_words;

// False at the end of the line.
bool ob_words_next(ob_words *words, ob_word *word);

// The rest of the line, trimmed. A name may hold spaces, and a '#' that no space follows.
ob_word ob_words_rest(ob_words *words);

// Skips what is left of the line.
void ob_words_next_line(ob_words *words);

// In any letter case. `lower` is in lower case.
bool ob_word_is(ob_word word, const char *lower);

// Whether the whole word is a decimal number, whatever the locale. A comma may stand for the
// point, and then `comma` is set. The value may be infinite.
bool ob_word_number(ob_word word, double *value, bool *comma);

// For "%.*s", cut to a length that suits a message.
#define OB_WORD_SHOWN(word) \
    (int)((word).end - (word).start < 64 ? (word).end - (word).start : 64), (word).start
