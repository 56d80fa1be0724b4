#include "formats/mmd/file.h"

static const char *const loss_texts[OB_MMD_LOSS_COUNT] = {
    [OB_MMD_SPHERICAL_WEIGHTS] = "Vertices with SDEF or QDEF weights are blended linearly",
    [OB_MMD_LINES] = "Materials that draw points or lines are drawn as triangles",
    [OB_MMD_IK] = "IK chains were dropped, so their bones do not follow their targets",
    [OB_MMD_INHERITANCE] = "Bones follow only their parents, not others that they inherit from",
    [OB_MMD_BONE_MORPHS] = "Bone morphs do nothing",
    [OB_MMD_UV_MORPHS] = "UV morphs do nothing",
    [OB_MMD_MATERIAL_MORPHS] = "Material morphs do nothing",
    [OB_MMD_SWITCH_MORPHS] = "Flip and impulse morphs do nothing",
    [OB_MMD_NESTED_GROUPS] = "Group morphs leave out the groups inside them",
    [OB_MMD_SPECIAL_JOINTS] = "Point, cone, slider and hinge joints are read as 6DOF joints",
    [OB_MMD_SOFT_BODIES] = "Soft bodies were dropped",
};

void ob_mmd_lose(ob_mmd_file *file, ob_mmd_loss loss, const char *name)
{
    if (file->losses[loss].count++ == 0) {
        file->losses[loss].first = name;
    }
}

static void warn_of_losses(const ob_mmd_file *file)
{
    for (int i = 0; i < OB_MMD_LOSS_COUNT; i++) {
        uint32_t count = file->losses[i].count;

        if (count > 0 && file->losses[i].first[0] != '\0') {
            ob_import_warn(file->in.import, "%s (%u, first \"%s\").", loss_texts[i], count,
                           file->losses[i].first);
        } else if (count > 0) {
            ob_import_warn(file->in.import, "%s (%u).", loss_texts[i], count);
        }
    }
}

bool ob_mmd_read(ob_import *import, void (*parse)(ob_mmd_file *file), ob_error *error)
{
    ob_mmd_file file = {
        .in = {.import = import,
               .error = error,
               .scratch = ob_arena_create(),
               .shift_jis = {.name = OB_SHIFT_JIS}},
    };

    if (file.in.scratch == NULL) {
        return ob_fail_memory(error);
    }
    ob_mmd_section(&file.in, "the header");
    parse(&file);

    bool ok = !file.in.failed && ob_mmd_assemble(&file);

    if (ok) {
        warn_of_losses(&file);
    }
    ob_code_page_close(&file.in.shift_jis);
    ob_buffer_free(&file.in.text);
    ob_arena_release(file.in.scratch);
    return ok;
}
