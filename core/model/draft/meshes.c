// Brings a draft's meshes into one space, on one skeleton.
//
// A file gives each mesh its own inverse bind matrices, B. A model has one for each joint. Where
// two meshes differ only in the space X that they were modelled in, moving the points by X and
// using B X^-1 makes them agree.
#include "model/draft/parts.h"

#include <string.h>

typedef struct binder {
    finisher *finish;
    bool *bound;           // for each joint: whether its inverse bind matrix is settled
    uint32_t *latest_twin; // for each joint; 0 for none
    ob_matrix *worlds;     // for each joint, at rest
    uint32_t *bind_joints; // for each of the draft's binds; OB_NONE if no weight uses it
    uint32_t *carriers;    // for each point that has no weights: its joint, or OB_NONE
    uint32_t *starts;      // of each point's influences
} binder;

static bool agree(const ob_matrix *a, const ob_matrix *b)
{
    float sizes[2] = {0, 0}; // of the linear part, and of the shift
    float gaps[2] = {0, 0};

    for (int i = 0; i < 12; i++) {
        int part = i % 4 == 3;

        sizes[part] = ob_max(sizes[part], fabsf(a->m[i / 4][i % 4]));
        gaps[part] = ob_max(gaps[part], fabsf(a->m[i / 4][i % 4] - b->m[i / 4][i % 4]));
    }
    return gaps[0] <= 1e-4f * sizes[0] && gaps[1] <= 1e-4f * (sizes[0] + sizes[1]);
}

// The joint to bind to with this matrix: `joint`, or a twin that sits on it. OB_NONE on an error.
static uint32_t settle(binder *self, uint32_t joint, const ob_matrix *inverse_bind)
{
    finisher *finish = self->finish;
    uint32_t twin = self->latest_twin[joint];

    if (self->bound[joint] && agree(&finish->joints[joint].inverse_bind, inverse_bind)) {
        return joint;
    }
    if (twin != 0 && agree(&finish->joints[twin].inverse_bind, inverse_bind)) {
        return twin;
    }

    uint32_t chosen = joint;
    if (self->bound[joint]) {
        chosen =
            ob_draft_add_joint(finish, finish->joints[joint].name, joint, &OB_TRANSFORM_IDENTITY);
        self->latest_twin[joint] = chosen;
    }
    if (chosen != OB_NONE) {
        finish->joints[chosen].inverse_bind = *inverse_bind;
        self->bound[chosen] = true;
    }
    return chosen;
}

// X, and its inverse, for a mesh that is bound to `joint` by B. It agrees with what the joint has
// already, or else leaves the points where that joint puts them at rest.
static void choose_space(const binder *self, uint32_t joint, const ob_matrix *bind,
                         ob_matrix *space, ob_matrix *back)
{
    ob_matrix from_joint = self->worlds[joint];

    if (self->bound[joint]) {
        ob_matrix_invert(&self->finish->joints[joint].inverse_bind, &from_joint);
    }
    *space = ob_matrix_mul(&from_joint, bind);

    // Rounding is no reason to move the points.
    if (agree(&OB_MATRIX_IDENTITY, space) || !ob_matrix_invert(space, back)) {
        *space = OB_MATRIX_IDENTITY;
        *back = OB_MATRIX_IDENTITY;
    }
}

static uint32_t end_of(const finisher *finish, const draft_mesh *mesh)
{
    const draft_mesh *meshes = DRAFT_ITEMS(finish->draft, meshes, draft_mesh);
    bool is_last = mesh + 1 == meshes + DRAFT_COUNT(finish->draft, meshes, draft_mesh);

    return is_last ? finish->model->points.count : mesh[1].first_point;
}

