#include "support/contact.h"

#include "document/mesh.h"

#include <stdio.h>
#include <string.h>

pressed pressed_in(ob_scene *scene)
{
    return (pressed){mesh_in(scene, "rest"), mesh_in(scene, "soft")};
}

pressed take_pressed(ob_scene *scene)
{
    pressed self = pressed_in(scene);

    ob_scene_destroy(scene);
    return self;
}

void pressed_free(pressed *self)
{
    mesh_free(&self->rest);
    mesh_free(&self->soft);
}

double furthest_move(const pressed *self)
{
    return furthest_apart(&self->rest, &self->soft);
}

double furthest_apart(const mesh *a, const mesh *b)
{
    double furthest = 0;

    for (uint32_t i = 0; i < a->point_count; i++) {
        double distance = ob_distance(a->points[i], b->points[i]);

        require(isfinite(distance), "point %u is not finite", i);
        furthest = fmax(furthest, distance);
    }
    return furthest;
}

bool same_bits(const mesh *a, const mesh *b)
{
    return a->point_count == b->point_count &&
           memcmp((const char *)a->points, (const char *)b->points,
                  a->point_count * sizeof *a->points) == 0;
}

// It lasts until the next call.
static const cJSON *contacts_of(ob_scene *scene, const char *name)
{
    static cJSON *json;
    const ob_entity *entity = entity_in(scene, name);
    ob_points none = *ob_scene_points(scene, entity);
    ob_buffer text = {0};
    ob_writer writer = {.out = &text};

    none.count = 0;
    ob_write_object(&writer, NULL);
    ob_write_points(&writer, entity, &none);
    ob_write_object_end(&writer);
    cJSON_Delete(json);
    json = cJSON_Parse(text.data);
    ob_buffer_free(&text);
    return json;
}

double contact_of(ob_scene *scene, const char *name, const char *field)
{
    const cJSON *contacts = cJSON_GetObjectItem(contacts_of(scene, name), "contacts");

    return cJSON_GetNumberValue(cJSON_GetObjectItem(cJSON_GetArrayItem(contacts, 0), field));
}

int contact_warnings(ob_scene *scene, const char *name)
{
    return cJSON_GetArraySize(cJSON_GetObjectItem(contacts_of(scene, name), "warnings"));
}

const char *warnings_of(const ob_scene *scene)
{
    static char text[4096];
    const ob_plan *plan = ob_scene_plan(scene);
    int length = 0;

    text[0] = '\0';
    for (uint32_t i = 0; i < plan->warning_count && i < 4; i++) {
        length += snprintf(text + length, sizeof text - (size_t)length, "%s", plan->warnings[i]);
    }
    return text;
}
