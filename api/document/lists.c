#include "document/lists.h"

#include <stdio.h>

static bool check_length(const cJSON *json, ob_range range, const char *items, ob_error *error)
{
    int count = cJSON_IsArray(json) ? cJSON_GetArraySize(json) : -1;
    char expectation[80];

    if (count >= range.low && count <= range.high) {
        return true;
    }
    if (range.low == range.high) {
        snprintf(expectation, sizeof expectation, "an array of %g %s", range.low, items);
    } else {
        snprintf(expectation, sizeof expectation, "an array of %g to %g %s", range.low, range.high,
                 items);
    }
    return ob_json_mismatch(json, expectation, error);
}

bool ob_read_points(ob_reader *reader, const cJSON *json, ob_range range, ob_point_list *list)
{
    if (!check_length(json, range, "points", reader->error)) {
        return false;
    }

    ob_vec3 *points = OB_ARENA_NEW(reader->arena, ob_vec3, (size_t)cJSON_GetArraySize(json));
    if (points == NULL) {
        return ob_fail_memory(reader->error);
    }

    list->items = points;
    for (const cJSON *item = json->child; item != NULL; item = item->next, list->count++) {
        if (!ob_json_vec3(item, &points[list->count], reader->error)) {
            return ob_fail_within_index(reader->error, list->count);
        }
    }
    return true;
}

static bool check_rigged(const ob_reader *reader)
{
    return (reader->model != NULL && reader->model->rig != NULL) ||
           ob_fail(reader->error, OB_UNKNOWN_REFERENCE, "The entity has %s.",
                   reader->model == NULL ? "no \"model\"" : "a model with no joints");
}

static bool find_joint(const ob_reader *reader, const char *name, uint32_t *joint)
{
    *joint = ob_rig_find(reader->model->rig, name, reader->error);
    return *joint != OB_NONE;
}

static bool read_joint(const ob_reader *reader, const cJSON *json, uint32_t *joint)
{
    const char *name;

    return ob_json_name(json, &name, reader->error) && find_joint(reader, name, joint);
}

bool ob_read_joints(ob_reader *reader, const cJSON *json, ob_range range, ob_joint_list *list)
{
    if (!check_length(json, range, "joints' names", reader->error) || !check_rigged(reader)) {
        return false;
    }

    uint32_t *joints = OB_ARENA_NEW(reader->arena, uint32_t, (size_t)cJSON_GetArraySize(json));
    if (joints == NULL) {
        return ob_fail_memory(reader->error);
    }

    list->items = joints;
    for (const cJSON *item = json->child; item != NULL; item = item->next, list->count++) {
        if (!read_joint(reader, item, &joints[list->count])) {
            return ob_fail_within_index(reader->error, list->count);
        }
    }
    return true;
}

bool ob_read_roles(ob_reader *reader, const cJSON *json, const char *const *roles, uint32_t *joints)
{
    if (json != NULL && (!ob_json_object(json, roles, reader->error) || !check_rigged(reader))) {
        return false;
    }
    for (size_t i = 0; roles[i] != NULL; i++) {
        const cJSON *member = json != NULL ? ob_json_member(json, roles[i]) : NULL;

        joints[i] = OB_NONE;
        if (member != NULL && !read_joint(reader, member, &joints[i])) {
            return ob_fail_within(reader->error, roles[i]);
        }
    }
    return true;
}

bool ob_read_pose(ob_reader *reader, const cJSON *json, ob_turn_list *list)
{
    if (!cJSON_IsObject(json)) {
        return ob_json_mismatch(json, "an object with a rotation for each joint's name",
                                reader->error);
    }
    if (!check_rigged(reader)) {
        return false;
    }

    ob_joint_turn *turns =
        OB_ARENA_NEW(reader->arena, ob_joint_turn, (size_t)cJSON_GetArraySize(json));
    if (turns == NULL) {
        return ob_fail_memory(reader->error);
    }

    list->items = turns;
    for (const cJSON *member = json->child; member != NULL; member = member->next, list->count++) {
        ob_joint_turn *turn = &turns[list->count];

        if (!ob_check_name(member->string, reader->error) ||
            !find_joint(reader, member->string, &turn->joint) ||
            !ob_json_quat(member, &turn->rotation, reader->error)) {
            return ob_fail_within(reader->error, member->string);
        }
    }
    return true;
}

static bool read_key(const cJSON *json, ob_range range, ob_curve *curve, ob_error *error)
{
    double x;
    double y;

    if (!check_length(json, (ob_range){2, 2}, "numbers, [x, y]", error)) {
        return false;
    }
    if (!ob_json_number(json->child, 0, 1, &x, error)) {
        return ob_fail_within_index(error, 0);
    }
    if (!ob_json_number(json->child->next, range.low, range.high, &y, error)) {
        return ob_fail_within_index(error, 1);
    }
    if (curve->count > 0 && (float)x < curve->keys[curve->count - 1].x) {
        ob_error_set(error, OB_INVALID_VALUE, "Keys go in the order of x, but %g follows %g.", x,
                     curve->keys[curve->count - 1].x);
        return ob_fail_within_index(error, 0);
    }
    curve->keys[curve->count++] = (ob_curve_key){(float)x, (float)y};
    return true;
}

bool ob_read_curve(ob_reader *reader, const cJSON *json, ob_range range, ob_curve *curve)
{
    if (!check_length(json, (ob_range){1, OB_CURVE_KEY_LIMIT}, "keys, each [x, y]",
                      reader->error)) {
        return false;
    }
    for (const cJSON *item = json->child; item != NULL; item = item->next) {
        if (!read_key(item, range, curve, reader->error)) {
            return ob_fail_within_index(reader->error, curve->count);
        }
    }
    return true;
}

void ob_write_curve(ob_writer *writer, const char *key, const ob_curve *curve)
{
    ob_write_array(writer, key);
    for (uint32_t i = 0; i < curve->count; i++) {
        ob_write_array(writer, NULL);
        ob_write_float(writer, NULL, curve->keys[i].x);
        ob_write_float(writer, NULL, curve->keys[i].y);
        ob_write_array_end(writer);
    }
    ob_write_array_end(writer);
}
