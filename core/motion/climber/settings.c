#include "motion/climber/settings.h"

#define ROW(type, field) OB_PARAMETER(type, ob_climber_settings, field)

const ob_parameter ob_climber_parameters[] = {
    {ROW(POINTS, holds), .unit = "m", .range = {0, 4096},
     .help = "Points on a wall, in world space."},
    {.name = "auto",
     .type = OB_PARAMETER_BOOLEAN,
     .offset = offsetof(ob_climber_settings, automatic),
     .help = "Climb the holds, with every limb that no input has taken over."},
    {ROW(BOOLEAN, repeat), .help = "Climb down from the top, and up again, for ever."},
    {ROW(NUMBER, move_time), .fallback = 0.55, .unit = "s", .range = {0.2, 60}, .slider = {0.3, 2},
     .help = "How long a limb takes from one hold to the next."},
    {ROW(NUMBER, stride), .fallback = 0.42, .unit = "m", .range = {0.1, 0.8}, .slider = {0.15, 0.6},
     .help = "How far beyond where it would be at ease a limb tries to reach."},
    {ROW(VECTOR, wall_point), .unit = "m",
     .help = "A point of the wall. By default, among the holds."},
    {ROW(VECTOR, wall_normal),
     .help = "The way that the wall faces. By default, as the holds lie."},
    {ROW(NUMBER, wall_distance), .fallback = 0.25, .unit = "m", .range = {0, 0.5},
     .slider = {0.15, 0.4}, .help = "How far off the wall balance keeps the centre of mass."},

    {ROW(BOOLEAN, body), .fallback = true,
     .help = "Simulate the rigid body. Otherwise it stays where it is."},
    {ROW(NUMBER, gravity), .fallback = 9.81, .unit = "m/s^2", .range = {0, 50}, .slider = {0, 20},
     .help = "The pull on the body."},
    {ROW(BOOLEAN, springs), .fallback = true,
     .help = "Let the limbs act as springs. Otherwise the body hangs on them as on ropes."},
    {ROW(NUMBER, stiffness), .fallback = 400, .unit = "1/s^2", .range = {0, 10000},
     .slider = {20, 800}, .help = "Of each limb's spring, for a unit mass."},
    {ROW(NUMBER, damping), .fallback = 28, .unit = "1/s", .range = {0, 200}, .slider = {0, 60},
     .help = "Of each limb's damper."},
    {ROW(NUMBER, max_force), .fallback = 98.1, .unit = "m/s^2", .range = {1, 1000},
     .slider = {20, 200},
     .help = "The most that a limb pulls toward a target that is out of reach."},
    {ROW(NUMBER, arm_rest), .fallback = 0.6, .range = {0.2, 1}, .slider = {0.4, 1},
     .help = "An arm's rest length, as a share of its full length."},
    {ROW(NUMBER, leg_rest), .fallback = 0.95, .range = {0.2, 1}, .slider = {0.5, 1},
     .help = "The same for a leg."},
    {ROW(NUMBER, assist), .fallback = 1, .range = {0, 10}, .slider = {0, 3},
     .help = "The strength of balance. 0 leaves the body to the springs alone."},
    {ROW(NUMBER, upright_rate), .fallback = 10, .unit = "rad/s", .range = {0, 50},
     .slider = {0, 20}, .help = "How briskly balance turns the body upright and toward the wall."},
    {ROW(NUMBER, centring_rate), .fallback = 6, .unit = "rad/s", .range = {0, 50},
     .slider = {0, 20}, .help = "How briskly it brings the body between the effectors that grip."},

    {ROW(BOOLEAN, key_poses), .fallback = true,
     .help = "Blend the two key poses by the legs' extension."},
    {ROW(POSE, stretched), .help = "The key pose for straight legs. By default, the rest pose."},
    {ROW(POSE, crouched), .help = "The key pose for bent legs. By default, with a rounded back."},
    {ROW(NUMBER, twist), .fallback = OB_PI / 9, .unit = "rad", .range = {0, 0.8},
     .slider = {0, 0.7},
     .help = "The most that the hips and the shoulders twist. 0 switches it off."},
    {ROW(BOOLEAN, gaze), .fallback = true, .help = "Turn the head to the limb that moved last."},
    {ROW(BOOLEAN, ik), .fallback = true,
     .help = "Put the wrists and ankles on their effectors. Otherwise the limbs stay at rest."},
    {ROW(BOOLEAN, fingers), .fallback = true, .help = "Curl the fingers of a hand that grips."},
    {ROW(BOOLEAN, ragdoll), .fallback = true,
     .help = "Fall as a ragdoll when no limb grips. Otherwise the body falls in one piece."},
    {ROW(LIFETIME, recovery), .fallback = 6, .unit = "s", .range = {0, 3600}, .slider = {1, 20},
     .help = "With `auto`, how long after a fall it gets up and starts again."},
    {ROW(ROLES, joints), .choices = ob_role_names,
     .help = "The joint for any role that is not found, or is found wrongly."},
    {0},
};

