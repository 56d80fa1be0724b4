// Takes a sketch out of the model's space, and into those of its joints and bodies.
#include "motion/doll/sketch.h"

#include "base/hash.h"

// A thin or small body turns too easily to pass on what its neighbours pull it with. So its inertia
// about any axis is at least this share of that about any other, and of its mass's about a pivot.
#define LEAST_INERTIA 0.8f
#define LEAST_SWING_INERTIA 0.35f

static ob_vec3 at_least(ob_vec3 v, float least)
{
    return ob_vec3_max(v, (ob_vec3){least, least, least});
}

// Between that of the box around it and that of the ellipsoid in that box.
static ob_vec3 inertia_of(const ob_sketch *sketch, const ob_piece *piece)
{
    float rounding = piece->member.rounding;
    ob_vec3 half = ob_add(piece->member.half_size, (ob_vec3){rounding, rounding, rounding});
    ob_vec3 share = {1, 1, 1};

    if (rounding > 0) {
        share = (ob_vec3){rounding / half.x, rounding / half.y, rounding / half.z};
    }

    ob_vec3 spread = ob_add_scaled((ob_vec3){1 / 3.0f, 1 / 3.0f, 1 / 3.0f}, share, -2 / 15.0f);
    ob_vec3 square = ob_mul(ob_mul(half, half), spread);
    ob_vec3 inertia = {square.y + square.z, square.z + square.x, square.x + square.y};
    float least =
        ob_max(LEAST_INERTIA * ob_vec3_largest(inertia), 1e-6f * sketch->span * sketch->span);

    return ob_scale(at_least(inertia, least), piece->part.mass);
}

static void locate(const ob_sketch *sketch, const ob_piece *piece, uint32_t joint, ob_vec3 *offset,
                   ob_quat *turn)
{
    ob_transform rest = joint != OB_NONE ? sketch->rests[joint] : OB_TRANSFORM_IDENTITY;
    ob_quat back = ob_quat_inverse(rest.rotation);

    *offset = ob_rotate(back, ob_sub(piece->center, rest.position));
    *turn = ob_quat_normalize(ob_quat_mul(back, piece->rotation));
}

static void finish_parts(const ob_sketch *sketch, ob_doll_part *parts, ob_member *members)
{
    for (uint32_t i = 0; i < sketch->piece_count; i++) {
        const ob_piece *piece = &sketch->pieces[i];

        members[i] = piece->member;
        parts[i] = piece->part;
        parts[i].inertia = inertia_of(sketch, piece);
        locate(sketch, piece, piece->part.joint, &parts[i].offset, &parts[i].turn);
    }
    for (uint32_t i = 0; i < sketch->joint_count; i++) {
        ob_tie *tie = &sketch->ties[i];

        if (tie->part != OB_NONE) {
            locate(sketch, &sketch->pieces[tie->part], i, &tie->offset, &tie->turn);
        }
    }
}

static void finish_pivot(const ob_sketch *sketch, ob_pivot *pivot, ob_doll_part *parts)
{
    for (int side = 0; side < 2; side++) {
        const ob_piece *piece = &sketch->pieces[pivot->members[side]];
        ob_doll_part *part = &parts[pivot->members[side]];
        ob_mount *mount = &pivot->mounts[side];
        ob_quat back = ob_quat_inverse(piece->rotation);

        mount->anchor = ob_rotate(back, ob_sub(mount->anchor, piece->center));
        mount->frame = ob_quat_normalize(ob_quat_mul(back, mount->frame));
        if (ob_pivot_is_pinned(pivot)) {
            float swing = part->mass * ob_dot(mount->anchor, mount->anchor);

            part->inertia = at_least(part->inertia, LEAST_SWING_INERTIA * swing);
        }
    }
}

static uint64_t signature_of(const ob_sketch *sketch)
{
    uint64_t hash = ob_hash_mix((uint64_t)sketch->piece_count << 32 | sketch->pivot_count);

    for (uint32_t i = 0; i < sketch->joint_count; i++) {
        hash = ob_hash_mix(hash ^ ob_hash_text(sketch->joints[i].name)) + sketch->ties[i].part;
    }
    for (const ob_piece *piece = sketch->pieces; piece < sketch->pieces + sketch->piece_count;
         piece++) {
        hash = ob_hash_bytes(hash + piece->part.joint, &piece->center, sizeof piece->center);
        hash = ob_hash_bytes(hash, &piece->rotation, sizeof piece->rotation);
    }
    return hash;
}

static bool fill(const ob_sketch *sketch, ob_layout *layout)
{
    ob_arena *arena = sketch->compiler->arena;
    ob_linkage *linkage = &layout->linkage;
    ob_doll_part *parts = OB_ARENA_NEW(arena, ob_doll_part, sketch->piece_count);
    ob_member *members = OB_ARENA_NEW(arena, ob_member, sketch->piece_count);
    ob_pivot *pivots = ob_arena_copy(arena, sketch->pivots, sketch->pivot_count, sizeof *pivots);
    const ob_encounter *encounters =
        ob_arena_copy(arena, sketch->encounters.data, linkage->encounter_count, sizeof *encounters);

    if (parts == NULL || members == NULL || pivots == NULL || encounters == NULL) {
        return false;
    }
    finish_parts(sketch, parts, members);
    for (uint32_t i = 0; i < sketch->pivot_count; i++) {
        finish_pivot(sketch, &pivots[i], parts);
    }

    layout->parts = parts;
    linkage->members = members;
    linkage->pivots = pivots;
    linkage->encounters = encounters;
    linkage->row_count = ob_linkage_row_count(linkage);
    layout->signature = ob_hash_mix(signature_of(sketch) + linkage->row_count);
    return true;
}

const ob_layout *ob_sketch_finish(ob_sketch *sketch)
{
    ob_compiler *compiler = sketch->compiler;

    if (sketch->piece_count > OB_PART_LIMIT) {
        ob_error_set(compiler->error, OB_LIMIT,
                     "A motion has at most %d rigid bodies, and this one would need %u.",
                     OB_PART_LIMIT, sketch->piece_count);
        return NULL;
    }

    ob_layout layout = {
        .model = sketch->model,
        .linkage = {.member_count = sketch->piece_count,
                    .pivot_count = sketch->pivot_count,
                    .encounter_count = OB_BUFFER_COUNT(&sketch->encounters, ob_encounter)},
        .ties = sketch->ties,
        .own_pivot_count = sketch->own_pivot_count,
        .source = sketch->source,
    };
    const ob_layout *kept = !sketch->encounters.failed && fill(sketch, &layout)
                                ? ob_arena_copy(compiler->arena, &layout, 1, sizeof layout)
                                : NULL;

    if (kept == NULL) {
        ob_fail_memory(compiler->error);
        return NULL;
    }

    // A pivot takes as much memory as a body, and so counts toward a scene's limit on those.
    uint32_t bodies =
        sketch->piece_count > sketch->pivot_count ? sketch->piece_count : sketch->pivot_count;
    ob_solver_size_add(&compiler->definition->needs,
                       (ob_solver_size){.bodies = bodies,
                                        .assemblies = 1,
                                        .members = sketch->piece_count,
                                        .rows = layout.linkage.row_count});
    return kept;
}