// A part that rests scaled to almost nothing, and is scaled up by a clip, would have its shape
// rounded away if its points were moved to where they rest. Such a mesh stays in its own space.
static void keep_shape(const finisher *finish, const draft_mesh *mesh, const ob_matrix *shape,
                       ob_matrix *space, ob_matrix *back)
{
    uint32_t end = end_of(finish, mesh);
    float size = 0;
    float lost = 0;

    for (uint32_t i = mesh->first_point; i < end; i++) {
        ob_vec3 point = ob_matrix_point(shape, ob_points_get(&finish->model->points, i));
        ob_vec3 returned = ob_matrix_point(back, ob_matrix_point(space, point));

        size = ob_max(size, ob_length(point));
        lost = ob_max(lost, ob_distance(point, returned));
    }
    if (lost > 1e-4f * size) {
        // Only the mirror is kept, which decides the way that the triangles face.
        *back = OB_MATRIX_IDENTITY;
        back->m[0][0] = ob_matrix_mirrors(space) ? -1 : 1;
        *space = *back;
    }
}

static uint32_t joint_of(const binder *self, const ob_bind *bind)
{
    return self->finish->places[bind->node].joint;
}

// The used bind to take the mesh's space from: the highest in the tree, and a settled one first.
static const ob_bind *leading_bind(const binder *self, const draft_mesh *mesh)
{
    const ob_bind *binds = DRAFT_ITEMS(self->finish->draft, binds, ob_bind);
    const ob_bind *leader = NULL;
    uint32_t best = OB_NONE;

    for (size_t i = mesh->first_bind; i < mesh->first_bind + mesh->bind_count; i++) {
        uint32_t joint = joint_of(self, &binds[i]);
        uint32_t rank = joint + (self->bound[joint] ? 0 : OB_JOINT_LIMIT);

        if (self->bind_joints[i] != OB_NONE && rank < best) {
            leader = &binds[i];
            best = rank;
        }
    }
    return leader;
}

// Sets the matrices for its points with weights, and for those without.
static bool bind_skinned(binder *self, const draft_mesh *mesh, ob_matrix matrices[2])
{
    const ob_bind *binds = DRAFT_ITEMS(self->finish->draft, binds, ob_bind);
    const ob_bind *leader = leading_bind(self, mesh);
    ob_matrix root = ob_matrix_from(&self->finish->root);
    ob_matrix space = OB_MATRIX_IDENTITY;
    ob_matrix back = OB_MATRIX_IDENTITY;

    if (leader != NULL) {
        choose_space(self, joint_of(self, leader), &leader->inverse_bind, &space, &back);
        keep_shape(self->finish, mesh, &mesh->shape, &space, &back);
    }
    matrices[0] = ob_matrix_mul(&root, &mesh->shape);
    matrices[1] = ob_matrix_mul(&space, &mesh->shape);

    for (size_t i = mesh->first_bind; i < mesh->first_bind + mesh->bind_count; i++) {
        if (self->bind_joints[i] != OB_NONE) {
            ob_matrix inverse_bind = ob_matrix_mul(&binds[i].inverse_bind, &back);

            self->bind_joints[i] = settle(self, joint_of(self, &binds[i]), &inverse_bind);
            if (self->bind_joints[i] == OB_NONE) {
                return false;
            }
        }
    }
    return true;
}

static bool bind_rigid(binder *self, const draft_mesh *mesh, ob_matrix *matrix, uint32_t *carrier)
{
    const finisher *finish = self->finish;
    const node_place *place = mesh->node != OB_NONE ? &finish->places[mesh->node] : NULL;

    *carrier = place == NULL ? OB_NONE : place->joint != OB_NONE ? place->joint : place->carrier;
    if (*carrier == OB_NONE) {
        *matrix = place != NULL ? place->world : ob_matrix_from(&finish->root);
        return true;
    }

    ob_matrix space;
    ob_matrix inverse_bind;

    choose_space(self, *carrier, &OB_MATRIX_IDENTITY, &space, &inverse_bind);
    keep_shape(finish, mesh, &place->to_joint, &space, &inverse_bind);
    *matrix = ob_matrix_mul(&space, &place->to_joint);
    *carrier = settle(self, *carrier, &inverse_bind);
    return *carrier != OB_NONE;
}

