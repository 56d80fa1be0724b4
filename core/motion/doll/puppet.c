#include "motion/doll/puppet.h"

#include "world/posture.h"

// In metres and radians a second. Beyond these, a substep is too long to follow a body.
#define TOP_SPEED 100.0f
#define TOP_SPIN 60.0f

static ob_transform place_of(const ob_entity *entity)
{
    ob_matrix matrix = ob_entity_place(entity);

    return ob_even_transform(&matrix);
}

ob_stance ob_stance_of(const ob_entity *entity, const ob_pose *pose)
{
    return (ob_stance){pose, ob_entity_place(entity), place_of(entity)};
}

ob_body_state ob_stance_part(const ob_stance *stance, const ob_doll_part *part)
{
    ob_transform joint = part->joint != OB_NONE
                             ? ob_even_transform(&stance->pose->joints[part->joint])
                             : OB_TRANSFORM_IDENTITY;
    ob_quat axes = ob_quat_mul(stance->place.rotation, joint.rotation);
    ob_vec3 offset = ob_rotate(axes, ob_mul(part->offset, stance->place.scale));

    return (ob_body_state){
        .position = ob_add(ob_matrix_point(&stance->matrix, joint.position), offset),
        .rotation = ob_quat_normalize(ob_quat_mul(axes, part->turn)),
    };
}

static size_t memory_offset(const ob_layout *layout)
{
    size_t end = sizeof(ob_puppet) + layout->linkage.member_count * sizeof(ob_body_state);

    return end + -end % _Alignof(ob_memory);
}

static size_t mounts_offset(const ob_layout *layout)
{
    return memory_offset(layout) + sizeof(ob_memory) +
           layout->linkage.row_count * sizeof(ob_impulse);
}

size_t ob_puppet_size(const ob_layout *layout)
{
    return mounts_offset(layout) + layout->linkage.pivot_count * sizeof(ob_mount);
}

ob_memory *ob_puppet_memory(const ob_layout *layout, ob_puppet *puppet)
{
    return (ob_memory *)((char *)puppet + memory_offset(layout));
}

ob_mount *ob_puppet_mounts(const ob_layout *layout, ob_puppet *puppet)
{
    return (ob_mount *)((char *)puppet + mounts_offset(layout));
}

ob_mount ob_mount_between(const ob_pivot *pivot, const ob_body_state *first,
                          const ob_body_state *second, float size)
{
    ob_quat back = ob_quat_inverse(first->rotation);
    ob_vec3 span = ob_scale(ob_sub(second->position, first->position), 1 / size);

    return (ob_mount){
        ob_rotate(back, ob_add(span, ob_rotate(second->rotation, pivot->mounts[1].anchor))),
        ob_quat_mul(back, ob_quat_mul(second->rotation, pivot->mounts[1].frame)),
    };
}

void ob_body_carry(ob_body_state *body, const ob_transform *from, const ob_transform *to)
{
    ob_quat turn = ob_quat_mul(to->rotation, ob_quat_inverse(from->rotation));

    body->position = ob_transform_point(to, ob_transform_point_back(from, body->position));
    body->rotation = ob_quat_normalize(ob_quat_mul(turn, body->rotation));
    body->velocity = ob_rotate(turn, body->velocity);
    body->spin = ob_rotate(turn, body->spin);
}

static void move_to(const ob_layout *layout, ob_puppet *puppet, ob_transform place, bool carrying)
{
    bool moved = !ob_vec3_equal(place.position, puppet->place.position) ||
                 !ob_quat_equal(place.rotation, puppet->place.rotation) ||
                 !ob_vec3_equal(place.scale, puppet->place.scale);

    for (uint32_t i = 0; carrying && moved && i < layout->linkage.member_count; i++) {
        ob_body_carry(&puppet->bodies[i], &puppet->place, &place);
    }
    puppet->place = place;
}

void ob_puppet_begin(const ob_layout *layout, ob_puppet *puppet, const ob_entity *entity)
{
    move_to(layout, puppet, place_of(entity), entity->teleported);
    puppet->ticked = true;
}

void ob_puppet_follow(const ob_layout *layout, ob_puppet *puppet, const ob_entity *entity)
{
    move_to(layout, puppet, place_of(entity), !puppet->ticked);
    puppet->ticked = false;
}

