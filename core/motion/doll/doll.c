#include "motion/doll/store.h"

#include "base/hash.h"
#include "world/posture.h"

// It rests once no body has moved for that long, by more than this share of the largest one's size.
#define STILL_DISTANCE 0.02f
#define STILL_SECONDS 0.5f

// In metres a second. An animation that moves any faster has jumped, and throws nothing.
#define JUMP_SPEED 40.0f

size_t ob_doll_size(const ob_layout *layout)
{
    return sizeof(ob_doll) + ob_puppet_size(layout) +
           layout->linkage.member_count * sizeof(ob_spot) +
           ob_joint_count(layout->model) * sizeof(ob_transform);
}

static void stir(const ob_layout *layout, ob_doll *doll)
{
    for (uint32_t i = 0; i < layout->linkage.member_count; i++) {
        const ob_body_state *body = &ob_doll_puppet(doll)->bodies[i];

        ob_doll_spots(layout, doll)[i] = (ob_spot){body->position, body->rotation};
    }
    doll->still_for = 0;
}

// The pose may have bent or stretched the joints between two bodies, which then stay so.
static void mount_as_posed(const ob_layout *layout, ob_puppet *puppet)
{
    for (uint32_t i = 0; i < layout->linkage.pivot_count; i++) {
        const ob_pivot *pivot = &layout->linkage.pivots[i];
        ob_mount *mount = &ob_puppet_mounts(layout, puppet)[i];

        *mount = pivot->mounts[0];
        if (ob_pivot_is_pinned(pivot)) {
            mount->anchor =
                ob_mount_between(pivot, &puppet->bodies[pivot->members[0]],
                                 &puppet->bodies[pivot->members[1]], puppet->place.scale.x)
                    .anchor;
        }
    }
}

void ob_doll_track(const ob_layout *layout, ob_doll *doll, const ob_entity *entity,
                   const ob_pose *pose, float seconds)
{
    ob_puppet *puppet = ob_doll_puppet(doll);
    ob_stance stance = ob_stance_of(entity, pose);
    bool jumped = seconds == 0 || entity->teleported;

    for (uint32_t i = 0; i < layout->linkage.member_count; i++) {
        ob_body_state *body = &puppet->bodies[i];
        ob_body_state next = ob_stance_part(&stance, &layout->parts[i]);

        jumped =
            jumped || (i == 0 && ob_distance(next.position, body->position) > JUMP_SPEED * seconds);
        if (!jumped) {
            next.velocity = ob_scale(ob_sub(next.position, body->position), 1 / seconds);
            next.spin = ob_spin_between(body->rotation, next.rotation, seconds);
        }
        *body = next;
    }

    puppet->place = stance.place;
    puppet->ticked = false;
    ob_puppet_memory(layout, puppet)->count = 0;
    mount_as_posed(layout, puppet);
    memcpy(ob_doll_held(layout, doll), pose->locals,
           ob_joint_count(layout->model) * sizeof *pose->locals);
    doll->tumble = OB_QUAT_IDENTITY;
    stir(layout, doll);
}

void ob_doll_throw(const ob_layout *layout, ob_doll *doll, const ob_body_state *motion)
{
    for (uint32_t i = 0; i < layout->linkage.member_count; i++) {
        ob_body_state *body = &ob_doll_puppet(doll)->bodies[i];
        ob_vec3 whirl = ob_cross(motion->spin, ob_sub(body->position, motion->position));

        body->velocity = ob_add(body->velocity, ob_add(motion->velocity, whirl));
        body->spin = ob_add(body->spin, motion->spin);
    }
    doll->still_for = 0;
}

static float bound_of(const ob_layout *layout, const ob_puppet *puppet, uint32_t part)
{
    const ob_member *member = &layout->linkage.members[part];

    return (ob_length(member->half_size) + member->rounding) * fabsf(puppet->place.scale.x);
}

static bool has_stayed(const ob_layout *layout, const ob_doll *doll)
{
    const ob_puppet *puppet = ob_doll_puppet(doll);
    float largest = 0;
    float furthest = 0;

    for (uint32_t i = 0; i < layout->linkage.member_count; i++) {
        const ob_body_state *body = &puppet->bodies[i];
        const ob_spot *spot = &ob_doll_spots(layout, doll)[i];
        ob_quat turn = ob_quat_mul(body->rotation, ob_quat_inverse(spot->rotation));
        float bound = bound_of(layout, puppet, i);
        float swept = 2 * ob_length((ob_vec3){turn.x, turn.y, turn.z}) * bound;

        largest = ob_max(largest, bound);
        furthest = ob_max(furthest, ob_distance(body->position, spot->position) + swept);
    }
    return furthest <= STILL_DISTANCE * largest;
}

