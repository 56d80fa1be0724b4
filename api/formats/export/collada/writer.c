#include "formats/export/collada/writer.h"

#include "formats/export/collada/document.h"

// The schema demands dates. These are fixed, so that one model always gives the same file.
static const char head[] =
    "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n"
    "<COLLADA xmlns=\"http://www.collada.org/2005/11/COLLADASchema\" version=\"1.4.1\">\n"
    "<asset>\n"
    "<contributor><authoring_tool>obake</authoring_tool></contributor>\n"
    "<created>1970-01-01T00:00:00Z</created>\n"
    "<modified>1970-01-01T00:00:00Z</modified>\n"
    "<unit name=\"meter\" meter=\"1\"/>\n"
    "<up_axis>Y_UP</up_axis>\n"
    "</asset>\n";

static bool write_document(const ob_dae *file, ob_error *error)
{
    ob_buffer_text(file->out, head);
    if (!ob_dae_add_materials(file, error) || !ob_dae_add_geometries(file, error) ||
        !ob_dae_add_controllers(file, error) || !ob_dae_add_clips(file, error) ||
        !ob_dae_add_scene(file, error)) {
        return false;
    }
    ob_buffer_text(file->out, "</COLLADA>\n");
    return !file->out->failed || ob_fail_memory(error);
}

bool ob_collada_write(const ob_model *model, ob_buffer *out, ob_error *error)
{
    ob_dae file = {.model = model, .scratch = ob_arena_create(), .out = out, .start = out->size};
    bool ok = (file.scratch != NULL || ob_fail_memory(error)) && write_document(&file, error);

    ob_arena_release(file.scratch);
    return ok;
}
