#include "model/draft/parts.h"

#include "model/pose.h"

#include <assert.h>
#include <string.h>

static size_t keep_name(ob_draft *draft, const char *name)
{
    size_t offset = draft->names.size;

    ob_buffer_append(&draft->names, name, strlen(name) + 1);
    return offset;
}

uint32_t ob_draft_node(ob_draft *draft, const char *name, uint32_t parent, const ob_transform *rest,
                       bool is_joint)
{
    draft_node node = {keep_name(draft, name), parent, *rest, is_joint, 0};
    uint32_t index = DRAFT_COUNT(draft, nodes, draft_node);

    assert(parent == OB_NONE || parent < index || draft->nodes.failed);
    node.rest.rotation = ob_quat_normalize(rest->rotation);
    ob_buffer_append(&draft->nodes, &node, sizeof node);
    return index;
}

void ob_draft_role(ob_draft *draft, const char *role)
{
    if (!draft->nodes.failed) {
        DRAFT_ITEMS(draft, nodes, draft_node)
        [DRAFT_COUNT(draft, nodes, draft_node) - 1].role = keep_name(draft, role);
    }
}

void ob_draft_rigid_mesh(ob_draft *draft, uint32_t node)
{
    draft_mesh mesh = {.first_point = ob_builder_point_count(&draft->builder), .node = node};

    ob_buffer_append(&draft->meshes, &mesh, sizeof mesh);
}

void ob_draft_skinned_mesh(ob_draft *draft, const ob_matrix *shape, const ob_bind *binds,
                           uint32_t count)
{
    draft_mesh mesh = {
        .first_point = ob_builder_point_count(&draft->builder),
        .skinned = true,
        .shape = shape != NULL ? *shape : OB_MATRIX_IDENTITY,
        .first_bind = DRAFT_COUNT(draft, binds, ob_bind),
        .bind_count = count,
    };

    ob_buffer_append(&draft->meshes, &mesh, sizeof mesh);
    ob_buffer_append(&draft->binds, binds, count * sizeof *binds);
}

void ob_draft_weight(ob_draft *draft, uint32_t point, uint32_t bind, float weight)
{
    if (draft->meshes.failed || !(weight > 0)) {
        return;
    }

    const draft_mesh *mesh =
        DRAFT_ITEMS(draft, meshes, draft_mesh) + DRAFT_COUNT(draft, meshes, draft_mesh) - 1;
    draft_weight added = {point, (uint32_t)mesh->first_bind + bind, weight};

    assert(bind < mesh->bind_count);
    ob_buffer_append(&draft->weights, &added, sizeof added);
}

uint32_t ob_draft_morph(ob_draft *draft, const char *name, float weight)
{
    draft_morph morph = {keep_name(draft, name), weight};
    uint32_t index = DRAFT_COUNT(draft, morphs, draft_morph);

    ob_buffer_append(&draft->morphs, &morph, sizeof morph);
    return index;
}

void ob_draft_offset(ob_draft *draft, uint32_t morph, uint32_t point, ob_vec3 offset)
{
    if (!ob_vec3_equal(offset, OB_ZERO)) {
        ob_buffer_append(&draft->offsets, &(draft_offset){morph, point, offset},
                         sizeof(draft_offset));
    }
}

void ob_draft_clip(ob_draft *draft, const char *name, float start, float end)
{
    draft_clip clip = {keep_name(draft, name), start, end, DRAFT_COUNT(draft, tracks, draft_track)};

    ob_buffer_append(&draft->clips, &clip, sizeof clip);
}

void ob_draft_track(ob_draft *draft, const ob_track *track)
{
    draft_track added = {*track, OB_BUFFER_COUNT(&draft->keys, float)};

    assert(track->key_count > 0);
    ob_buffer_append(&draft->tracks, &added, sizeof added);
    ob_buffer_append(&draft->keys, track->times, track->key_count * sizeof(float));
    ob_buffer_append(&draft->keys, track->values, ob_track_size(track) * sizeof(float));
}

