#include "physics/assembly.h"

#include "physics/gap.h"
#include "physics/pivot.h"

// Bodies that find themselves overlapping part no faster than this, in metres a second. A pose
// often has one member a little inside another, and that should not show as a twitch.
#define OBSTACLE_RECOVERY 2.0f
#define MEMBER_RECOVERY 0.3f

// A gap under this share of a member's size may be closed by the other rows, and so gets its own.
#define CONTACT_MARGIN 0.06f

enum {
    ROWS_PER_CONTACT = 3,
    CONTACTS_PER_MEMBER = 8,
    KEPT_FOR_OBSTACLES = 4 // of those
};

// Keys start from these. Those of the pivots start from 0.
#define ENCOUNTER_KEYS (UINT64_C(1) << 32)
#define OBSTACLE_KEYS (UINT64_C(1) << 48)

typedef struct contact {
    uint64_t key; // the first of its rows'
    ob_mover *pusher;
    ob_mover *pushed;
    ob_gap gap;
    ob_vec3 drift; // of the pusher's surface, if it is an obstacle
    float friction;
    float recovery;
} contact;

uint32_t ob_linkage_row_count(const ob_linkage *linkage)
{
    uint32_t count = (linkage->member_count + 4) * CONTACTS_PER_MEMBER * ROWS_PER_CONTACT;

    for (uint32_t i = 0; i < linkage->pivot_count; i++) {
        count += ob_pivot_row_count(&linkage->pivots[i]);
    }
    return count;
}

static ob_row *add_row(ob_rows *rows, const contact *touch, int number, ob_vec3 way)
{
    ob_vec3 span = ob_sub(touch->pushed->solid.center, touch->pusher->solid.center);
    float drift = ob_dot(touch->drift, way);
    ob_row row = {
        {touch->pusher, touch->pushed}, .least = drift, .most = drift, .strength = INFINITY};

    ob_row_along(&row, ob_add(span, touch->gap.arm), touch->gap.arm, way);
    ob_row_weigh(&row);
    return ob_rows_add(rows, &row, touch->key + number);
}

// The directions must hold still from one substep to the next, so they are taken from a slant that
// no floor or wall is likely to have.
static void add_grip(ob_rows *rows, const contact *touch)
{
    const ob_vec3 slant = {0.64f, -0.48f, 0.6f};
    ob_vec3 normal = touch->gap.normal;
    ob_vec3 across = ob_normalize(ob_cross(normal, slant), (ob_vec3){0.6f, 0.8f, 0});
    ob_row *first = add_row(rows, touch, 1, across);
    ob_row *second = add_row(rows, touch, 2, ob_cross(normal, across));

    // With one weight for both, a slide is opposed exactly, and the two cannot overshoot together.
    first->give += second->give;
    second->give = first->give;
    first->strength = touch->friction;
    first->type = OB_ROW_GRIP;
    second->type = OB_ROW_GRIP;
}

static void add_contact(ob_rows *rows, const contact *touch)
{
    if (rows->count + ROWS_PER_CONTACT > rows->assembly->linkage->row_count) {
        return;
    }

    ob_row *row = add_row(rows, touch, 0, touch->gap.normal);
    float width = touch->gap.width - (ob_row_speed(row) - row->least) * rows->h;

    row->least -= ob_max(width, 0) / rows->h;
    row->most = INFINITY;
    row->push = ob_push_against(ob_min(width, 0), touch->recovery);
    if (touch->friction > 0) {
        add_grip(rows, touch);
    }
}

static void add_encounter(ob_rows *rows, uint32_t index)
{
    const ob_encounter *encounter = &rows->assembly->linkage->encounters[index];
    const ob_member *members = rows->assembly->linkage->members;
    ob_mover *pushed = &rows->movers[encounter->members[0]];
    ob_mover *pusher = &rows->movers[encounter->members[1]];
    float slack = encounter->slack * fabsf(rows->assembly->size);
    float margin = CONTACT_MARGIN * ob_min(pushed->solid.bound, pusher->solid.bound);
    ob_gap gap;

    if (ob_gap_narrowest(&pushed->solid, &pusher->solid, margin - slack, &gap)) {
        float friction =
            members[encounter->members[0]].friction * members[encounter->members[1]].friction;

        gap.width += slack;
        add_contact(rows, &(contact){ENCOUNTER_KEYS + index * ROWS_PER_CONTACT, pusher, pushed, gap,
                                     .friction = friction, MEMBER_RECOVERY});
    }
}

static void add_encounters(ob_rows *rows)
{
    const ob_linkage *linkage = rows->assembly->linkage;
    uint32_t room =
        linkage->row_count - linkage->member_count * KEPT_FOR_OBSTACLES * ROWS_PER_CONTACT;

    for (uint32_t i = 0; i < linkage->encounter_count && rows->count < room; i++) {
        const uint32_t *members = linkage->encounters[i].members;

        if (ob_bounds_overlap(rows->movers[members[0]].solid.bounds,
                              rows->movers[members[1]].solid.bounds)) {
            add_encounter(rows, i);
        }
    }
}

