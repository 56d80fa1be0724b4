#include "formats/collada/primitive.h"

#include "base/text.h"
#include "formats/collada/material.h"
#include "import/srgb.h"

#include <string.h>

typedef enum shape {
    TRIANGLES,
    POLYLIST,
    POLYGONS,
    TRISTRIPS,
    TRIFANS,
} shape;

static const char *const shape_names[] = {"triangles", "polylist", "polygons", "tristrips",
                                          "trifans"};

typedef struct attribute {
    ob_collada_source source;
    uint32_t offset;
} attribute;

typedef struct primitive {
    ob_collada *dae;
    const ob_collada_mesh *mesh;
    const ob_xml *element;

    uint32_t stride; // the indices to a corner
    uint32_t point_offset;
    attribute normals, uvs, colors;
    bool strays; // an attribute's index was out of range

    ob_buffer *corners; // ob_corner: the present polygon, strip or fan
} primitive;

// The shape does not depend on an attribute, and exporters do name sources that they never write.
static bool read_optional(ob_collada *dae, const ob_xml *input, uint32_t width,
                          ob_collada_source *source)
{
    const char *url = ob_xml_attribute(input, "source");

    if (ob_collada_find(dae, input, url, "source") != NULL &&
        !ob_collada_float_source(dae, input, 1, source)) {
        return false;
    }
    if ((source->lanes != NULL ? source->width : source->stride) >= width) {
        return ob_collada_float_source(dae, input, width, source);
    }
    ob_collada_warn(dae, input, "\"%.128s\" is no source of %u numbers an item, and was left out.",
                    url, width);
    *source = (ob_collada_source){0};
    return true;
}

// One of the primitive's own, by preference in `set`; or else one in <vertices>.
static bool read_attribute(primitive *from, const char *semantic, const char *set, uint32_t width,
                           attribute *found)
{
    const ob_xml *input = ob_collada_input(from->element, semantic);

    OB_XML_EACH(other, from->element, "input") {
        if (*set != '\0' && ob_xml_has(other, "semantic", semantic) &&
            ob_xml_has(other, "set", set)) {
            input = other;
            break;
        }
    }
    if (!ob_collada_count(from->dae, input, "offset", &found->offset)) {
        return false;
    }
    if (input == NULL) {
        input = ob_collada_input(from->mesh->vertices, semantic);
        found->offset = from->point_offset;
        from->dae->steps += from->mesh->vertices != NULL ? from->mesh->vertices->descendants : 0;
    }
    return input == NULL || read_optional(from->dae, input, width, &found->source);
}

static bool read_inputs(primitive *from, const char *uv_set)
{
    const ob_xml *vertex = ob_collada_needed_input(from->dae, from->element, "VERTEX");

    return vertex != NULL && ob_collada_count(from->dae, vertex, "offset", &from->point_offset) &&
           ob_collada_index_stride(from->dae, from->element, &from->stride) &&
           read_attribute(from, "NORMAL", "", 3, &from->normals) &&
           read_attribute(from, "TEXCOORD", uv_set, 2, &from->uvs) &&
           read_attribute(from, "COLOR", "", 3, &from->colors);
}

// A negative index is how some exporters say that a corner has none.
static bool find_item(primitive *from, const attribute *wanted, const int32_t *indices,
                      uint32_t *item)
{
    if (wanted->source.element == NULL || indices[wanted->offset] < 0) {
        return false;
    }
    *item = (uint32_t)indices[wanted->offset];
    from->strays = from->strays || *item >= wanted->source.count;
    return *item < wanted->source.count;
}

static ob_corner make_corner(primitive *from, const int32_t *indices)
{
    ob_vertex vertex = {
        .point = from->mesh->first_point + (uint32_t)indices[from->point_offset],
        .color = OB_WHITE,
    };
    uint32_t item;

    if (find_item(from, &from->normals, indices, &item)) {
        vertex.normal = ob_normalize(ob_collada_vec3(&from->normals.source, item), OB_ZERO);
    }
    if (find_item(from, &from->uvs, indices, &item)) {
        float u = ob_collada_float(&from->uvs.source, item, 0);
        float v = ob_collada_float(&from->uvs.source, item, 1);

        vertex.uv[0] = isnan(u) ? 0 : u;
        vertex.uv[1] = isnan(v) ? 0 : 1 - v;
    }
    if (find_item(from, &from->colors, indices, &item)) {
        vertex.color = ob_from_srgb(ob_collada_vec3(&from->colors.source, item));
    }
    return (ob_corner){.vertex = vertex};
}

// Strips are joined by triangles with a repeated point.
static void add_triangles(ob_builder *builder, shape kind, const ob_corner *corners, uint32_t count)
{
    for (uint32_t i = 2; i < count; i++) {
        uint32_t odd = i % 2;
        ob_corner triangle[] = {
            corners[kind == TRIFANS ? 0 : i - 2 + odd],
            corners[kind == TRIFANS ? i - 1 : i - 1 - odd],
            corners[i],
        };
        uint32_t a = triangle[0].vertex.point;
        uint32_t b = triangle[1].vertex.point;
        uint32_t c = triangle[2].vertex.point;

        if (a != b && b != c && c != a) {
            ob_builder_polygon(builder, triangle, 3);
        }
    }
}