static bool bind_mesh(binder *self, uint32_t index)
{
    finisher *finish = self->finish;
    const draft_mesh *mesh = &DRAFT_ITEMS(finish->draft, meshes, draft_mesh)[index];
    uint32_t end = end_of(finish, mesh);
    ob_matrix *matrices = OB_ARENA_NEW(finish->scratch, ob_matrix, 2);
    uint32_t carrier = OB_NONE;

    if (matrices == NULL) {
        return ob_fail_memory(finish->error);
    }
    if (!(mesh->skinned ? bind_skinned(self, mesh, matrices)
                        : bind_rigid(self, mesh, matrices, &carrier))) {
        return false;
    }
    for (uint32_t point = mesh->first_point; point < end; point++) {
        finish->carried_by[point] = &matrices[self->starts[point + 1] > 0];
        self->carriers[point] = carrier;
    }
    return true;
}

// The model is still ours to change.
static void carry_points(const finisher *finish)
{
    const ob_model *model = finish->model;
    ob_vertex *vertices = (ob_vertex *)model->vertices;
    ob_triangle *triangles = (ob_triangle *)model->triangles;

    for (uint32_t i = 0; i < model->points.count; i++) {
        ob_points_set(&model->points, i,
                      ob_matrix_point(finish->carried_by[i], ob_points_get(&model->points, i)));
    }
    for (uint32_t i = 0; i < model->vertex_count; i++) {
        vertices[i].normal =
            ob_matrix_normal(finish->carried_by[vertices[i].point], vertices[i].normal);
    }
    for (uint32_t i = 0; i < model->triangle_count; i++) {
        const uint32_t *corners = triangles[i].vertices;

        if (ob_matrix_mirrors(finish->carried_by[vertices[corners[0]].point])) {
            triangles[i] = (ob_triangle){{corners[0], corners[2], corners[1]}};
        }
    }
}

static void normalize_weights(ob_influence *influences, uint32_t count)
{
    double sum = 0;

    for (uint32_t i = 0; i < count; i++) {
        sum += influences[i].weight;
    }
    for (uint32_t i = 0; i < count; i++) {
        influences[i].weight = (float)(influences[i].weight / sum);
    }
}

// `starts` comes in holding each point's number of weights, one place on.
static bool build_rig(binder *self)
{
    finisher *finish = self->finish;
    const draft_weight *weights = DRAFT_ITEMS(finish->draft, weights, draft_weight);
    uint32_t point_count = finish->model->points.count;
    uint32_t *starts = OB_ARENA_NEW(finish->arena, uint32_t, point_count + 1);
    ob_rig *rig = OB_ARENA_NEW(finish->arena, ob_rig, 1);

    if (starts == NULL || rig == NULL) {
        return ob_fail_memory(finish->error);
    }
    for (uint32_t i = 0; i < point_count; i++) {
        starts[i + 1] = starts[i] + (self->starts[i + 1] > 0 ? self->starts[i + 1] : 1);
    }

    ob_influence *influences = OB_ARENA_NEW(finish->arena, ob_influence, starts[point_count]);
    rig->joints =
        ob_arena_copy(finish->arena, finish->joints, finish->joint_count, sizeof(ob_joint));
    if (influences == NULL || rig->joints == NULL) {
        return ob_fail_memory(finish->error);
    }

    for (uint32_t i = 0; i < point_count; i++) {
        uint32_t carrier = self->carriers[i];

        influences[starts[i]] =
            (ob_influence){carrier != OB_NONE ? carrier : finish->joint_count, 1};
        self->starts[i] = starts[i];
    }
    for (uint32_t i = 0; i < DRAFT_COUNT(finish->draft, weights, draft_weight); i++) {
        influences[self->starts[weights[i].point]++] =
            (ob_influence){self->bind_joints[weights[i].bind], weights[i].weight};
    }
    for (uint32_t i = 0; i < point_count; i++) {
        normalize_weights(&influences[starts[i]], starts[i + 1] - starts[i]);
    }

    rig->joint_count = finish->joint_count;
    rig->starts = starts;
    rig->influences = influences;
    finish->model->rig = rig;
    return ob_rig_finish(rig, finish->arena, point_count) || ob_fail_memory(finish->error);
}

