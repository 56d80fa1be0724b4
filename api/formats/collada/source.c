#include "formats/collada/source.h"

#include "base/text.h"

#include <string.h>

static ob_xml *find_array(ob_collada *dae, const ob_xml *element, const ob_xml *accessor,
                          bool names)
{
    static const char *const kinds[2][5] = {
        {"float_array", "int_array"},
        {"Name_array", "IDREF_array", "SIDREF_array", "token_array"},
    };
    ob_xml *own = NULL;

    for (const char *const *kind = kinds[names]; *kind != NULL; kind++) {
        ob_xml *named = ob_collada_find(dae, accessor, ob_xml_attribute(accessor, "source"), *kind);

        if (named != NULL) {
            return named;
        }
        own = own != NULL ? own : ob_xml_child(element, *kind);
    }
    if (own == NULL) {
        ob_collada_error(dae, element, "it has no <%s>.", kinds[names][0]);
    }
    return own;
}

// Of a type such as float, float3 or float4x4.
static uint32_t param_width(const ob_xml *param)
{
    uint32_t width = 1;

    for (const char *at = ob_xml_attribute(param, "type"); *at != '\0' && width <= 4; at++) {
        width *= *at >= '2' && *at <= '4' ? (uint32_t)(*at - '0') : 1;
    }
    return width;
}

// A <param> without a name is skipped, unless none has one.
static bool read_params(ob_collada *dae, const ob_xml *accessor, ob_collada_source *source)
{
    uint32_t total = 0;
    uint32_t named = 0;

    OB_XML_EACH(param, accessor, "param") {
        total += param_width(param);
        named += ob_xml_has(param, "name", "") ? 0 : param_width(param);
    }
    if (source->stride == 0) {
        source->stride = total > 0 ? total : 1;
    }
    source->width = total > 0 && total < source->stride ? total : source->stride;
    if (named == 0 || named == total || total > source->stride) {
        return true;
    }

    uint32_t *lanes = OB_COLLADA_NEW(dae, uint32_t, named);
    uint32_t at = 0;
    if (lanes == NULL) {
        return false;
    }
    source->lanes = lanes;
    source->width = named;
    OB_XML_EACH(param, accessor, "param") {
        for (uint32_t i = 0; i < param_width(param); i++, at++) {
            if (!ob_xml_has(param, "name", "")) {
                *lanes++ = at;
            }
        }
    }
    return true;
}

// Exporters leave out params, or give a list of matrices a stride of 1.
static bool widen(ob_collada *dae, ob_collada_source *source, uint32_t width)
{
    if (source->width >= width) {
        return true;
    }
    if (source->stride == 1 && source->count % width == 0) {
        source->count /= width;
        source->stride = width;
    }
    if (source->stride < width || source->lanes != NULL) {
        return ob_collada_fail(dae, source->element, "expected %u values to an item, but found %u.",
                               width, source->width);
    }
    source->width = width;
    return true;
}

// An accessor's count is sometimes that of the values. An array that is shorter than it says
// itself has lost some.
static bool fit_count(ob_collada *dae, const ob_xml *array, size_t size, uint32_t offset,
                      ob_collada_source *source)
{
    uint64_t span = (uint64_t)offset + ob_collada_position(source, 0, source->width - 1) + 1;
    uint64_t room = size >= span ? (size - span) / source->stride + 1 : 0;
    uint32_t declared = 0;

    if (source->count <= room) {
        return true;
    }
    if (!ob_collada_count(dae, array, "count", &declared)) {
        return false;
    }
    if (declared > size) {
        return ob_collada_fail(dae, array, "its count is %u, but it has %zu values.", declared,
                               size);
    }
    if (source->count != size) {
        ob_collada_warn(dae, source->element, "its <accessor> counts %u items, but there are %u.",
                        source->count, (uint32_t)room);
    }
    source->count = (uint32_t)room;
    return true;
}

static bool read_source(ob_collada *dae, const ob_xml *input, bool names, uint32_t width,
                        ob_collada_source *source)
{
    *source = (ob_collada_source){0};
    if (input == NULL) {
        return true;
    }
    source->element = ob_collada_follow(dae, input, "source", "source");

    ob_xml *accessor = ob_xml_child(ob_xml_child(source->element, "technique_common"), "accessor");
    ob_xml *array = source->element ? find_array(dae, source->element, accessor, names) : NULL;
    const ob_collada_list *list =
        array ? (names ? ob_collada_names : ob_collada_floats)(dae, array) : NULL;
    uint32_t offset = 0;

    if (list == NULL) {
        return false;
    }
    source->count = (uint32_t)list->count; // if none is given, as many as fit
    if (!ob_collada_count(dae, accessor, "count", &source->count) ||
        !ob_collada_count(dae, accessor, "stride", &source->stride) ||
        !ob_collada_count(dae, accessor, "offset", &offset) ||
        !read_params(dae, accessor, source) ||
        !fit_count(dae, array, list->count, offset, source) || !widen(dae, source, width) ||
        !fit_count(dae, array, list->count, offset, source)) {
        return false;
    }

    offset = source->count > 0 ? offset : 0;
    source->floats = names ? NULL : list->floats + offset;
    source->names = names ? list->names + offset : NULL;
    source->by_id = ob_xml_is(array, "IDREF_array");
    return true;
}

bool ob_collada_float_source(ob_collada *dae, const ob_xml *input, uint32_t width,
                             ob_collada_source *source)
{
    return read_source(dae, input, false, width, source);
}

bool ob_collada_name_source(ob_collada *dae, const ob_xml *input, ob_collada_source *source)
{
    return read_source(dae, input, true, 1, source);
}

ob_xml *ob_collada_input(const ob_xml *parent, const char *semantic)
{
    return ob_xml_child_with(parent, "input", "semantic", semantic);
}

ob_xml *ob_collada_needed_input(ob_collada *dae, const ob_xml *parent, const char *semantic)
{
    ob_xml *input = ob_collada_input(parent, semantic);

    if (input == NULL) {
        ob_collada_error(dae, parent, "it has no <input> with the semantic %s.", semantic);
    }
    return input;
}

bool ob_collada_index_stride(ob_collada *dae, const ob_xml *parent, uint32_t *stride)
{
    *stride = 1;
    OB_XML_EACH(input, parent, "input") {
        uint32_t offset = 0;

        if (!ob_collada_count(dae, input, "offset", &offset)) {
            return false;
        }
        *stride = offset >= *stride ? offset + 1 : *stride;
    }
    return true;
}

bool ob_collada_item(ob_collada *dae, const ob_collada_source *source, uint32_t item, float *values,
                     uint32_t width)
{
    for (uint32_t lane = 0; lane < width; lane++) {
        values[lane] = ob_collada_float(source, item, lane);
    }
    return ob_collada_finite(values, width) ||
           ob_collada_fail(dae, source->element, "item %u is not finite, or is too large.",
                           item + 1);
}