#define BUFFERS(draft)                                                                             \
    {                                                                                              \
        &(draft)->nodes, &(draft)->meshes, &(draft)->binds, &(draft)->weights, &(draft)->morphs,   \
            &(draft)->offsets, &(draft)->clips, &(draft)->tracks, &(draft)->keys, &(draft)->names, \
            NULL                                                                                   \
    }

static bool has_failed(ob_draft *draft)
{
    ob_buffer *const buffers[] = BUFFERS(draft);

    for (size_t i = 0; buffers[i] != NULL; i++) {
        if (buffers[i]->failed) {
            return true;
        }
    }
    return false;
}

void ob_draft_free(ob_draft *draft)
{
    ob_buffer *const buffers[] = BUFFERS(draft);

    for (size_t i = 0; buffers[i] != NULL; i++) {
        ob_buffer_free(buffers[i]);
    }
    ob_builder_free(&draft->builder);
}

// Well within what a float can square.
static bool is_sane(ob_vec3 point)
{
    return fabsf(point.x) < 1e12f && fabsf(point.y) < 1e12f && fabsf(point.z) < 1e12f;
}

static bool is_sane_matrix(const ob_matrix *matrix)
{
    bool sane = true;

    for (int i = 0; i < 12; i++) {
        sane = sane && fabsf(matrix->m[i / 4][i % 4]) < 1e12f;
    }
    return sane;
}

// A model of joints alone is as large as they are.
static bool measure(finisher *self)
{
    ob_model *model = self->model;
    ob_points points;
    ob_pose pose;

    if (!ob_pose_init(&pose, self->scratch, model) ||
        !ob_pose_points(&pose, model, self->scratch, &points)) {
        return ob_fail_memory(self->error);
    }

    for (uint32_t i = 0; i < self->joint_count; i++) {
        if (!is_sane_matrix(&pose.joints[i]) || !is_sane_matrix(&self->joints[i].inverse_bind)) {
            return ob_fail(self->error, OB_BAD_FILE,
                           "The joint \"%s\" has an absurd size or place.", self->joints[i].name);
        }
    }
    for (uint32_t i = 0; i < (points.count > 0 ? points.count : self->joint_count); i++) {
        ob_vec3 point = points.count > 0 ? ob_points_get(&points, i)
                                         : ob_matrix_point(&pose.joints[i], OB_ZERO);

        if (!is_sane(point) || (points.count > 0 && !is_sane(ob_points_get(&model->points, i)))) {
            return ob_fail(self->error, OB_BAD_FILE, "Point %u ends up absurdly far away.", i);
        }
        model->lower = i == 0 ? point : ob_vec3_min(model->lower, point);
        model->upper = i == 0 ? point : ob_vec3_max(model->upper, point);
    }
    return true;
}

ob_model *ob_draft_finish(ob_draft *draft, ob_arena *arena, const ob_transform *root,
                          uint32_t *joints, ob_error *error)
{
    finisher self = {
        .draft = draft,
        .arena = arena,
        .scratch = ob_arena_create(),
        .root = root != NULL ? *root : OB_TRANSFORM_IDENTITY,
        .error = error,
        .model = has_failed(draft) ? NULL : ob_builder_finish(&draft->builder, arena),
    };
    bool ok = ((self.model != NULL && self.scratch != NULL) || ob_fail_memory(error)) &&
              ob_draft_find_joints(&self) && ob_draft_bind_meshes(&self) &&
              ob_draft_gather_morphs(&self) && ob_draft_gather_clips(&self) && measure(&self);

    for (uint32_t i = 0; ok && joints != NULL && i < DRAFT_COUNT(draft, nodes, draft_node); i++) {
        joints[i] = self.places[i].joint;
    }
    ob_arena_release(self.scratch);
    ob_draft_free(draft);
    return ok ? self.model : NULL;
}