// `count` corners, from corner `first` of a <p> that has been read.
static bool add_face(primitive *from, shape kind, const ob_xml *p, size_t first, uint32_t count)
{
    ob_collada *dae = from->dae;
    const int32_t *indices = ((const ob_collada_list *)p->memo)->integers + first * from->stride;

    if (count < 3) {
        dae->steps++;
        return true;
    }
    if (!ob_import_charge_mesh(dae->import, 0, count - 2, dae->error)) {
        return false;
    }
    ob_buffer_truncate(from->corners, 0);

    ob_corner *corners = ob_buffer_extend(from->corners, count * sizeof *corners);
    if (corners == NULL) {
        return ob_fail_memory(dae->error);
    }
    for (uint32_t i = 0; i < count; i++, indices += from->stride) {
        if ((uint32_t)indices[from->point_offset] >= from->mesh->positions.count) {
            return ob_collada_fail(
                dae, p, "corner %zu has the index %d, but the mesh has %u points.", first + i + 1,
                indices[from->point_offset], from->mesh->positions.count);
        }
        corners[i] = make_corner(from, indices);
    }
    if (kind == TRISTRIPS || kind == TRIFANS) {
        add_triangles(&dae->draft.builder, kind, corners, count);
    } else {
        ob_builder_polygon(&dae->draft.builder, corners, count);
    }
    return true;
}

// `faces` counts those of the primitive so far.
static bool add_list(primitive *from, shape kind, ob_xml *p, const ob_collada_list *sizes,
                     size_t *faces)
{
    const ob_collada_list *list = ob_collada_integers(from->dae, p);

    if (list == NULL) {
        return false;
    }
    if (list->count % from->stride != 0) {
        return ob_collada_fail(from->dae, p, "it has %zu indices, but each corner takes %u.",
                               list->count, from->stride);
    }

    size_t total = list->count / from->stride;
    for (size_t first = 0; first < total; ++*faces) {
        int64_t size = kind == TRIANGLES || kind == POLYLIST ? 3 : (int64_t)total;

        if (sizes != NULL && *faces == sizes->count) {
            return ob_collada_fail(from->dae, p, "it has more corners than <vcount> adds up to.");
        }
        size = sizes != NULL ? sizes->integers[*faces] : size;
        if (size < 0 || (size_t)size > total - first) {
            return ob_collada_fail(from->dae, p, "face %zu needs %lld corners, but %zu are left.",
                                   *faces + 1, (long long)size, total - first);
        }
        if (!add_face(from, kind, p, first, (uint32_t)size)) {
            return false;
        }
        first += (size_t)size;
    }
    return true;
}

static bool add_faces(primitive *from, shape kind)
{
    ob_collada *dae = from->dae;
    ob_xml *vcount = kind == POLYLIST ? ob_xml_child(from->element, "vcount") : NULL;
    const ob_collada_list *sizes = vcount != NULL ? ob_collada_integers(dae, vcount) : NULL;
    uint32_t declared = 0;
    size_t faces = 0;

    if ((vcount != NULL && sizes == NULL) ||
        !ob_collada_count(dae, from->element, "count", &declared)) {
        return false;
    }
    for (ob_xml *child = from->element->child; child != NULL; child = child->sibling) {
        ob_xml *p = ob_xml_is(child, "ph") ? ob_xml_child(child, "p") : child;

        if (ob_xml_is(p, "p") && !add_list(from, kind, p, sizes, &faces)) {
            return false;
        }
    }
    while (sizes != NULL && faces < sizes->count && sizes->integers[faces] == 0) {
        faces++;
        dae->steps++;
    }

    // Some exporters count the corners of <triangles>.
    size_t wanted = sizes != NULL ? sizes->count : kind == TRIANGLES ? declared : 0;
    if (faces < wanted && (sizes != NULL || 3 * faces != wanted)) {
        return ob_collada_fail(dae, from->element, "it counts %zu faces, but has indices for %zu.",
                               wanted, faces);
    }
    return true;
}

static bool add_primitive(primitive *from, shape kind, bool double_sided)
{
    ob_collada *dae = from->dae;
    const ob_xml *holed = ob_xml_child(from->element, "ph");
    ob_collada_look look;

    if (ob_xml_has(from->element, "count", "0") &&
        !*ob_xml_text(ob_xml_child(from->element, "p"))) {
        return true;
    }
    if (!ob_collada_look_of(dae, from->mesh->instance, from->element, double_sided, &look) ||
        !read_inputs(from, look.uv_set)) {
        return false;
    }
    dae->draft.builder.part = look.part;
    if (!add_faces(from, kind)) {
        return false;
    }
    if (ob_xml_child(holed, "h") != NULL) {
        ob_collada_warn(dae, holed, "holes in polygons were filled. Triangulate when you export.");
    }
    if (from->strays) {
        ob_collada_warn(dae, from->element,
                        "normals, colours or texture coordinates that it names are not there.");
    }
    return ob_collada_charge(dae, 0, 0);
}

bool ob_collada_primitives(ob_collada *dae, const ob_collada_mesh *mesh)
{
    bool double_sided = ob_collada_double_sided(mesh->element->parent);
    ob_buffer corners = {0};
    bool ok = true;

    for (const ob_xml *child = mesh->element->child; ok && child != NULL; child = child->sibling) {
        primitive from = {.dae = dae, .mesh = mesh, .element = child, .corners = &corners};

        for (shape kind = TRIANGLES; kind <= TRIFANS; kind++) {
            if (ob_xml_is(child, shape_names[kind])) {
                ok = add_primitive(&from, kind, double_sided);
            }
        }
        if (ob_xml_is(child, "lines") || ob_xml_is(child, "linestrips")) {
            ob_import_warn(dae->import, "Lines (<%s>) are not drawn.", child->name);
        }
    }
    ob_buffer_free(&corners);
    return ok;
}
