#include "motion/doll/sketch.h"

#include "physics/gap.h"

static bool allocate(ob_sketch *sketch)
{
    const ob_physique *own = &sketch->model->physique;
    ob_arena *scratch = sketch->scratch;
    size_t joints = sketch->joint_count;

    // A joint may have a piece that swings, and another that is a carrier.
    size_t pieces = own->body_count + own->guard_count + 2 * joints + OB_FIGURE_LIMIT + 1;

    sketch->rests = OB_ARENA_NEW(scratch, ob_transform, joints);
    sketch->loose = OB_ARENA_NEW(scratch, bool, joints);
    sketch->holders = OB_ARENA_NEW(scratch, uint32_t, sketch->model->points.count);
    sketch->pieces = OB_ARENA_NEW(scratch, ob_piece, pieces);
    sketch->pivots = OB_ARENA_NEW(scratch, ob_pivot, own->hinge_count + joints + OB_FIGURE_LIMIT);
    sketch->marks = OB_ARENA_NEW(scratch, bool, pieces);
    sketch->ties = OB_ARENA_NEW(sketch->compiler->arena, ob_tie, joints);
    return sketch->rests != NULL && sketch->loose != NULL && sketch->holders != NULL &&
           sketch->pieces != NULL && sketch->pivots != NULL && sketch->marks != NULL &&
           sketch->ties != NULL;
}

static uint32_t holder_of(const ob_rig *rig, uint32_t point)
{
    ob_influence most = {OB_NONE, 0};

    for (uint32_t i = rig->starts[point]; i < rig->starts[point + 1]; i++) {
        most = rig->influences[i].weight > most.weight ? rig->influences[i] : most;
    }
    return most.joint < rig->joint_count ? most.joint : OB_NONE;
}

static bool survey(ob_sketch *sketch)
{
    const ob_model *model = sketch->model;
    ob_pose pose;

    if (!ob_pose_init(&pose, sketch->scratch, model) ||
        !ob_pose_points(&pose, model, sketch->scratch, &sketch->points)) {
        return false;
    }
    for (uint32_t i = 0; i < sketch->joint_count; i++) {
        sketch->rests[i] = ob_even_transform(&pose.joints[i]);
        sketch->ties[i].part = OB_NONE;
    }
    for (uint32_t i = 0; i < sketch->points.count; i++) {
        sketch->holders[i] = holder_of(model->rig, i);
    }
    return true;
}

static ob_vec3 down_in(const ob_matrix *fit)
{
    ob_transform place = fit != NULL ? ob_even_transform(fit) : OB_TRANSFORM_IDENTITY;

    return ob_rotate(ob_quat_inverse(place.rotation), (ob_vec3){0, place.scale.x < 0 ? 1 : -1, 0});
}

// Wherever it is in the stack, a motion that bends the model takes the place of its skeleton.
static const ob_rig *skeleton_of(const ob_definition *definition)
{
    for (uint32_t i = 0; i < definition->motion_count; i++) {
        if (definition->entries[i].kind->bend != NULL) {
            return NULL;
        }
    }
    return ob_skeleton(definition);
}

bool ob_sketch_begin(ob_sketch *sketch, ob_compiler *compiler, const char *type)
{
    const ob_model *model = compiler->definition->model;
    const ob_rig *rig = skeleton_of(compiler->definition);

    *sketch = (ob_sketch){.compiler = compiler, .model = model, .source = "skeleton"};
    if (rig == NULL) {
        return ob_fail(compiler->error, OB_INVALID_VALUE,
                       "\"%s\" moves the joints of a skeleton, but the entity has %s.", type,
                       model == NULL        ? "no \"model\""
                       : model->rig == NULL ? "a model with no joints"
                                            : "a \"chain\" that bends its model");
    }

    const ob_physique *own = &model->physique;
    if (own->body_count + own->guard_count > OB_PART_LIMIT ||
        own->hinge_count > 4 * OB_PART_LIMIT) {
        return ob_fail(compiler->error, OB_LIMIT,
                       "\"%s\" takes at most %d rigid bodies and %d joints between them, and the "
                       "model has %u and %u.",
                       type, OB_PART_LIMIT, 4 * OB_PART_LIMIT, own->body_count + own->guard_count,
                       own->hinge_count);
    }

    sketch->scratch = ob_arena_create();
    sketch->joints = rig->joints;
    sketch->joint_count = rig->joint_count;
    sketch->down = down_in(compiler->definition->fit);
    sketch->span = ob_max(ob_distance(model->lower, model->upper), 1e-3f);
    return (sketch->scratch != NULL && allocate(sketch) && survey(sketch)) ||
           ob_fail_memory(compiler->error);
}

