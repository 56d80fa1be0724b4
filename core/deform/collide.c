// `collide`: dents a mesh where colliders touch it, and swells it around them.
//
// With `recovery`, the store holds the dents twice. Those that the present tick starts from are the
// state. Those that it ends with follow from them, as the points do, and take their place when the
// tick is over. So the points can be worked out at any time, and again from a checkpoint.
#include "deform/collide/press.h"
#include "world/kind.h"
#include "world/posture.h"

typedef struct collide {
    uint32_t colliders;
    float bulge;
    float range;
    ob_curve falloff;
    uint32_t weighting;
    bool preserve_volume;
    ob_joint_list joints;
    float recovery;

    const ob_surface *surface; // NULL without a model
    const float *shares;
    float kept; // of a dent, from one tick to the next
} collide;

static const ob_curve usual_falloff = {3, {{0, 0}, {0.25f, 1}, {1, 0}}};

static const ob_parameter parameters[] = {
    {OB_PARAMETER(COLLIDERS, collide, colliders), .required = true,
     .help = "The entities that dent it. One with a model and no collider counts as a mesh."},
    {OB_PARAMETER(NUMBER, collide, bulge), .fallback = 1, .range = {0, 1000}, .slider = {0, 5},
     .help = "How much it swells around the contact. 0 only dents."},
    {OB_PARAMETER(NUMBER, collide, range), .fallback = 0.5, .unit = "m", .range = {0, 1e6},
     .slider = {0, 2}, .help = "How far from a collider it swells, and the most that it does."},
    {OB_PARAMETER(CURVE, collide, falloff), .curve = &usual_falloff, .range = {-10, 10},
     .help = "The bulge's profile, from a collider at x = 0 to the end of the range at 1."},
    {OB_PARAMETER(CHOICE, collide, weighting),
     .choices = (const char *const[]){"area", "points", NULL},
     .help = "By area, what was pushed in comes up. By points, the mean depth sets the height."},
    {OB_PARAMETER(BOOLEAN, collide, preserve_volume),
     .help = "Find the height that keeps the mesh's volume, in place of bulge and weighting."},
    {OB_PARAMETER(JOINTS, collide, joints), .range = {1, OB_JOINT_LIMIT},
     .help = "Only the points that these joints carry, by their weights."},
    {OB_PARAMETER(LIFETIME, collide, recovery), .unit = "s", .range = {0, 1e6}, .slider = {0, 10},
     .help = "A dent's half-life. 0 springs back at once, and never leaves footprints."},
    {0},
};

static float share_of(const ob_rig *rig, const bool *chosen, uint32_t point)
{
    float share = 0;

    for (uint32_t i = rig->starts[point]; i < rig->starts[point + 1]; i++) {
        share += chosen[rig->influences[i].joint] ? rig->influences[i].weight : 0;
    }
    return share > 0.99999f ? 1 : share;
}

static bool compile_shares(collide *self, ob_compiler *compiler)
{
    const ob_rig *rig = compiler->definition->model->rig;
    bool *chosen = OB_ARENA_NEW(compiler->arena, bool, rig->joint_count + 1);
    float *shares = OB_ARENA_NEW(compiler->arena, float, self->surface->knot_count);
    bool any = false;

    if (chosen == NULL || shares == NULL) {
        return ob_fail_memory(compiler->error);
    }
    for (uint32_t i = 0; i < self->joints.count; i++) {
        chosen[self->joints.items[i]] = true;
    }
    for (uint32_t i = 0; i < self->surface->knot_count; i++) {
        shares[i] = share_of(rig, chosen, self->surface->knots[i]);
        any |= shares[i] > 0;
    }
    if (!any) {
        compiler->warning = "The collide does nothing: its \"joints\" carry no point of the mesh.";
    }
    self->shares = shares;
    return true;
}

static bool compile(void *data, ob_compiler *compiler)
{
    collide *self = data;
    const ob_model *model = compiler->definition->model;

    if (model == NULL) {
        return true;
    }
    self->surface = ob_model_surface(model);
    if (self->surface == NULL) {
        return ob_fail_memory(compiler->error);
    }

    compiler->entry->scratch_size = ob_press_scratch_size(self->surface);
    if (self->recovery > 0) {
        double half_lives = compiler->step / self->recovery;

        self->kept = half_lives < 100 ? (float)ob_pow(0.5, half_lives) : 0;
        compiler->entry->store_size = 2 * sizeof(ob_dent_patch) * self->surface->patch_count;
    }
    if (self->preserve_volume && self->surface->holes > 0) {
        compiler->warning = "Its mesh is not closed, so \"preserve_volume\" keeps the volume that "
                            "it would have with lids on its holes.";
    }
    return self->joints.count == 0 || compile_shares(self, compiler);
}

