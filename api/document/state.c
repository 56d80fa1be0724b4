#include "document/state.h"

#include "document/inputs.h"
#include "scene/checkpoint.h"
#include "world/posture.h"

#include <stdio.h>

typedef struct json_report {
    ob_report base;
    ob_writer *writer;
} json_report;

static ob_writer *writer_of(ob_report *report)
{
    return ((json_report *)report)->writer;
}

static void report_number(ob_report *report, const char *name, float value)
{
    ob_write_float(writer_of(report), name, value);
}

static void report_integer(ob_report *report, const char *name, uint64_t value)
{
    ob_write_integer(writer_of(report), name, value);
}

static void report_boolean(ob_report *report, const char *name, bool value)
{
    ob_write_bool(writer_of(report), name, value);
}

static void report_text(ob_report *report, const char *name, const char *value)
{
    ob_write_text(writer_of(report), name, value);
}

static void report_vector(ob_report *report, const char *name, ob_vec3 value)
{
    ob_write_point(writer_of(report), name, value);
}

static void report_transform(ob_report *report, const char *name, const ob_transform *value)
{
    ob_write_object(writer_of(report), name);
    ob_write_transform(writer_of(report), value);
    ob_write_object_end(writer_of(report));
}

static void report_numbers(ob_report *report, const char *name, const float *values, uint32_t count)
{
    ob_write_array(writer_of(report), name);
    for (uint32_t i = 0; i < count; i++) {
        ob_write_float(writer_of(report), NULL, values[i]);
    }
    ob_write_array_end(writer_of(report));
}

static void report_vectors(ob_report *report, const char *name, const ob_vec3 *values,
                           uint32_t count)
{
    ob_write_array(writer_of(report), name);
    for (uint32_t i = 0; i < count; i++) {
        ob_write_point(writer_of(report), NULL, values[i]);
    }
    ob_write_array_end(writer_of(report));
}

static void report_texts(ob_report *report, const char *name, const char *const *values,
                         uint32_t count)
{
    ob_write_array(writer_of(report), name);
    for (uint32_t i = 0; i < count; i++) {
        ob_write_text(writer_of(report), NULL, values[i]);
    }
    ob_write_array_end(writer_of(report));
}

static const ob_axes *axes_of(const ob_writer *writer)
{
    return writer->axes != NULL ? writer->axes : &ob_axes_systems[0];
}

static void report_direction(ob_report *report, const char *name, ob_vec3 value)
{
    ob_write_vec3(writer_of(report), name, ob_axes_direction(axes_of(writer_of(report)), value));
}

static void report_rotation(ob_report *report, const char *name, ob_quat value)
{
    ob_write_quat(writer_of(report), name, ob_axes_rotation(axes_of(writer_of(report)), value));
}

static void report_spin(ob_report *report, const char *name, ob_vec3 value)
{
    bool mirrored = ob_axes_mirror(axes_of(writer_of(report)));

    report_direction(report, name, ob_scale(value, mirrored ? -1 : 1));
}

// A length times a force, which for a unit mass has a length in it too.
static void report_torque(ob_report *report, const char *name, ob_vec3 value)
{
    float units = axes_of(writer_of(report))->units;

    report_spin(report, name, ob_scale(value, units * units));
}

static void report_open(ob_report *report, const char *name)
{
    ob_write_object(writer_of(report), name);
}

static void report_close(ob_report *report)
{
    ob_write_object_end(writer_of(report));
}

static void report_beside(ob_report *report, const char *name)
{
    report_close(report);
    report_open(report, name);
}

static json_report report_to(ob_writer *writer)
{
    return (json_report){
        .base = {report_number, report_integer, report_boolean, report_text, report_vector,
                 report_transform, report_numbers, report_vectors, report_texts, report_direction,
                 report_rotation, report_spin, report_torque, report_open, report_close,
                 report_beside},
        .writer = writer,
    };
}

static void write_slot(ob_writer *writer, const ob_slot *slot)
{
    json_report report = report_to(writer);

    if (slot->kind->report != NULL) {
        slot->kind->report(slot, &report.base);
    }
}