static bool prepare(binder *self)
{
    finisher *finish = self->finish;
    const ob_draft *draft = finish->draft;
    uint32_t point_count = finish->model->points.count;
    uint32_t bind_count = DRAFT_COUNT(draft, binds, ob_bind);
    ob_matrix *root = OB_ARENA_NEW(finish->scratch, ob_matrix, 1);

    self->bound = OB_ARENA_NEW(finish->scratch, bool, OB_JOINT_LIMIT);
    self->latest_twin = OB_ARENA_NEW(finish->scratch, uint32_t, OB_JOINT_LIMIT);
    self->worlds = OB_ARENA_NEW(finish->scratch, ob_matrix, finish->joint_count);
    self->bind_joints = OB_ARENA_NEW(finish->scratch, uint32_t, bind_count);
    self->carriers = OB_ARENA_NEW(finish->scratch, uint32_t, point_count);
    self->starts = OB_ARENA_NEW(finish->scratch, uint32_t, point_count + 1);
    finish->carried_by = OB_ARENA_NEW(finish->scratch, const ob_matrix *, point_count);
    if (root == NULL || self->bound == NULL || self->latest_twin == NULL || self->worlds == NULL ||
        self->bind_joints == NULL || self->carriers == NULL || self->starts == NULL ||
        finish->carried_by == NULL) {
        return ob_fail_memory(finish->error);
    }

    // Points from before the first mesh move with nothing.
    *root = ob_matrix_from(&finish->root);
    for (uint32_t i = 0; i < point_count; i++) {
        finish->carried_by[i] = root;
        self->carriers[i] = OB_NONE;
    }
    for (uint32_t i = 0; i < DRAFT_COUNT(draft, nodes, draft_node); i++) {
        if (finish->places[i].joint != OB_NONE) {
            self->worlds[finish->places[i].joint] = finish->places[i].world;
        }
    }

    memset(self->bind_joints, 0xFF, bind_count * sizeof *self->bind_joints);
    for (uint32_t i = 0; i < DRAFT_COUNT(draft, weights, draft_weight); i++) {
        const draft_weight *weight = &DRAFT_ITEMS(draft, weights, draft_weight)[i];

        self->bind_joints[weight->bind] = 0;
        self->starts[weight->point + 1]++;
    }
    return true;
}

bool ob_draft_bind_meshes(finisher *finish)
{
    const draft_mesh *meshes = DRAFT_ITEMS(finish->draft, meshes, draft_mesh);
    uint32_t own_joints = finish->joint_count;
    binder self = {.finish = finish};

    if (!prepare(&self)) {
        return false;
    }

    // Skins go first, since a rigid mesh can agree with whatever its joint has.
    for (int skinned = 1; skinned >= 0; skinned--) {
        for (uint32_t i = 0; i < DRAFT_COUNT(finish->draft, meshes, draft_mesh); i++) {
            if (meshes[i].skinned == skinned && !bind_mesh(&self, i)) {
                return false;
            }
        }
    }

    // A joint that moves no point is bound where it rests.
    for (uint32_t i = 0; i < own_joints; i++) {
        if (!self.bound[i]) {
            ob_matrix_invert(&self.worlds[i], &finish->joints[i].inverse_bind);
        }
    }
    carry_points(finish);
    return finish->joint_count == 0 || build_rig(&self);
}