// Where it was when the substep ended. A mesh is known only as it was a tick ago.
static ob_solid solid_before(const ob_obstacle *obstacle, float left)
{
    ob_solid solid = obstacle->solid;

    if (solid.shell == NULL) {
        solid.center = ob_add_scaled(solid.center, obstacle->velocity, -left);
        solid.rotation = ob_quat_turned(solid.rotation, ob_scale(obstacle->spin, -left));
    }
    return solid;
}

static void add_obstacle(ob_rows *rows, const ob_obstacle *obstacle, uint32_t index, float left)
{
    const ob_linkage *linkage = rows->assembly->linkage;
    ob_mover *ground = &rows->movers[linkage->member_count];
    ob_solid solid = solid_before(obstacle, left);
    ob_gap gaps[OB_GAP_LIMIT];

    for (uint32_t i = 0; i < linkage->member_count; i++) {
        ob_mover *mover = &rows->movers[i];
        float margin = CONTACT_MARGIN * mover->solid.bound;
        bool meets = mover->inverse_mass > 0 && linkage->members[i].rounding > 0;
        uint32_t count = meets ? ob_gaps_under(&mover->solid, &solid, margin, gaps) : 0;

        for (uint32_t k = 0; k < count; k++) {
            ob_vec3 point = ob_add(mover->solid.center, gaps[k].arm);
            uint64_t place =
                ((uint64_t)index * linkage->member_count + i) * OB_GAP_LIMIT + gaps[k].place;

            add_contact(rows, &(contact){OBSTACLE_KEYS + place * ROWS_PER_CONTACT, ground, mover,
                                         gaps[k], ob_obstacle_velocity_at(obstacle, point),
                                         linkage->members[i].friction, OBSTACLE_RECOVERY});
        }
    }
}

static void add_obstacles(ob_rows *rows, const ob_bench *bench, uint32_t owner, float left)
{
    ob_bounds bounds = OB_NOWHERE;

    for (uint32_t i = 0; i < rows->assembly->linkage->member_count; i++) {
        const ob_bounds *own = &rows->movers[i].solid.bounds;

        bounds = ob_bounds_with(ob_bounds_with(bounds, own->lower), own->upper);
    }
    for (uint32_t i = 0; i < bench->obstacle_count; i++) {
        const ob_obstacle *obstacle = &bench->obstacles[i];
        float travel = ob_vec3_largest(obstacle->velocity) * left;

        if (obstacle->owner != owner &&
            ob_bounds_overlap(ob_bounds_grown(bounds, travel), obstacle->solid.bounds)) {
            add_obstacle(rows, obstacle, i, left);
        }
    }
}

// Its damping is implicit, and so holds back the rows' impulses as much as it did gravity.
static void take_body(ob_rows *rows, uint32_t index, const ob_body *body)
{
    const ob_vec3 units[] = {OB_AXIS_X, OB_AXIS_Y, OB_AXIS_Z};
    const ob_assembly *assembly = rows->assembly;
    ob_mover *mover = &rows->movers[index];
    float kept = 1 / (1 + rows->h * (body->damping + body->spin_damping));

    mover->velocity = body->now.velocity;
    mover->spin = body->now.spin;
    mover->inverse_mass = body->inverse_mass / (1 + rows->h * body->damping);
    for (int i = 0; i < 3; i++) {
        mover->inverse_inertia[i] =
            body->inverse_mass > 0 ? ob_body_yield(body, ob_scale(units[i], kept)) : OB_ZERO;
    }

    mover->solid = ob_member_solid(&assembly->linkage->members[index], body->now.position,
                                   body->now.rotation, assembly->size);
    mover->solid.bounds = ob_bounds_grown(mover->solid.bounds, CONTACT_MARGIN * mover->solid.bound);
}

static void correct_pose(ob_body *body, const ob_mover *mover, float h)
{
    ob_body_state *now = &body->now;

    now->position = ob_add_scaled(now->position, ob_sub(mover->velocity, now->velocity), h);
    ob_body_turn(body, ob_scale(ob_sub(mover->spin, now->spin), h));
}

void ob_assembly_solve(const ob_assembly *assembly, ob_body *bodies, const ob_bench *bench, float h,
                       float left)
{
    const ob_linkage *linkage = assembly->linkage;
    ob_body *own = bodies + assembly->first;
    ob_rows rows = {assembly, bench->movers, h, .items = bench->rows};

    for (uint32_t i = 0; i < linkage->member_count; i++) {
        take_body(&rows, i, &own[i]);
    }
    rows.movers[linkage->member_count] = (ob_mover){.solid.center = own->now.position};

    for (uint32_t i = 0; i < linkage->pivot_count; i++) {
        ob_pivot_add_rows(&rows, i);
    }
    add_encounters(&rows);
    add_obstacles(&rows, bench, own->owner, left);

    ob_rows_push(&rows);
    for (uint32_t i = 0; i < linkage->member_count; i++) {
        if (own[i].inverse_mass > 0) {
            correct_pose(&own[i], &rows.movers[i], h);
        }
    }
    ob_rows_relax(&rows);
    for (uint32_t i = 0; i < linkage->member_count; i++) {
        own[i].now.velocity = rows.movers[i].velocity;
        own[i].now.spin = rows.movers[i].spin;
    }
}
