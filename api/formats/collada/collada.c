// The file becomes a tree of elements, and the reader follows its links from the scene outward, so
// that what the scene does not use is never parsed. What it makes of an element is kept as that
// element's memo, of a type that goes by the element's name.
#include "formats/collada/collada.h"

#include "formats/collada/clips.h"
#include "formats/collada/instance.h"
#include "import/words.h"

#include <string.h>

static bool starts_with(const char *at, const char *end, const char *mark)
{
    return (size_t)(end - at) >= strlen(mark) && memcmp(at, mark, strlen(mark)) == 0;
}

static const char *skip_past(const char *at, const char *end, const char *mark)
{
    while (at < end && !starts_with(at, end, mark)) {
        at++;
    }
    return at < end ? at + strlen(mark) : end;
}

bool ob_is_collada(const char *text, size_t size)
{
    const char *end = text + size;

    while (text < end && (unsigned char)*text <= ' ') {
        text++;
    }
    if (!starts_with(text, end, "<")) {
        return false;
    }

    // Past the declaration, comments and any document type.
    while (starts_with(text, end, "<?") || starts_with(text, end, "<!")) {
        text = skip_past(text, end, starts_with(text, end, "<!--") ? "-->" : ">");
        while (text < end && *text != '<') {
            text++;
        }
    }
    for (; text < end && (unsigned char)*text > ' ' && *text != '>'; text++) {
        if (starts_with(text, end, "<COLLADA") || starts_with(text, end, ":COLLADA")) {
            return true;
        }
    }
    return false;
}

// Leaves alone what the <asset> does not give.
static bool read_space(ob_collada *dae, const ob_xml *asset, ob_transform *space)
{
    const ob_xml *unit = ob_xml_child(asset, "unit");
    const ob_xml *up = ob_xml_child(asset, "up_axis");
    ob_word axis = {ob_xml_text(up), ob_xml_text(up) + strlen(ob_xml_text(up))};
    float meter = space->scale.x;

    if (!ob_collada_number(dae, unit, "meter", &meter)) {
        return false;
    }
    if (meter < 1e-12f) {
        return ob_collada_fail(dae, unit, "its meter should be above 0, but is %g.", meter);
    }
    space->scale = (ob_vec3){meter, meter, meter};

    if (ob_word_is(axis, "z_up")) {
        space->rotation = ob_quat_about(OB_AXIS_X, -OB_PI / 2);
    } else if (ob_word_is(axis, "x_up")) {
        space->rotation = ob_quat_about(OB_AXIS_Z, OB_PI / 2);
    } else if (ob_word_is(axis, "y_up")) {
        space->rotation = OB_QUAT_IDENTITY;
    } else if (axis.start != axis.end) {
        return ob_collada_fail(dae, up, "expected X_UP, Y_UP or Z_UP, but found \"%.64s\".",
                               axis.start);
    }
    return true;
}

static bool read_assets(ob_collada *dae, ob_transform *space)
{
    const ob_xml *asset = ob_xml_child(dae->root, "asset");
    const char *tool = ob_xml_text(ob_xml_descendant(asset, "authoring_tool"));

    // The standard names no colour space. Most programs write what their colour pickers show.
    dae->linear_colors = strstr(tool, "Blender") != NULL;
    dae->inverted_alpha = strstr(tool, "SketchUp 5") || strstr(tool, "SketchUp 6") ||
                          strstr(tool, "SketchUp 7.0") || strstr(tool, "FBX COLLADA");
    if (!read_space(dae, asset, space)) {
        return false;
    }
    for (const ob_xml *other = dae->root; other != NULL; other = other->following) {
        ob_transform own = *space;

        if (!ob_xml_is(other, "asset") ||
            !(ob_xml_is(other->parent, "node") || ob_xml_is(other->parent, "geometry") ||
              ob_xml_is(other->parent, "visual_scene"))) {
            continue;
        }
        if (!read_space(dae, other, &own)) {
            return false;
        }
        if (own.scale.x != space->scale.x || !ob_quat_equal(own.rotation, space->rotation)) {
            ob_collada_warn(dae, other, "the file's unit and up axis were used instead of these.");
        }
    }
    return true;
}

static bool fill_draft(ob_collada *dae)
{
    ob_collada_scene scene = {0};
    ob_buffer channels = {0};
    bool ok =
        ob_collada_scene_read(dae, &scene) && ob_collada_node_channels(dae, &scene, &channels);

    if (ok) {
        ob_collada_scene_draft(dae, &scene);
        ok = ob_collada_instances_draft(dae, &scene) && ob_collada_morph_channels(dae, &channels) &&
             ob_collada_clips_draft(dae, &scene, &channels);
    }
    ob_buffer_free(&scene.places);
    ob_buffer_free(&channels);
    return ok;
}

static bool read_document(ob_collada *dae)
{
    ob_import *import = dae->import;
    ob_transform space = OB_TRANSFORM_IDENTITY;

    dae->root = ob_xml_parse(import, dae->arena, dae->error);
    if (dae->root == NULL) {
        return false;
    }

    const char *version = ob_xml_attribute(dae->root, "version");
    if (strncmp(version, "1.", 2) == 0 && version[2] >= '0' && version[2] < '4') {
        return ob_fail(dae->error, OB_UNSUPPORTED_FORMAT,
                       "Line %u, <COLLADA>: this is version %.16s. Export as COLLADA 1.4 or 1.5.",
                       dae->root->line, version);
    }
    if (!ob_collada_index(dae) || !read_assets(dae, &space) || !fill_draft(dae)) {
        return false;
    }
    if (dae->draft.builder.rough_polygons > 0) {
        ob_import_warn(import,
                       "Concave faces were too intricate to cut, and may overlap themselves (%u). "
                       "Triangulate them when you export.",
                       dae->draft.builder.rough_polygons);
    }
    import->asset->model =
        ob_draft_finish(&dae->draft, import->asset->arena, &space, NULL, dae->error);

    const ob_model *model = import->asset->model;
    if (model != NULL && model->triangle_count == 0 && model->rig == NULL) {
        return ob_collada_fail(dae, dae->root, "the scene has neither polygons nor joints.");
    }
    return model != NULL;
}

bool ob_collada_read(ob_import *import, ob_error *error)
{
    ob_collada dae = {
        .import = import,
        .error = error,
        .arena = ob_arena_create(),
        .still_node = OB_NONE,
    };
    bool ok = dae.arena != NULL ? read_document(&dae) : ob_fail_memory(error);

    ob_draft_free(&dae.draft);
    ob_arena_release(dae.arena);
    return ok;
}
