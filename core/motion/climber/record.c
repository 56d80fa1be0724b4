#include "motion/climber/record.h"

#include "motion/climber/forces.h"
#include "motion/climber/limbs.h"

// One of `count` things, or OB_NONE.
static void archive_index(ob_archive *archive, uint32_t *index, uint32_t count)
{
    uint32_t number = *index == OB_NONE ? count : *index;

    ob_archive_up_to(archive, &number, count);
    *index = number == count ? OB_NONE : number;
}

static void archive_effector(ob_archive *archive, ob_effector *effector, uint32_t hold_count)
{
    ob_archive_vec3(archive, &effector->target);
    ob_archive_bool(archive, &effector->grips);
    ob_archive_bool(archive, &effector->taken);
    ob_archive_bool(archive, &effector->anchored);
    archive_index(archive, &effector->hold, hold_count);
    ob_archive_float(archive, &effector->closed);
}

static void archive_carriage(ob_archive *archive, ob_carriage *carriage)
{
    ob_archive_float(archive, &carriage->crouch);
    ob_archive_float(archive, &carriage->hip_twist);
    ob_archive_float(archive, &carriage->shoulder_twist);
    ob_archive_float(archive, &carriage->look_down);
    ob_archive_float(archive, &carriage->look_left);
}

static void archive_ascent(ob_archive *archive, ob_ascent *ascent, uint32_t hold_count)
{
    archive_index(archive, &ascent->move.limb, OB_LIMB_COUNT);
    archive_index(archive, &ascent->move.hold, hold_count);
    ob_archive_vec3(archive, &ascent->move.from);
    ob_archive_vec3(archive, &ascent->move.to);
    ob_archive_vec3(archive, &ascent->move.centre_from);
    ob_archive_vec3(archive, &ascent->move.centre_to);
    ob_archive_float(archive, &ascent->move.progress);

    ob_archive_float(archive, &ascent->pause);
    ob_archive_up_to(archive, &ascent->turn, OB_LIMB_COUNT - 1);
    archive_index(archive, &ascent->refused, hold_count);
    ob_archive_bool(archive, &ascent->descending);
    ob_archive_bool(archive, &ascent->idle);
    ob_archive_float(archive, &ascent->dead_end);
    ob_archive_u32(archive, &ascent->tries);
    ob_archive_vec3(archive, &ascent->intent);
    ob_archive_float(archive, &ascent->resolve);
}

void ob_climber_archive(const ob_climber *self, ob_archive *archive)
{
    ob_climber_state *state = self->state;

    ob_archive_body(archive, &state->body);
    for (ob_limb limb = 0; limb < OB_LIMB_COUNT; limb++) {
        archive_effector(archive, &state->effectors[limb], self->settings->holds.count);
    }
    archive_carriage(archive, &state->carriage);
    archive_ascent(archive, &state->ascent, self->settings->holds.count);
    archive_index(archive, &state->watched, OB_LIMB_COUNT);
    ob_archive_vec3(archive, &state->heading);
    ob_archive_vec3(archive, &state->wall.point);
    ob_archive_vec3(archive, &state->wall.normal);
    ob_archive_transform(archive, &state->home);
    ob_archive_bool(archive, &state->fallen);
    ob_archive_float(archive, &state->down_for);
    ob_archive_float(archive, &state->standing_up);
    ob_archive_float(archive, &state->limpness);
}

static const char *phase_of(const ob_climber *self)
{
    const ob_climber_state *state = self->state;

    if (state->fallen || state->limpness > 0 || state->standing_up > 0) {
        return state->fallen ? "falling" : "rising";
    }
    if (!self->settings->automatic || state->ascent.idle) {
        return "holding";
    }
    return state->ascent.descending ? "descending" : "climbing";
}

static void report_body(const ob_body_state *body, const ob_loads *loads, ob_report *report)
{
    report->open(report, "body");
    report->vector(report, "position", body->position);
    report->rotation(report, "rotation", body->rotation);
    report->vector(report, "velocity", body->velocity);
    report->spin(report, "spin", body->spin);
    report->vector(report, "force", loads->force);
    report->torque(report, "torque", loads->torque);
    report->close(report);

    report->open(report, "balance");
    report->vector(report, "force", loads->balance_force);
    report->torque(report, "torque", loads->balance_torque);
    report->close(report);
}

static void report_limb(const ob_climber *self, const ob_rig *rig, const ob_bones *bones,
                        ob_limb limb, ob_report *report)
{
    const ob_effector *effector = &self->state->effectors[limb];
    ob_transform frame = ob_climber_frame(self);
    bool posed = self->settings->ik && self->state->limpness == 0;
    const char *names[OB_LIMB_PARTS];

    for (int part = 0; part < OB_LIMB_PARTS; part++) {
        names[part] = rig->joints[self->figure->limbs[limb].joints[part]].name;
    }
    report->texts(report, "joints", names, OB_LIMB_PARTS);
    report->vector(report, "target", effector->target);
    report->boolean(report, "reached", posed && ob_limb_reaches(self, bones, limb));
    report->boolean(report, "grip", effector->grips);
    report->boolean(report, "auto", self->settings->automatic && !effector->taken);
    if (effector->hold != OB_NONE) {
        report->integer(report, "hold", effector->hold);
    } else {
        report->text(report, "hold", NULL);
    }
    report->vector(report, "root",
                   ob_transform_point(&frame, bones->at[ob_limb_bone(limb, OB_LIMB_ROOT)].place));
}

void ob_climber_report(const ob_climber *self, const ob_rig *rig, ob_report *report)
{
    ob_bones bones;

    ob_trunk_shape(self, &bones);

    ob_rigging rigging = ob_rigging_of(self, &bones);
    ob_loads loads = ob_rigging_loads(&rigging, &self->state->body);

    report->text(report, "phase", phase_of(self));
    report_body(&self->state->body, &loads, report);
    if (self->state->wall.exists) {
        report->open(report, "wall");
        report->vector(report, "point", self->state->wall.point);
        report->direction(report, "normal", self->state->wall.normal);
        report->close(report);
    }

    report->beside(report, "limbs");
    for (ob_limb limb = 0; limb < OB_LIMB_COUNT; limb++) {
        report->open(report, ob_limb_names[limb]);
        report_limb(self, rig, &bones, limb, report);
        report->vector(report, "force", loads.limbs[limb]);
        report->close(report);
    }
}
