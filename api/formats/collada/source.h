// A <source>: an array, as its <accessor> cuts it into items.
#pragma once

#include "formats/collada/numbers.h"

typedef struct ob_collada_source {
    const ob_xml *element; // NULL for an input that is not there
    const float *floats;   // from the first item on; or NULL, if it holds names
    const char *const *names;
    bool by_id; // the names are IDREFs

    uint32_t count;
    uint32_t stride;
    uint32_t width;        // the values in an item
    const uint32_t *lanes; // where each lies in its item; NULL if none is skipped
} ob_collada_source;

// The source that an <input> names, with at least `width` numbers to an item. `input` may be NULL.
bool ob_collada_float_source(ob_collada *dae, const ob_xml *input, uint32_t width,
                             ob_collada_source *source);
bool ob_collada_name_source(ob_collada *dae, const ob_xml *input, ob_collada_source *source);

// The <input> with this semantic, or NULL. The second makes that an error.
ob_xml *ob_collada_input(const ob_xml *parent, const char *semantic);
ob_xml *ob_collada_needed_input(ob_collada *dae, const ob_xml *parent, const char *semantic);

// How many indices the inputs of `parent` share: one more than the largest offset.
bool ob_collada_index_stride(ob_collada *dae, const ob_xml *parent, uint32_t *stride);

static inline size_t ob_collada_position(const ob_collada_source *source, uint32_t item,
                                         uint32_t lane)
{
    return (size_t)item * source->stride + (source->lanes != NULL ? source->lanes[lane] : lane);
}

static inline float ob_collada_float(const ob_collada_source *source, uint32_t item, uint32_t lane)
{
    return source->floats[ob_collada_position(source, item, lane)];
}

static inline const char *ob_collada_word(const ob_collada_source *source, uint32_t item)
{
    return source->names[ob_collada_position(source, item, 0)];
}

static inline ob_vec3 ob_collada_vec3(const ob_collada_source *source, uint32_t item)
{
    return (ob_vec3){ob_collada_float(source, item, 0), ob_collada_float(source, item, 1),
                     ob_collada_float(source, item, 2)};
}

// Copies the first `width` numbers of an item. It is an error if one is not finite.
bool ob_collada_item(ob_collada *dae, const ob_collada_source *source, uint32_t item, float *values,
                     uint32_t width);