static bool refuse(ob_error *error, const char *field, const char *reason)
{
    ob_error_set(error, OB_INVALID_VALUE, "%s", reason);
    return ob_fail_within(error, field);
}

static bool compile_wall(ob_climber_settings *self, ob_error *error)
{
    self->wall = ob_wall_through(self->holds);
    if (self->wall_point.given) {
        self->wall.exists = true;
        self->wall.point = self->wall_point.value;
    }
    if (!self->wall_normal.given) {
        return true;
    }
    self->wall.normal = ob_normalize(self->wall_normal.value, OB_AXIS_Y);
    if (!ob_wall_is_steep(self->wall.normal)) {
        return refuse(error, "wall_normal", "A wall cannot be level, as a floor or a ceiling is.");
    }
    return self->wall.exists ||
           refuse(error, "wall_normal", "A wall also needs \"holds\" or a \"wall_point\".");
}

static bool compile_figure(ob_climber_settings *self, const ob_roles *roles, ob_compiler *compiler)
{
    const ob_model *model = compiler->definition->model;

    if (!ob_figure_measure(&self->figure, model, compiler->definition->fit, roles,
                           compiler->arena)) {
        return ob_fail_memory(compiler->error);
    }
    if (self->stretched.items != NULL) {
        ob_figure_set_key(&self->figure, model->rig, OB_STRETCHED, self->stretched);
    }
    if (self->crouched.items != NULL) {
        ob_figure_set_key(&self->figure, model->rig, OB_CROUCHED, self->crouched);
    }
    return true;
}

static bool compile_doll(ob_climber_settings *self, ob_compiler *compiler)
{
    ob_doll_options options = OB_DOLL_DEFAULTS;

    options.roles = self->joints;
    self->doll = ob_doll_compile(compiler, options);
    if (self->doll == NULL) {
        return false;
    }
    compiler->entry->store_size = ob_doll_size(self->doll);
    return true;
}

bool ob_climber_compile(void *settings, ob_compiler *compiler)
{
    ob_climber_settings *self = settings;
    ob_definition *definition = compiler->definition;
    ob_roles roles;

    if (definition->model == NULL) {
        return ob_fail(compiler->error, OB_INVALID_VALUE,
                       "There is nobody to climb: the entity has no \"model\".");
    }
    if (!ob_roles_find(&roles, definition->model, definition->fit, self->joints, compiler->arena,
                       compiler->error)) {
        return ob_fail_within(compiler->error, "joints");
    }
    if (self->automatic && self->holds.count == 0) {
        compiler->warning = "With no \"holds\", \"auto\" has nothing to climb.";
        self->automatic = false;
    }
    definition->needs.bodies++;
    definition->needs.constraints++;
    return compile_wall(self, compiler->error) && compile_figure(self, &roles, compiler) &&
           (!self->ragdoll || compile_doll(self, compiler));
}
