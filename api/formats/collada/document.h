// What the parts of the COLLADA reader share: the tree, its links, and the draft that they fill.
#pragma once

#include "formats/collada/xml.h"
#include "model/draft/draft.h"

typedef struct ob_collada {
    ob_import *import;
    ob_error *error;
    ob_arena *arena; // lasts until the file is read
    ob_draft draft;

    ob_xml *root;
    ob_xml **identified; // the first element with each id
    bool *repeated;      // whether another has it too
    ob_names ids;        // indexes both

    // Instances let a small file ask for much work. Searches count their steps here, and the next
    // charge pays for them, so that the cap on memory bounds the time as well.
    uint64_t steps;

    bool linear_colors;      // in materials; or else sRGB
    bool inverted_alpha;     // <transparency> is 0 for opaque
    uint32_t plain_parts[2]; // one more than the part with no material, one- and two-sided
    uint32_t still_node;     // in the draft, for weights on joint -1; or OB_NONE
    ob_vec3 lower, upper;    // of the points so far, at rest, in the file's space
} ob_collada;

// Sets OB_BAD_FILE, with the element's line and name in front.
void ob_collada_error(ob_collada *dae, const ob_xml *element, const char *format, ...) OB_PRINTF(3);
#define ob_collada_fail(...) (ob_collada_error(__VA_ARGS__), false)

void ob_collada_warn(ob_collada *dae, const ob_xml *element, const char *format, ...) OB_PRINTF(3);

bool ob_collada_charge(ob_collada *dae, uint64_t count, size_t size);

// Charged, zeroed and in the reader's arena. NULL, with the error set, on failure.
void *ob_collada_allocate(ob_collada *dae, uint64_t count, size_t size);
#define OB_COLLADA_NEW(dae, type, count) ((type *)ob_collada_allocate(dae, count, sizeof(type)))

// Charged too.
bool ob_collada_append(ob_collada *dae, ob_buffer *buffer, const void *item, size_t size);

bool ob_collada_index(ob_collada *dae);

// The element called `kind` (or anything, for NULL) that a URL or a bare id names, or NULL. Ids
// should be unique and often are not: then the one beside `from` counts, or else the first.
ob_xml *ob_collada_find(ob_collada *dae, const ob_xml *from, const char *url, const char *kind);

// The same for a URL in an attribute, where it is an error that there is none.
ob_xml *ob_collada_follow(ob_collada *dae, const ob_xml *from, const char *attribute,
                          const char *kind);

// The same for an <instance_...>. One that is in another file is left out, with a warning.
bool ob_collada_instance(ob_collada *dae, const ob_xml *instance, const char *kind, ob_xml **found);

// Its name, else its sid, else its id, else `fallback`.
const char *ob_collada_name(const ob_xml *element, const char *fallback);

// Undoes a URL's %XX escapes, in place.
void ob_collada_unescape(char *text);

// -1 if it is not a digit.
int ob_collada_hex_digit(char letter);
