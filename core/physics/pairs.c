#include "physics/pairs.h"

#include "math/random.h"

// The radius that a body stays within for the step, with some slack for being pushed. It is capped,
// because the largest one sets the grid's cell size for all.
static float reach_of(const ob_body *body, float seconds)
{
    float pull = body->stiffness * ob_distance(body->target, body->now.position);
    float travel = (ob_length(body->now.velocity) + pull * seconds / 2) * seconds;

    return ob_min(1.125f * body->radius + travel, 4 * body->radius);
}

// Tries places ever further from the body's own. Nobody has seen it yet, so it can be moved for
// free, where pushing the two apart would make the other one jump.
static void find_room(const ob_grid *grid, ob_body *body, uint32_t index)
{
    ob_random random = {index};
    ob_vec3 place = body->now.position;
    uint32_t occupant;

    for (int attempt = 0; attempt < 256; attempt++) {
        if (ob_grid_find(grid, place, body->radius, &occupant, 1) == 0) {
            body->now.position = place;
            return;
        }

        ob_vec3 way;
        way.x = ob_random_between(&random, -1, 1);
        way.y = ob_random_between(&random, -1, 1);
        way.z = ob_random_between(&random, -1, 1);
        place = ob_add_scaled(body->now.position, ob_normalize(way, OB_AXIS_X),
                              body->radius * (1 + (float)attempt / 16));
    }
}

static void pair_and_add(ob_solver *solver, uint32_t index, float seconds)
{
    const ob_body *body = &solver->bodies[index];
    float reach = reach_of(body, seconds);
    uint32_t others[OB_BODY_PAIR_LIMIT];
    uint32_t count =
        ob_grid_find(&solver->grid, body->now.position, reach, others, OB_BODY_PAIR_LIMIT);

    for (uint32_t i = 0; i < count; i++) {
        solver->body_pairs[solver->body_pair_count++] = (ob_pair){index, others[i]};
    }
    ob_grid_add(&solver->grid, body->now.position, reach, index);
}

static void find_body_pairs(ob_solver *solver, float seconds)
{
    float largest = 0;

    for (uint32_t i = 0; i < solver->count.bodies; i++) {
        if (solver->bodies[i].bumps) {
            largest = ob_max(largest, reach_of(&solver->bodies[i], seconds));
        }
    }
    ob_grid_reset(&solver->grid, largest);
    solver->body_pair_count = 0;

    for (uint32_t i = 0; i < solver->count.bodies; i++) {
        if (solver->bodies[i].bumps && !solver->bodies[i].arriving) {
            pair_and_add(solver, i, seconds);
        }
    }
    for (uint32_t i = 0; i < solver->count.bodies; i++) {
        if (solver->bodies[i].bumps && solver->bodies[i].arriving) {
            find_room(&solver->grid, &solver->bodies[i], i);
            solver->bodies[i].arriving = false;
            pair_and_add(solver, i, seconds);
        }
    }
}

static bool is_near(const ob_solid *solid, ob_vec3 point, float reach)
{
    ob_vec3 span = ob_sub(point, solid->center);
    float touching = solid->bound + reach;
    ob_vec3 normal;

    return ob_dot(span, span) < touching * touching &&
           ob_solid_distance(solid, point, reach, &normal) < reach;
}

static void find_obstacle_pairs(ob_solver *solver, uint32_t index, float seconds)
{
    const ob_body *body = &solver->bodies[index];
    float reach = 2 * body->radius + ob_length(body->now.velocity) * seconds;
    uint32_t found = 0;

    for (uint32_t i = 0; i < solver->count.obstacles && found < OB_OBSTACLE_PAIR_LIMIT; i++) {
        const ob_obstacle *obstacle = &solver->obstacles[i];

        if (obstacle->owner != body->owner &&
            is_near(&obstacle->solid, body->now.position, reach)) {
            solver->obstacle_pairs[solver->obstacle_pair_count++] = (ob_pair){index, i};
            found++;
        }
    }
}

void ob_find_pairs(ob_solver *solver, float seconds)
{
    find_body_pairs(solver, seconds);

    solver->obstacle_pair_count = 0;
    for (uint32_t i = 0; solver->count.obstacles > 0 && i < solver->count.bodies; i++) {
        if (solver->bodies[i].inverse_mass > 0 && !solver->bodies[i].linked) {
            find_obstacle_pairs(solver, i, seconds);
        }
    }
}
