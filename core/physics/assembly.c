#include "physics/assembly.h"

#include "physics/gap.h"
#include "physics/pivot.h"

// Bodies that find themselves overlapping part no faster than this, in metres a second.
#define CONTACT_RECOVERY 0.6f

// A gap under this share of a member's size may be closed by the other rows, and so gets its own.
#define CONTACT_MARGIN 0.06f

enum {
    ROWS_PER_CONTACT = 3,
    CONTACTS_PER_MEMBER = 12
};

typedef struct contact {
    ob_mover *pusher;
    ob_mover *pushed;
    ob_gap gap;
    ob_vec3 drift; // of the pusher's surface, if it is an obstacle
    float friction;
} contact;

uint32_t ob_linkage_row_count(const ob_linkage *linkage)
{
    uint32_t count = (linkage->member_count + 2) * CONTACTS_PER_MEMBER * ROWS_PER_CONTACT;

    for (uint32_t i = 0; i < linkage->pivot_count; i++) {
        count += ob_pivot_row_count(&linkage->pivots[i]);
    }
    return count;
}

static ob_row row_of(const contact *touch, ob_vec3 way)
{
    ob_vec3 span = ob_sub(touch->pushed->solid.center, touch->pusher->solid.center);
    ob_row row = ob_row_along(touch->pusher, touch->pushed, ob_add(span, touch->gap.arm),
                              touch->gap.arm, way);

    row.least = ob_dot(touch->drift, way);
    row.most = row.least;
    return row;
}

// With one row along the slide, friction is as strong in every direction.
static void add_friction(ob_rows *rows, const contact *touch, const ob_row *load)
{
    ob_vec3 normal = touch->gap.normal;
    ob_vec3 slide = ob_sub(ob_sub(touch->pushed->velocity, touch->pusher->velocity), touch->drift);
    ob_vec3 across = ob_cross(normal, slide);

    across = ob_normalize(ob_dot(across, across) > 1e-2f ? across : ob_sideways(normal), OB_AXIS_X);
    for (int i = 0; i < 2; i++) {
        ob_row row = row_of(touch, i == 0 ? ob_cross(across, normal) : across);

        row.strength = touch->friction;
        row.load = load;
        ob_rows_add(rows, &row);
    }
}

static void add_contact(ob_rows *rows, const contact *touch)
{
    if (rows->count + ROWS_PER_CONTACT > rows->capacity) {
        return;
    }

    ob_row row = row_of(touch, touch->gap.normal);
    row.least =
        ob_min(ob_row_speed(&row) - touch->gap.width / rows->h, row.least + CONTACT_RECOVERY);
    row.most = INFINITY;

    const ob_row *load = ob_rows_add(rows, &row);
    if (load != NULL && touch->friction > 0) {
        add_friction(rows, touch, load);
    }
}

static void add_encounter(ob_rows *rows, const ob_encounter *encounter)
{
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
        add_contact(rows, &(contact){pusher, pushed, gap, .friction = friction});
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

static void add_obstacle(ob_rows *rows, const ob_obstacle *obstacle, float left)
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

            add_contact(rows,
                        &(contact){ground, mover, gaps[k], ob_obstacle_velocity_at(obstacle, point),
                                   linkage->members[i].friction});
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
            add_obstacle(rows, obstacle, left);
        }
    }
}

static void take_body(ob_mover *mover, const ob_body *body, const ob_member *member, float size)
{
    const ob_vec3 units[] = {OB_AXIS_X, OB_AXIS_Y, OB_AXIS_Z};

    mover->velocity = body->now.velocity;
    mover->spin = body->now.spin;
    mover->inverse_mass = body->inverse_mass;
    mover->solid = ob_member_solid(member, body->now.position, body->now.rotation, size);
    for (int i = 0; i < 3; i++) {
        mover->inverse_inertia[i] =
            body->inverse_mass > 0 ? ob_body_yield(body, units[i]) : OB_ZERO;
    }
}

static void correct_body(ob_body *body, const ob_mover *mover, float h)
{
    ob_body_state *now = &body->now;

    now->position = ob_add_scaled(now->position, ob_sub(mover->velocity, now->velocity), h);
    ob_body_turn(body, ob_scale(ob_sub(mover->spin, now->spin), h));
    now->velocity = mover->velocity;
    now->spin = mover->spin;
}

void ob_assembly_solve(const ob_assembly *assembly, ob_body *bodies, const ob_bench *bench, float h,
                       float left)
{
    const ob_linkage *linkage = assembly->linkage;
    ob_body *own = bodies + assembly->first;
    ob_rows rows = {assembly, bench->movers, h, bench->rows, .capacity = linkage->row_count};

    for (uint32_t i = 0; i < linkage->member_count; i++) {
        take_body(&rows.movers[i], &own[i], &linkage->members[i], assembly->size);
    }
    rows.movers[linkage->member_count] = (ob_mover){.solid.center = own->now.position};

    for (uint32_t i = 0; i < linkage->pivot_count; i++) {
        ob_pivot_add_rows(&rows, i);
    }
    add_obstacles(&rows, bench, own->owner, left);
    for (uint32_t i = 0; i < linkage->encounter_count; i++) {
        add_encounter(&rows, &linkage->encounters[i]);
    }
    ob_rows_solve(&rows, linkage->passes);

    for (uint32_t i = 0; i < linkage->member_count; i++) {
        if (own[i].inverse_mass > 0) {
            correct_body(&own[i], &rows.movers[i], h);
        }
    }
}
