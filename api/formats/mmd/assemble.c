#include "formats/mmd/file.h"

#include "formats/images/image.h"
#include "import/srgb.h"
#include "model/draft/draft.h"

// What the draft and the model take for each, in bytes.
enum {
    BONE_COST = 1024,
    MORPH_COST = 1024,
    PART_COST = 1024,
    WEIGHT_COST = 96,
    OFFSET_COST = 64,
};

typedef struct assembly {
    ob_mmd_file *file;
    ob_mmd_cursor *in;
    ob_draft draft;
    ob_bind *binds; // for each bone
} assembly;

static const char *name_or_number(ob_mmd_cursor *in, const char *name, const char *kind,
                                  uint32_t index)
{
    if (name[0] == '\0') {
        name = ob_arena_format(in->scratch, "%s.%u", kind, index);
        in->failed = in->failed || (name == NULL && !ob_fail_memory(in->error));
    }
    return name != NULL ? name : kind;
}

// Its parent has been added.
static void add_bone(assembly *self, uint32_t index)
{
    const ob_mmd_bone *bone = &self->file->bones[index];
    ob_transform rest = OB_TRANSFORM_IDENTITY;
    uint32_t parent = OB_NONE;

    rest.position = bone->position;
    self->binds[index].inverse_bind = ob_matrix_into(&rest);
    if (bone->parent != OB_NONE) {
        rest.position = ob_sub(bone->position, self->file->bones[bone->parent].position);
        parent = self->binds[bone->parent].node;
    }
    self->binds[index].node = ob_draft_node(
        &self->draft, name_or_number(self->in, bone->name, "bone", index), parent, &rest, true);
}

// In the file's order, except that a bone's ancestors are brought in front of it.
static bool add_bones(assembly *self)
{
    const ob_mmd_file *file = self->file;

    if (file->bone_count > OB_JOINT_LIMIT) {
        return ob_fail(self->in->error, OB_LIMIT, "The file has %u bones, and the limit is %d.",
                       file->bone_count, OB_JOINT_LIMIT);
    }

    uint32_t *waiting = OB_MMD_NEW(self->in, uint32_t, file->bone_count);
    bool *added = OB_MMD_NEW(self->in, bool, file->bone_count);

    self->binds = OB_MMD_NEW(self->in, ob_bind, file->bone_count);
    ob_mmd_charge(self->in, file->bone_count, BONE_COST);
    for (uint32_t i = 0; i < file->bone_count && !self->in->failed; i++) {
        uint32_t count = 0;

        for (uint32_t at = i; at != OB_NONE && !added[at]; at = file->bones[at].parent) {
            if (count == file->bone_count) {
                ob_mmd_fail(self->in, file->bones[at].place, "\"%s\" is its own ancestor",
                            file->bones[at].name);
                return false;
            }
            waiting[count++] = at;
        }
        while (count-- > 0) {
            add_bone(self, waiting[count]);
            added[waiting[count]] = true;
        }
    }
    return !self->in->failed;
}

// A slot that has no weight may hold any index.
static void add_weights(assembly *self, const ob_mmd_vertex *vertex, uint32_t point)
{
    for (int i = 0; i < OB_MMD_WEIGHTS; i++) {
        if (vertex->weights[i] <= 0 || vertex->bones[i] == OB_NONE) {
            continue;
        }
        if (vertex->bones[i] >= self->file->bone_count) {
            ob_mmd_fail(self->in, vertex->place, "there is no bone %u, since the file has %u",
                        vertex->bones[i], self->file->bone_count);
        } else if (ob_mmd_charge(self->in, 1, WEIGHT_COST)) {
            ob_draft_weight(&self->draft, point, vertex->bones[i], vertex->weights[i]);
        }
    }
}

static bool add_points(assembly *self)
{
    const ob_mmd_file *file = self->file;

    if (file->bone_count > 0) {
        ob_draft_skinned_mesh(&self->draft, NULL, self->binds, file->bone_count);
    } else {
        ob_draft_rigid_mesh(&self->draft, OB_NONE);
    }
    for (uint32_t i = 0; i < file->vertex_count && !self->in->failed; i++) {
        ob_builder_point(&self->draft.builder, file->vertices[i].position);
        if (file->bone_count > 0) {
            add_weights(self, &file->vertices[i], i);
        }
    }
    return !self->in->failed;
}

// MMD blends everything, and relies on the order of the materials. Other renderers sort what
// blends, so a texture only cuts holes unless its material is see-through too.
static bool add_part(assembly *self, const ob_mmd_material *source)
{
    ob_material material = {
        .name = name_or_number(self->in, source->name, "material", source->place.index),
        .color = ob_from_srgb(source->color),
        .opacity = ob_clamp(source->opacity, 0, 1),
        .roughness = 1,
        .double_sided = source->double_sided,
        .cutoff = 0.5f,
    };

    if (!ob_mmd_charge(self->in, 1, PART_COST) ||
        (source->texture[0] != '\0' && !ob_image_from_path(self->in->import, source->texture,
                                                           &material.texture, self->in->error))) {
        return false;
    }
    if (material.texture != NULL && material.texture->has_alpha) {
        material.alpha = material.opacity < 1 ? OB_ALPHA_BLENDS : OB_ALPHA_CUTS;
    }
    ob_builder_add_part(&self->draft.builder, &material);
    return true;
}

