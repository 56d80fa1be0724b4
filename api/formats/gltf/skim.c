#include "formats/gltf/skim.h"

#include "formats/gltf/gltf.h"

#include <string.h>

// For each byte. A node of the tree takes 80, and needs at least two bytes outside strings. A
// string, which may be a large data URI, is held in a growing token and then copied.
enum {
    STRUCTURE_COST = 40,
    STRING_COST = 3
};

typedef struct token {
    const char *start;
    size_t size; // 0 at the end of the text
} token;

// A string with its quotes, or else one character that is not white space.
static token take_token(const char **at, const char *end)
{
    const char *c = *at;

    while (c < end && (*c == ' ' || *c == '\n' || *c == '\r' || *c == '\t')) {
        c++;
    }

    const char *start = c;
    if (c < end && *c++ == '"') {
        while (c < end && *c != '"') {
            c += *c == '\\' && c + 1 < end ? 2 : 1;
        }
        c += c < end;
    }
    *at = c;
    return (token){start, (size_t)(c - start)};
}

static bool is(token found, const char *text)
{
    return found.size == strlen(text) && memcmp(found.start, text, found.size) == 0;
}

// A windows file may have these keys too, as the names of windows, but never with such values.
bool ob_is_gltf(const char *text, size_t size)
{
    const char *end = text + size;
    token previous = take_token(&text, end);
    token section = {0}; // the key at the top level
    size_t depth = is(previous, "{");

    while (depth > 0 && text < end) {
        token next = take_token(&text, end);

        if (depth == 1 && is(next, ":")) {
            section = previous;
        }
        if (depth == 1 && is(next, "[") &&
            (is(section, "\"accessors\"") || is(section, "\"bufferViews\"") ||
             is(section, "\"meshes\""))) {
            return true;
        }
        if (depth == 2 && is(next, ":") && is(section, "\"asset\"") &&
            is(previous, "\"version\"")) {
            return true;
        }
        depth += is(next, "{") || is(next, "[");
        depth -= is(next, "}") || is(next, "]");
        previous = next;
    }
    return false;
}

uint64_t ob_gltf_parsing_cost(const char *text, size_t size)
{
    const char *end = text + size;
    uint64_t cost = 0;

    for (token next = take_token(&text, end); next.size > 0; next = take_token(&text, end)) {
        cost += next.size == 1 ? STRUCTURE_COST : 2 * STRUCTURE_COST + next.size * STRING_COST;
    }
    return cost;
}