static void write_motions(ob_writer *writer, const ob_entity *entity)
{
    uint32_t count = entity->definition->motion_count;

    for (uint32_t i = 0; i < count; i++) {
        const ob_kind *kind = entity->slots[i].kind;

        if (kind->plural == NULL) {
            ob_write_object(writer, kind->type);
            write_slot(writer, &entity->slots[i]);
            ob_write_object_end(writer);
        } else if (ob_entity_slot(entity, kind) == &entity->slots[i]) {
            ob_write_array(writer, kind->plural);
            for (uint32_t k = i; k < count; k++) {
                if (entity->slots[k].kind == kind) {
                    ob_write_object(writer, NULL);
                    write_slot(writer, &entity->slots[k]);
                    ob_write_object_end(writer);
                }
            }
            ob_write_array_end(writer);
        }
    }
}

static void write_posture(ob_writer *writer, const ob_entity *entity)
{
    const ob_model *model = entity->definition->model;
    const ob_rig *rig = ob_skeleton(entity->definition);

    if (rig != NULL) {
        ob_write_object(writer, "joints");
        for (uint32_t i = 0; i < rig->joint_count; i++) {
            ob_transform joint = ob_entity_joint(entity, i);

            ob_write_object(writer, rig->joints[i].name);
            ob_write_transform(writer, &joint);
            ob_write_object_end(writer);
        }
        ob_write_object_end(writer);
    }

    if (model != NULL && model->morph_count > 0) {
        const float *weights = ob_entity_pose(entity)->weights;

        ob_write_object(writer, "morphs");
        for (uint32_t i = 0; i < model->morph_count; i++) {
            if (weights[i] != 0) {
                ob_write_float(writer, model->morphs[i].name, weights[i]);
            }
        }
        ob_write_object_end(writer);
    }
}

void ob_write_entity(ob_writer *writer, const ob_entity *entity)
{
    const ob_definition *definition = entity->definition;

    ob_write_transform(writer, &entity->world);
    ob_write_bool(writer, "visible", !entity->hidden);

    write_motions(writer, entity);
    write_posture(writer, entity);
    if (definition->entry_count == definition->motion_count) {
        return;
    }

    ob_write_array(writer, "deformers");
    for (uint32_t i = definition->motion_count; i < definition->entry_count; i++) {
        ob_write_object(writer, NULL);
        ob_write_text(writer, "type", entity->slots[i].kind->type);
        write_slot(writer, &entity->slots[i]);
        ob_write_object_end(writer);
    }
    ob_write_array_end(writer);
}

void ob_write_moment(ob_writer *writer, const ob_world *world, uint64_t epoch)
{
    ob_write_integer(writer, "epoch", epoch);
    ob_write_integer(writer, "tick", world->tick);
    ob_write_double(writer, "time", (double)world->tick / world->tick_rate);
}

void ob_write_state(ob_writer *writer, const ob_scene *scene, uint64_t epoch)
{
    const ob_world *world = ob_scene_world(scene);
    char hash[17];

    snprintf(hash, sizeof hash, "%016llx", (unsigned long long)ob_scene_hash(scene));

    ob_write_object(writer, NULL);
    ob_write_moment(writer, world, epoch);
    ob_write_text(writer, "hash", hash);
    ob_write_object(writer, "entities");
    for (uint32_t i = 0; i < world->entity_count; i++) {
        ob_write_object(writer, world->entities[i].name);
        ob_write_entity(writer, &world->entities[i]);
        ob_write_object_end(writer);
    }
    ob_write_object_end(writer);
    ob_write_object_end(writer);
}

static void write_contacts(ob_writer *writer, const ob_entity *entity)
{
    json_report report = report_to(writer);
    const char *warnings[OB_STACK_LIMIT];
    uint32_t count = 0;

    for (uint32_t i = entity->definition->motion_count; i < entity->definition->entry_count; i++) {
        const ob_slot *slot = &entity->slots[i];

        if (slot->kind->report_contact == NULL) {
            continue;
        }
        if (count == 0) {
            ob_write_array(writer, "contacts");
        }
        ob_write_object(writer, NULL);
        warnings[count++] = slot->kind->report_contact(slot, &report.base);
        ob_write_object_end(writer);
    }
    if (count == 0) {
        return;
    }
    ob_write_array_end(writer);

    ob_write_array(writer, "warnings");
    for (uint32_t i = 0; i < count; i++) {
        if (warnings[i] != NULL) {
            ob_write_text(writer, NULL, warnings[i]);
        }
    }
    ob_write_array_end(writer);
}