// Both are NULL if it forgets.
static ob_dent_patch *dents_before(const ob_slot *slot)
{
    return slot->store;
}

static ob_dent_patch *dents_after(const ob_slot *slot)
{
    const collide *self = slot->parameters;

    return slot->store != NULL ? dents_before(slot) + self->surface->patch_count : NULL;
}

static void press(ob_slot *slot, const ob_workshop *shop, ob_points points)
{
    const collide *self = slot->parameters;
    ob_matrix place = ob_entity_place(slot->entity);
    ob_press job = {
        .surface = self->surface,
        .points = points,
        .rigid = shop->rigid ? &place : NULL,
        .mirrored = ob_matrix_mirrors(&place),
        .rotation = slot->entity->world.rotation,
        .shares = self->shares,
        .firm = shop->firm,
        .yielding = shop->yielding,
        .bulge = self->bulge,
        .range = self->range,
        .falloff = &self->falloff,
        .weighting = self->weighting,
        .preserve_volume = self->preserve_volume,
        .before = dents_before(slot),
        .after = dents_after(slot),
        .dents_only = shop->store_only,
        .crew = shop->crew,
        .scratch = shop->scratch,
    };

    *(ob_press_result *)slot->state = ob_press_run(&job);
}

// Whether an edit has taken away, or moved, an entity of the old world or one of its parents.
static bool is_displaced(const ob_entity *former, const ob_world *world)
{
    for (; former != NULL; former = former->parent) {
        const ob_entity *entity = ob_world_find_id(world, former->id);

        if (entity == NULL || !ob_vec3_equal(entity->local.position, former->local.position) ||
            !ob_quat_equal(entity->local.rotation, former->local.rotation)) {
            return true;
        }
    }
    return false;
}

// The present tick is pressed again after an edit, which must not change it for nothing. But a
// collider that the edit moves has been where it was, and leaves its dent there.
static void retune(ob_slot *slot, const ob_slot *former)
{
    const collide *self = slot->parameters;
    const collide *old = former->parameters;

    if (slot->store == NULL || former->store == NULL ||
        self->surface->fingerprint != old->surface->fingerprint ||
        self->surface->knot_count != old->surface->knot_count) {
        return;
    }

    bool moved = is_displaced(former->entity, slot->world);
    for (uint32_t i = 0; i < former->collider_count && !moved; i++) {
        moved = is_displaced(former->colliders[i], slot->world);
    }
    if (moved) {
        ob_dents_fade(dents_after(former), 1, dents_before(slot), self->surface->patch_count);
    } else {
        ob_dents_copy(dents_before(former), dents_before(slot), self->surface->patch_count);
    }
}

static void remember(ob_slot *slot)
{
    const collide *self = slot->parameters;

    ob_dents_fade(dents_after(slot), self->kept, dents_before(slot), self->surface->patch_count);
}

static void archive(ob_slot *slot, ob_archive *archive)
{
    const collide *self = slot->parameters;

    if (slot->store != NULL) {
        ob_archive_expect(archive, self->surface->fingerprint);
        ob_dents_archive(dents_before(slot), self->surface->patch_count, archive);
    }
}

static const char *report_contact(const ob_slot *slot, ob_report *report)
{
    const ob_press_result *result = slot->state;

    report->integer(report, "pushed", result->pushed);
    report->number(report, "depth", result->depth);
    report->number(report, "bulge", result->bulge);
    if (result->trapped > 0) {
        return "Some points are still inside a collider: the colliders leave them no room.";
    }
    return result->volume_lost ? "The volume is off by over 1%: a bulge within \"range\" cannot "
                                 "make up for the dent. Raise \"range\", or press less."
                               : NULL;
}

const ob_kind ob_collide_kind = {
    .type = "collide",
    .help = "Dents the mesh where colliders touch it, and swells it around them.",
    .parameters = parameters,
    .parameters_size = sizeof(collide),
    .state_size = sizeof(ob_press_result),
    .compile = compile,
    .retune = retune,
    .press = press,
    .remember = remember,
    .archive = archive,
    .report_contact = report_contact,
};