// Changes when anything does that the doll could feel: how far each body is from what is near it.
static uint64_t surroundings_of(const ob_layout *layout, const ob_puppet *puppet,
                                const ob_slot *slot, float gravity)
{
    const ob_solver *solver = &slot->world->solver;
    uint64_t hash = ob_hash_bytes(OB_HASH_START, &gravity, sizeof gravity);

    for (uint32_t i = 0; i < layout->linkage.member_count; i++) {
        ob_vec3 center = puppet->bodies[i].position;
        float reach = 1.5f * bound_of(layout, puppet, i);

        for (uint32_t k = 0; k < solver->count.obstacles; k++) {
            const ob_obstacle *obstacle = &solver->obstacles[k];
            ob_vec3 felt[2];

            if (obstacle->owner == slot->entity->id ||
                !ob_bounds_hold(ob_bounds_grown(obstacle->solid.bounds, reach), center)) {
                continue;
            }

            float distance = ob_solid_distance(&obstacle->solid, center, reach, &felt[0]);
            felt[0] = ob_scale(felt[0], distance);
            felt[1] = ob_obstacle_velocity_at(obstacle, center);
            hash = distance < reach ? ob_hash_bytes(hash, felt, sizeof felt) : hash;
        }
    }
    return hash;
}

static void come_to_rest(const ob_layout *layout, ob_puppet *puppet)
{
    for (uint32_t i = 0; i < layout->linkage.member_count; i++) {
        puppet->bodies[i].velocity = OB_ZERO;
        puppet->bodies[i].spin = OB_ZERO;
    }
}

void ob_doll_submit(const ob_layout *layout, ob_doll *doll, const ob_slot *slot, float gravity)
{
    ob_puppet *puppet = ob_doll_puppet(doll);

    ob_puppet_begin(layout, puppet, slot->entity);
    if (ob_doll_is_resting(doll)) {
        if (doll->surroundings != surroundings_of(layout, puppet, slot, gravity)) {
            stir(layout, doll);
        }
    } else if (!has_stayed(layout, doll)) {
        stir(layout, doll);
    } else {
        doll->still_for += (float)slot->world->step;
        if (ob_doll_is_resting(doll)) {
            come_to_rest(layout, puppet);
            doll->surroundings = surroundings_of(layout, puppet, slot, gravity);
        }
    }

    if (!ob_doll_is_resting(doll)) {
        ob_puppet_submit(layout, puppet, slot, gravity);
    }
}

void ob_doll_follow(const ob_layout *layout, ob_doll *doll, const ob_entity *entity)
{
    ob_puppet_follow(layout, ob_doll_puppet(doll), entity);
    if (!ob_puppet_is_sound(layout, ob_doll_puppet(doll))) {
        ob_doll_track(layout, doll, entity, ob_pose_before(entity->slots), 0);
    }
    ob_posture_forget(entity);
}

bool ob_doll_inherit(const ob_layout *layout, ob_doll *doll, const ob_layout *former_layout,
                     const ob_doll *former)
{
    bool same = layout->signature == former_layout->signature;

    if (same) {
        memcpy(doll, former, ob_doll_size(layout));
    }
    return same;
}

void ob_doll_archive(const ob_layout *layout, ob_doll *doll, ob_archive *archive)
{
    ob_puppet *puppet = ob_doll_puppet(doll);

    ob_archive_u64(archive, &doll->surroundings);
    ob_archive_quat(archive, &doll->tumble);
    ob_archive_float(archive, &doll->still_for);
    ob_puppet_archive(layout, puppet, archive);
    for (uint32_t i = 0; i < layout->linkage.pivot_count; i++) {
        ob_archive_vec3(archive, &ob_puppet_mounts(layout, puppet)[i].anchor);
        ob_archive_quat(archive, &ob_puppet_mounts(layout, puppet)[i].frame);
    }
    for (uint32_t i = 0; i < layout->linkage.member_count; i++) {
        ob_archive_vec3(archive, &ob_doll_spots(layout, doll)[i].position);
        ob_archive_quat(archive, &ob_doll_spots(layout, doll)[i].rotation);
    }
    for (uint32_t i = 0; i < ob_joint_count(layout->model); i++) {
        ob_archive_transform(archive, &ob_doll_held(layout, doll)[i]);
    }
}

ob_body_state ob_doll_center(const ob_layout *layout, const ob_doll *doll)
{
    const ob_body_state *bodies = ob_doll_puppet(doll)->bodies;
    ob_body_state center = bodies[0];
    float mass = layout->parts[0].mass;

    for (uint32_t i = 1; i < layout->linkage.member_count; i++) {
        mass += layout->parts[i].mass;
        center.position = ob_mix(center.position, bodies[i].position, layout->parts[i].mass / mass);
        center.velocity = ob_mix(center.velocity, bodies[i].velocity, layout->parts[i].mass / mass);
    }
    return center;
}

bool ob_doll_is_resting(const ob_doll *doll)
{
    return doll->still_for >= STILL_SECONDS;
}