static void add_triangle(assembly *self, const uint32_t *clockwise)
{
    const uint32_t points[] = {clockwise[0], clockwise[2], clockwise[1]};
    ob_corner corners[3];

    for (int i = 0; i < 3; i++) {
        const ob_mmd_vertex *vertex = &self->file->vertices[points[i]];

        corners[i] = (ob_corner){
            .vertex = {points[i], vertex->normal, {vertex->uv[0], vertex->uv[1]}, OB_WHITE},
            .smoothing = 1,
        };
    }
    ob_builder_polygon(&self->draft.builder, corners, 3);
}

static bool add_triangles(assembly *self)
{
    const ob_mmd_file *file = self->file;
    const ob_mmd_material plain = {.name = "plain", .color = OB_WHITE, .opacity = 1, .texture = ""};
    uint32_t at = 0;

    for (uint32_t i = 0; at < file->corner_count || i < file->material_count; i++) {
        const ob_mmd_material *material = i < file->material_count ? &file->materials[i] : &plain;
        uint32_t left = file->corner_count - at;
        uint32_t count = material != &plain ? material->corner_count : left;

        if (count > left || count % 3 != 0) {
            ob_mmd_fail(self->in, material->place,
                        "it claims %u corners, which are not whole triangles of the %u left", count,
                        left);
            return false;
        }
        if (material == &plain) {
            ob_import_warn(self->in->import, "Triangles with no material are white (%u).",
                           left / 3);
        }
        if (count > 0 && !add_part(self, material)) {
            return false;
        }
        for (uint32_t end = at + count; at < end; at += 3) {
            add_triangle(self, &file->corners[at]);
        }
    }
    return true;
}

static void add_offsets(assembly *self, uint32_t morph, const ob_mmd_morph *source, float share)
{
    if (!ob_mmd_charge(self->in, source->offset_count, OFFSET_COST)) {
        return;
    }
    for (uint32_t i = 0; i < source->offset_count; i++) {
        ob_draft_offset(&self->draft, morph, source->offsets[i].vertex,
                        ob_scale(source->offsets[i].offset, share));
    }
}

// Even a morph that moves no point keeps its name, so that what was made for the model finds it.
static bool add_morphs(assembly *self)
{
    ob_mmd_file *file = self->file;

    for (uint32_t i = 0; i < file->morph_count && ob_mmd_charge(self->in, 1, MORPH_COST); i++) {
        const ob_mmd_morph *source = &file->morphs[i];
        const char *name = name_or_number(self->in, source->name, "morph", i);
        uint32_t morph = ob_draft_morph(&self->draft, name, 0);
        bool nested = false;

        add_offsets(self, morph, source, 1);
        for (uint32_t j = 0; j < source->member_count; j++) {
            ob_mmd_member member = source->members[j];

            if (member.morph != OB_NONE) {
                add_offsets(self, morph, &file->morphs[member.morph], member.share);
                nested = nested || file->morphs[member.morph].member_count > 0;
            }
        }
        if (nested) {
            ob_mmd_lose(file, OB_MMD_NESTED_GROUPS, name);
        }
    }
    return !self->in->failed;
}

static bool keep_name(assembly *self, const char **name, const char *kind, uint32_t index)
{
    *name =
        ob_arena_text(self->in->import->asset->arena, name_or_number(self->in, *name, kind, index));
    return *name != NULL && !self->in->failed;
}

// `joints` has the joint of each node.
static bool keep_physique(assembly *self, const uint32_t *joints, ob_physique *physique)
{
    const ob_mmd_file *file = self->file;
    ob_arena *arena = self->in->import->asset->arena;
    ob_model_body *bodies = OB_ARENA_NEW(arena, ob_model_body, file->body_count);
    ob_model_hinge *hinges = OB_ARENA_NEW(arena, ob_model_hinge, file->hinge_count);
    bool ok = bodies != NULL && hinges != NULL;

    for (uint32_t i = 0; ok && i < file->body_count; i++) {
        bodies[i] = file->bodies[i];
        if (bodies[i].joint != OB_NONE) {
            bodies[i].joint = joints[self->binds[bodies[i].joint].node];
        }
        ok = keep_name(self, &bodies[i].name, "body", i);
    }
    for (uint32_t i = 0; ok && i < file->hinge_count; i++) {
        hinges[i] = file->hinges[i];
        ok = keep_name(self, &hinges[i].name, "joint", i);
    }
    *physique = (ob_physique){bodies, file->body_count, hinges, .hinge_count = file->hinge_count};
    return ok || ob_fail_memory(self->in->error);
}

static bool finish(assembly *self)
{
    ob_asset *asset = self->in->import->asset;
    uint32_t *joints = OB_MMD_NEW(self->in, uint32_t, self->file->bone_count);

    if (!ob_mmd_charge(self->in, self->file->body_count, 2 * sizeof(ob_model_body)) ||
        !ob_mmd_charge(self->in, self->file->hinge_count, 2 * sizeof(ob_model_hinge))) {
        return false;
    }

    ob_model *model = ob_draft_finish(&self->draft, asset->arena, NULL, joints, self->in->error);

    asset->model = model;
    return model != NULL && keep_physique(self, joints, &model->physique);
}

bool ob_mmd_assemble(ob_mmd_file *file)
{
    assembly self = {.file = file, .in = &file->in};
    bool ok = add_bones(&self) && add_points(&self) && add_triangles(&self) && add_morphs(&self) &&
              finish(&self);

    ob_draft_free(&self.draft);
    return ok;
}