void ob_write_points(ob_writer *writer, const ob_entity *entity, const ob_points *points)
{
    write_contacts(writer, entity);
    ob_write_array(writer, "positions");
    for (uint32_t i = 0; i < points->count; i++) {
        ob_write_point(writer, NULL, ob_points_get(points, i));
    }
    ob_write_array_end(writer);
}

// Returns how many points it wrote.
static size_t write_line(ob_writer *writer, const ob_entity *entity, ob_spline spline)
{
    enum {
        SAMPLES = 8
    }; // for each segment
    ob_transform space = ob_entity_space(entity);
    uint32_t last = spline.count * SAMPLES;

    ob_write_array(writer, entity->name);
    for (uint32_t i = 0; i <= last; i++) {
        uint32_t segment = i < last ? i / SAMPLES : spline.count - 1;
        float u = (float)(i - segment * SAMPLES) / SAMPLES;
        ob_vec3 point = ob_segment_position(&spline.segments[segment], u);

        ob_write_point(writer, NULL, ob_transform_point(&space, point));
    }
    ob_write_array_end(writer);
    return last + 1;
}

void ob_write_lines(ob_writer *writer, const ob_scene *scene)
{
    const ob_world *world = ob_scene_world(scene);
    size_t written = 0;

    ob_write_object(writer, NULL);
    ob_write_integer(writer, "tick", world->tick);
    ob_write_object(writer, "lines");
    for (uint32_t i = 0; i < world->entity_count && written < OB_LINE_POINT_LIMIT; i++) {
        const ob_entity *entity = &world->entities[i];

        for (uint32_t k = 0; k < entity->definition->motion_count; k++) {
            const ob_slot *slot = &entity->slots[k];
            ob_spline spline = slot->kind->line != NULL ? slot->kind->line(slot) : (ob_spline){0};

            written += spline.count > 0 ? write_line(writer, entity, spline) : 0;
        }
    }
    ob_write_object_end(writer);
    ob_write_object_end(writer);
}

// A mirror turns triangles over. They are turned back, so that they and the normals face out.
static void write_surface(ob_writer *writer, const ob_model *model, const ob_points *normals,
                          bool mirrored)
{
    const ob_axes *axes = axes_of(writer);
    bool reversed = mirrored != ob_axes_mirror(axes);

    ob_write_array(writer, "normals");
    for (uint32_t i = 0; i < normals->count; i++) {
        ob_vec3 normal = ob_scale(ob_points_get(normals, i), mirrored ? -1 : 1);

        ob_write_vec3(writer, NULL, ob_axes_direction(axes, normal));
    }
    ob_write_array_end(writer);

    ob_write_array(writer, "triangles");
    for (uint32_t i = 0; i < model->triangle_count; i++) {
        ob_write_array(writer, NULL);
        for (int k = 0; k < 3; k++) {
            uint32_t vertex = model->triangles[i].vertices[reversed ? 2 - k : k];

            ob_write_integer(writer, NULL, model->vertices[vertex].point);
        }
        ob_write_array_end(writer);
    }
    ob_write_array_end(writer);
}

const ob_entity *ob_entity_with_model(const ob_scene *scene, const char *name, ob_error *error)
{
    const ob_entity *entity = ob_world_find(ob_scene_world(scene), name);

    if (entity == NULL) {
        ob_fail_no_entity(ob_scene_world(scene), name, OB_NOT_FOUND, error);
    } else if (entity->definition->model == NULL) {
        ob_error_set(error, OB_NOT_FOUND, "\"%s\" has no \"model\", so no mesh.", name);
        return NULL;
    }
    return entity;
}

bool ob_write_mesh(ob_writer *writer, ob_scene *scene, const ob_entity *entity, ob_error *error)
{
    const ob_model *model = entity->definition->model;
    ob_arena *scratch = ob_arena_create();
    ob_points normals;

    if (scratch == NULL || !ob_points_init(&normals, scratch, model->points.count)) {
        ob_arena_release(scratch);
        return ob_fail_memory(error);
    }

    const ob_points *points = ob_scene_points(scene, entity);
    ob_matrix place = ob_entity_place(entity);

    ob_model_normals(model, points, &normals);
    ob_write_object(writer, NULL);
    ob_write_integer(writer, "tick", ob_scene_world(scene)->tick);
    ob_write_points(writer, entity, points);
    write_surface(writer, model, &normals, ob_matrix_mirrors(&place));
    ob_write_object_end(writer);

    ob_arena_release(scratch);
    return true;
}