void ob_sketch_free(ob_sketch *sketch)
{
    ob_buffer_free(&sketch->encounters);
    ob_arena_release(sketch->scratch);
}

ob_piece *ob_sketch_piece(ob_sketch *sketch, uint32_t joint, ob_quat rotation)
{
    ob_piece *piece = &sketch->pieces[sketch->piece_count++];

    *piece = (ob_piece){
        .part = {.joint = joint, .pull.y = -1, .carrier = OB_NONE},
        .center = joint != OB_NONE ? sketch->rests[joint].position : OB_ZERO,
        .rotation = rotation,
        .parent = OB_NONE,
        .extent = OB_NOWHERE,
    };
    return piece;
}

ob_piece *ob_sketch_bone(ob_sketch *sketch, uint32_t joint, ob_quat rotation)
{
    sketch->ties[joint].part = sketch->piece_count;
    return ob_sketch_piece(sketch, joint, rotation);
}

ob_pivot *ob_sketch_hang(ob_sketch *sketch, ob_piece *piece, uint32_t parent)
{
    ob_mount mount = {sketch->rests[piece->part.joint].position, piece->rotation};
    ob_pivot *pivot = &sketch->pivots[sketch->pivot_count++];

    piece->parent = parent;
    *pivot = (ob_pivot){{parent, ob_piece_index(sketch, piece)}, .mounts = {mount, mount}};
    return pivot;
}

static ob_solid solid_of(const ob_piece *piece)
{
    return ob_member_solid(&piece->member, piece->center, piece->rotation, 1);
}

// A box is searched more cheaply than it is asked about, so the simpler shape goes first.
static int complexity_of(const ob_piece *piece)
{
    ob_vec3 size = piece->member.half_size;

    return (size.x > 0) + (size.y > 0) + (size.z > 0);
}

void ob_sketch_meet(ob_sketch *sketch, uint32_t a, uint32_t b)
{
    bool swap = complexity_of(&sketch->pieces[a]) > complexity_of(&sketch->pieces[b]);
    ob_encounter encounter = {.members = {swap ? b : a, swap ? a : b}};
    ob_solid first = solid_of(&sketch->pieces[encounter.members[0]]);
    ob_solid second = solid_of(&sketch->pieces[encounter.members[1]]);
    ob_gap gap;

    if (ob_gap_narrowest(&first, &second, 0, &gap)) {
        encounter.slack = -1.1f * gap.width;
    }

    // Where even their cores overlap, there is no telling which way is out.
    if (first.rounding > 0 && second.rounding > 0 &&
        encounter.slack < first.rounding + second.rounding) {
        ob_buffer_append(&sketch->encounters, &encounter, sizeof encounter);
    }
}

uint32_t ob_sketch_piece_over(const ob_sketch *sketch, uint32_t joint)
{
    while (joint != OB_NONE && sketch->ties[joint].part == OB_NONE) {
        joint = sketch->joints[joint].parent;
    }
    return joint != OB_NONE ? sketch->ties[joint].part : OB_NONE;
}

ob_load ob_sketch_load(const ob_sketch *sketch, const ob_pivot *pivot)
{
    ob_load load = {.lever = OB_ZERO};
    uint32_t top = pivot->members[1];
    bool *hangs = sketch->marks;

    for (uint32_t i = top; i < sketch->piece_count; i++) {
        const ob_piece *piece = &sketch->pieces[i];
        ob_vec3 offset = ob_sub(piece->center, pivot->mounts[1].anchor);

        hangs[i] =
            i == top || (piece->parent != OB_NONE && piece->parent >= top && hangs[piece->parent]);
        if (hangs[i]) {
            load.lever = ob_add_scaled(load.lever, offset, piece->part.mass);
            load.moment += piece->part.mass * ob_length(offset);
            load.inertia += piece->part.mass * ob_dot(offset, offset);
        }
    }
    return load;
}

ob_quat ob_frame_along(ob_vec3 bone, ob_vec3 toward)
{
    ob_vec3 x = ob_normalize(bone, OB_AXIS_X);
    ob_vec3 across = ob_cross(x, toward);
    ob_vec3 z = ob_normalize(ob_length(across) > 1e-3f ? across : ob_sideways(x), OB_AXIS_Z);

    return ob_quat_from_axes(x, ob_cross(z, x), z);
}
