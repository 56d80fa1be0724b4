#include "formats/mmd/file.h"

void ob_mmd_start_vertices(ob_mmd_file *file, size_t least_size)
{
    ob_mmd_cursor *in = &file->in;

    file->vertex_count = ob_mmd_list(in, "the vertices", 4, least_size);
    in->failed = in->failed || !ob_import_charge_mesh(in->import, file->vertex_count, 0, in->error);
    file->vertices = OB_MMD_NEW(in, ob_mmd_vertex, file->vertex_count);
}

static ob_vec3 mirrored(ob_vec3 v)
{
    return (ob_vec3){v.x, v.y, 0 - v.z};
}

void ob_mmd_read_vertex(ob_mmd_file *file, ob_mmd_vertex *vertex)
{
    ob_mmd_cursor *in = &file->in;

    vertex->place = in->place;
    vertex->position = ob_mmd_position(in);
    vertex->normal = ob_normalize(mirrored(ob_mmd_loose_vector(in)), OB_ZERO);
    vertex->uv[0] = ob_mmd_loose_number(in);
    vertex->uv[1] = ob_mmd_loose_number(in);
}

static uint32_t check_range(ob_mmd_cursor *in, uint32_t index, size_t width, const char *kind,
                            uint32_t count)
{
    if (index >= count) {
        ob_mmd_fail(in, ob_mmd_last(in, width), "there is no %s %u, since the file has %u", kind,
                    index, count);
    }
    return index;
}

uint32_t ob_mmd_reference(ob_mmd_file *file, size_t width, const char *kind, uint32_t count)
{
    return check_range(&file->in, ob_mmd_unsigned(&file->in, width), width, kind, count);
}

uint32_t ob_mmd_optional(ob_mmd_file *file, size_t width, const char *kind, uint32_t count)
{
    uint32_t index = ob_mmd_index(&file->in, width);

    return index == OB_NONE ? index : check_range(&file->in, index, width, kind, count);
}

void ob_mmd_read_triangles(ob_mmd_file *file, size_t index_width)
{
    ob_mmd_cursor *in = &file->in;
    uint32_t count = ob_mmd_list(in, "the triangles", 4, index_width);

    if (count == 0) {
        ob_mmd_fail(in, in->place, "there are none, and a model needs a mesh");
    } else if (count % 3 != 0) {
        ob_mmd_fail(in, in->place, "%u corners do not make whole triangles", count);
    }
    in->failed = in->failed || !ob_import_charge_mesh(in->import, 0, count / 3, in->error);
    file->corner_count = count;
    file->corners = OB_MMD_NEW(in, uint32_t, count);
    for (uint32_t i = 0; ob_mmd_record(in, "triangle", i / 3, count / 3); i++) {
        file->corners[i] = ob_mmd_reference(file, index_width, "vertex", file->vertex_count);
    }
}

// The file turns about Z, then X, then Y. In a mirror, the turns about X and Y go the other way.
static ob_quat read_rotation(ob_mmd_cursor *in)
{
    ob_vec3 angles = ob_mmd_loose_vector(in);
    ob_quat yaw = ob_quat_about(OB_AXIS_Y, -angles.y);
    ob_quat pitch = ob_quat_about(OB_AXIS_X, -angles.x);

    return ob_quat_mul(ob_quat_mul(yaw, pitch), ob_quat_about(OB_AXIS_Z, angles.z));
}

static ob_vec3 read_length(ob_mmd_cursor *in)
{
    return ob_scale(ob_mmd_loose_vector(in), OB_MMD_UNIT);
}

// One of three, by a byte.
static uint32_t read_choice(ob_mmd_cursor *in, const char *what)
{
    uint32_t choice = ob_mmd_unsigned(in, 1);

    if (choice > 2) {
        ob_mmd_fail(in, ob_mmd_last(in, 1), "its %s is %u, not 0, 1 or 2", what, choice);
        return 0;
    }
    return choice;
}

// The file gives half of a box, and a capsule without its caps.
static ob_collider read_collider(ob_mmd_cursor *in)
{
    uint32_t shape = read_choice(in, "shape");
    ob_vec3 size = ob_vec3_abs(read_length(in));
    const ob_collider colliders[] = {
        {.shape = OB_SHAPE_SPHERE, .radius = size.x},
        {.shape = OB_SHAPE_BOX, .size = ob_scale(size, 2)},
        {.shape = OB_SHAPE_CAPSULE, .radius = size.x, .height = size.y + 2 * size.x},
    };

    return colliders[shape];
}

void ob_mmd_read_body(ob_mmd_file *file, size_t index_width, ob_model_body *body)
{
    static const ob_body_mode modes[] = {OB_BODY_FOLLOWS, OB_BODY_LEADS, OB_BODY_TURNS};
    ob_mmd_cursor *in = &file->in;

    body->joint = ob_mmd_optional(file, index_width, "bone", file->bone_count);
    body->group = ob_mmd_unsigned(in, 1) % 16;

    // Editors show the groups that it passes through, but store those that it hits.
    body->collides_with = ob_mmd_unsigned(in, 2);
    body->collider = read_collider(in);
    body->position = mirrored(read_length(in));
    body->rotation = read_rotation(in);
    body->mass = ob_max(ob_mmd_loose_number(in), 0);
    body->linear_damping = ob_clamp(ob_mmd_loose_number(in), 0, 1);
    body->angular_damping = ob_clamp(ob_mmd_loose_number(in), 0, 1);
    body->restitution = ob_max(ob_mmd_loose_number(in), 0);
    body->friction = ob_max(ob_mmd_loose_number(in), 0);
    body->mode = modes[read_choice(in, "mode")];
}

// The range of a value whose sign changes.
static void reverse(float *low, float *high)
{
    float old_low = *low;

    *low = 0 - *high;
    *high = 0 - old_low;
}

void ob_mmd_read_hinge(ob_mmd_file *file, size_t index_width, ob_model_hinge *hinge)
{
    ob_mmd_cursor *in = &file->in;

    hinge->bodies[0] = ob_mmd_optional(file, index_width, "rigid body", file->body_count);
    hinge->bodies[1] = ob_mmd_optional(file, index_width, "rigid body", file->body_count);
    hinge->position = mirrored(read_length(in));
    hinge->rotation = read_rotation(in);
    hinge->shift_low = read_length(in);
    hinge->shift_high = read_length(in);
    hinge->turn_low = ob_mmd_loose_vector(in);
    hinge->turn_high = ob_mmd_loose_vector(in);

    // A force for each length is the same in any unit of length, but a torque has its square.
    hinge->shift_stiffness = ob_mmd_loose_vector(in);
    hinge->turn_stiffness = ob_scale(ob_mmd_loose_vector(in), OB_MMD_UNIT * OB_MMD_UNIT);

    reverse(&hinge->shift_low.z, &hinge->shift_high.z);

    // The limits are Bullet's, which counts each angle backwards. The mirror undoes that for X and
    // Y.
    reverse(&hinge->turn_low.z, &hinge->turn_high.z);
}