static ob_body body_of(const ob_doll_part *part, float size, float gravity)
{
    ob_vec3 inertia = ob_scale(part->inertia, size * size);

    if (part->mass == 0) {
        return (ob_body){.linked = true};
    }
    return (ob_body){
        .inverse_mass = 1 / part->mass,
        .inverse_inertia = {1 / inertia.x, 1 / inertia.y, 1 / inertia.z},
        .gravity = ob_scale(part->pull, gravity),
        .damping = part->damping,
        .spin_damping = part->spin_damping - part->damping,
        .linked = true,
    };
}

void ob_puppet_submit(const ob_layout *layout, ob_puppet *puppet, const ob_slot *slot,
                      float gravity)
{
    ob_solver *solver = &slot->world->solver;
    ob_assembly assembly = {&layout->linkage, ob_puppet_mounts(layout, puppet),
                            ob_puppet_memory(layout, puppet), solver->count.bodies,
                            puppet->place.scale.x};

    for (uint32_t i = 0; i < layout->linkage.member_count; i++) {
        ob_body body = body_of(&layout->parts[i], assembly.size, gravity);

        body.home = &puppet->bodies[i];
        body.home->velocity = ob_vec3_capped(body.home->velocity, TOP_SPEED);
        body.home->spin = ob_vec3_capped(body.home->spin, TOP_SPIN);
        body.owner = slot->entity->id;
        ob_solver_add_body(solver, &body);
    }
    ob_solver_add_assembly(solver, &assembly);
}

bool ob_puppet_is_sound(const ob_layout *layout, const ob_puppet *puppet)
{
    bool sound = true;

    for (uint32_t i = 0; i < layout->linkage.member_count; i++) {
        const ob_body_state *body = &puppet->bodies[i];
        ob_vec3 sum = ob_add(body->position, ob_add(body->velocity, body->spin));

        sound =
            sound && isfinite(sum.x + sum.y + sum.z + ob_quat_dot(body->rotation, body->rotation));
    }
    return sound;
}

void ob_puppet_archive(const ob_layout *layout, ob_puppet *puppet, ob_archive *archive)
{
    ob_archive_expect(archive, layout->signature);
    ob_archive_transform(archive, &puppet->place);
    for (uint32_t i = 0; i < layout->linkage.member_count; i++) {
        ob_archive_body(archive, &puppet->bodies[i]);
    }

    ob_memory *memory = ob_puppet_memory(layout, puppet);
    ob_archive_up_to(archive, &memory->count, layout->linkage.row_count);
    for (uint32_t i = 0; i < memory->count; i++) {
        ob_archive_u64(archive, &memory->items[i].key);
        ob_archive_float(archive, &memory->items[i].impulse);
    }
}

ob_transform ob_tie_pose(const ob_tie *tie, const ob_puppet *puppet, const ob_homing *homing,
                         const ob_matrix *parent, ob_transform local)
{
    const ob_body_state *body = &puppet->bodies[tie->part];
    ob_quat axes = ob_quat_mul(body->rotation, ob_quat_inverse(tie->turn));
    ob_quat into_parent = ob_quat_inverse(ob_even_transform(parent).rotation);
    ob_matrix inverse;

    // A joint's own scale may hold a half turn, which its rotation must then leave out.
    ob_matrix scaling = ob_matrix_from(&(ob_transform){OB_ZERO, OB_QUAT_IDENTITY, local.scale});
    ob_quat hidden = ob_quat_inverse(ob_even_transform(&scaling).rotation);
    ob_quat turn = ob_quat_mul(into_parent, ob_quat_mul(homing->turn, axes));

    local.rotation = ob_quat_normalize(ob_quat_mul(turn, hidden));
    if (tie->moves && ob_matrix_invert(parent, &inverse)) {
        ob_vec3 offset = ob_rotate(axes, ob_mul(tie->offset, puppet->place.scale));
        ob_vec3 point = ob_matrix_point(&homing->points, ob_sub(body->position, offset));

        local.position = ob_matrix_point(&inverse, point);
    }
    return local;
}

void ob_local_blend(ob_transform *local, const ob_transform *goal, float weight)
{
    if (weight >= 1) {
        *local = *goal;
    } else {
        local->position = ob_mix(local->position, goal->position, weight);
        local->rotation = ob_quat_slerp(local->rotation, goal->rotation, weight);
        local->scale = ob_mix(local->scale, goal->scale, weight);
    }
}
