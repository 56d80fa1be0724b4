// PMX's bones and morphs.
#include "formats/mmd/pmx_reader.h"

enum bone_flag {
    TIP_IS_A_BONE = 0x0001,
    HAS_IK = 0x0020,
    INHERITS = 0x0300,
    HAS_FIXED_AXIS = 0x0400,
    HAS_LOCAL_AXES = 0x0800,
    HAS_OUTSIDE_PARENT = 0x2000,
};

enum morph_kind {
    GROUP_MORPH,
    VERTEX_MORPH,
    BONE_MORPH,
    FIRST_UV_MORPH,
    LAST_UV_MORPH = 7,
    MATERIAL_MORPH,
    FLIP_MORPH,
    IMPULSE_MORPH,
};

static void skip_chain(reader *pmx)
{
    ob_mmd_skip(pmx->in, pmx->widths.bone + 4 + FLOATS(1)); // its end, and how it is solved

    uint32_t links = ob_mmd_count(pmx->in, 4, pmx->widths.bone + 1);
    for (uint32_t i = 0; i < links && !pmx->in->failed; i++) {
        ob_mmd_skip(pmx->in, pmx->widths.bone);

        bool limited = ob_mmd_unsigned(pmx->in, 1) != 0;
        ob_mmd_skip(pmx->in, limited ? FLOATS(6) : 0);
    }
}

static void read_bone(reader *pmx, ob_mmd_bone *bone)
{
    ob_mmd_cursor *in = pmx->in;

    bone->place = in->place;
    bone->name = ob_pmx_name(pmx);
    bone->position = ob_mmd_position(in);
    bone->parent = ob_mmd_optional(pmx->file, pmx->widths.bone, "bone", pmx->file->bone_count);
    ob_mmd_skip(in, 4); // its turn in the order of solving

    uint32_t flags = ob_mmd_unsigned(in, 2);
    ob_mmd_skip(in, (flags & TIP_IS_A_BONE) != 0 ? pmx->widths.bone : FLOATS(3));
    if ((flags & INHERITS) != 0) {
        ob_mmd_lose(pmx->file, OB_MMD_INHERITANCE, bone->name);
        ob_mmd_skip(in, pmx->widths.bone + FLOATS(1));
    }
    ob_mmd_skip(in, (flags & HAS_FIXED_AXIS) != 0 ? FLOATS(3) : 0);
    ob_mmd_skip(in, (flags & HAS_LOCAL_AXES) != 0 ? FLOATS(6) : 0);
    ob_mmd_skip(in, (flags & HAS_OUTSIDE_PARENT) != 0 ? 4 : 0);
    if ((flags & HAS_IK) != 0) {
        ob_mmd_lose(pmx->file, OB_MMD_IK, bone->name);
        skip_chain(pmx);
    }
}

void ob_pmx_read_bones(reader *pmx)
{
    ob_mmd_file *file = pmx->file;

    file->bone_count = ob_mmd_list(pmx->in, "the bones", 4, NAMES_SIZE + FLOATS(5));
    file->bones = OB_MMD_NEW(pmx->in, ob_mmd_bone, file->bone_count);
    for (uint32_t i = 0; ob_mmd_record(pmx->in, "bone", i, file->bone_count); i++) {
        read_bone(pmx, &file->bones[i]);
    }
}

static void read_offsets(reader *pmx, ob_mmd_morph *morph)
{
    morph->offset_count = ob_mmd_count(pmx->in, 4, pmx->widths.vertex + FLOATS(3));
    morph->offsets = OB_MMD_NEW(pmx->in, ob_mmd_offset, morph->offset_count);
    for (uint32_t i = 0; i < morph->offset_count && !pmx->in->failed; i++) {
        morph->offsets[i].vertex =
            ob_mmd_reference(pmx->file, pmx->widths.vertex, "vertex", pmx->file->vertex_count);
        morph->offsets[i].offset = ob_mmd_position(pmx->in);
    }
}

static void read_members(reader *pmx, ob_mmd_morph *morph)
{
    morph->member_count = ob_mmd_count(pmx->in, 4, pmx->widths.morph + FLOATS(1));
    morph->members = OB_MMD_NEW(pmx->in, ob_mmd_member, morph->member_count);
    for (uint32_t i = 0; i < morph->member_count && !pmx->in->failed; i++) {
        morph->members[i].morph =
            ob_mmd_optional(pmx->file, pmx->widths.morph, "morph", pmx->file->morph_count);
        morph->members[i].share = ob_mmd_number(pmx->in);
    }
}

static void skip_morph(reader *pmx, const ob_mmd_morph *morph, ob_mmd_loss loss, size_t item_size)
{
    ob_mmd_lose(pmx->file, loss, morph->name);
    ob_mmd_skip(pmx->in, ob_mmd_count(pmx->in, 4, item_size) * item_size);
}

static void read_morph(reader *pmx, ob_mmd_morph *morph)
{
    morph->name = ob_pmx_name(pmx);
    ob_mmd_skip(pmx->in, 1); // its panel

    switch (ob_pmx_byte(pmx, "its kind", IMPULSE_MORPH)) {
    case GROUP_MORPH:
        read_members(pmx, morph);
        break;
    case VERTEX_MORPH:
        read_offsets(pmx, morph);
        break;
    case BONE_MORPH:
        skip_morph(pmx, morph, OB_MMD_BONE_MORPHS, pmx->widths.bone + FLOATS(7));
        break;
    case MATERIAL_MORPH:
        skip_morph(pmx, morph, OB_MMD_MATERIAL_MORPHS, pmx->widths.material + 1 + FLOATS(28));
        break;
    case FLIP_MORPH:
        skip_morph(pmx, morph, OB_MMD_SWITCH_MORPHS, pmx->widths.morph + FLOATS(1));
        break;
    case IMPULSE_MORPH:
        skip_morph(pmx, morph, OB_MMD_SWITCH_MORPHS, pmx->widths.body + 1 + FLOATS(6));
        break;
    default:
        skip_morph(pmx, morph, OB_MMD_UV_MORPHS, pmx->widths.vertex + FLOATS(4));
        break;
    }
}

void ob_pmx_read_morphs(reader *pmx)
{
    ob_mmd_file *file = pmx->file;

    file->morph_count = ob_mmd_list(pmx->in, "the morphs", 4, NAMES_SIZE + 6);
    file->morphs = OB_MMD_NEW(pmx->in, ob_mmd_morph, file->morph_count);
    for (uint32_t i = 0; ob_mmd_record(pmx->in, "morph", i, file->morph_count); i++) {
        read_morph(pmx, &file->morphs[i]);
    }
}
