// Small glTF files, made in memory. JSON is written here with ' for ".
#pragma once

#include "support/unit.h"

#include "assets/assets.h"
#include "model/pose.h"

#include <string.h>

enum {
    I8 = 5120,
    U8 = 5121,
    I16 = 5122,
    U16 = 5123,
    U32 = 5125,
    F32 = 5126
};

// Each array that is added makes the next view, and the next accessor. Start from `{0}`.
typedef struct sample {
    ob_buffer binary, views, accessors;
    uint32_t count;
} sample;

static inline void add_view(sample *file, const void *bytes, size_t size, const char *more)
{
    ob_buffer_format(&file->views, "%s{'buffer':0,'byteOffset':%zu,'byteLength':%zu%s}",
                     file->views.size > 0 ? "," : "", file->binary.size, size, more);
    ob_buffer_append(&file->binary, bytes, size);
    ob_buffer_append(&file->binary, "\0\0\0", -size & 3);
}

static inline void add_accessor(sample *file, const char *json)
{
    ob_buffer_format(&file->accessors, "%s%s", file->accessors.size > 0 ? "," : "", json);
}

// A negative `component` is normalised.
static inline void add_array(sample *file, int component, const char *type, size_t count,
                             const void *bytes, size_t size)
{
    add_view(file, bytes, size, "");
    add_accessor(file, "");
    ob_buffer_format(&file->accessors,
                     "{'bufferView':%u,'componentType':%d,'normalized':%s,'type':'%s','count':%zu}",
                     file->count++, component < 0 ? -component : component,
                     component < 0 ? "true" : "false", type, count);
}

#define ARRAY(c_type, ...) (c_type[]){__VA_ARGS__}, sizeof((c_type[]){__VA_ARGS__})
#define ADD(file, c_type, component, type, count, ...) \
    add_array(file, component, type, count, ARRAY(c_type, __VA_ARGS__))
#define FLOATS(file, type, count, ...) ADD(file, float, F32, type, count, __VA_ARGS__)

// Accessor 0 is a triangle that faces +Z.
static inline sample triangle_sample(void)
{
    sample file = {0};

    FLOATS(&file, "VEC3", 3, 0, 0, 0, 1, 0, 0, 0, 1, 0);
    return file;
}

#define MESH(more) "'meshes':[{'primitives':[{'attributes':{'POSITION':0" more "}]}]"
#define TRIANGLE MESH("}")

static inline void free_sample(sample *file)
{
    ob_buffer_free(&file->binary);
    ob_buffer_free(&file->views);
    ob_buffer_free(&file->accessors);
}

// `buffer` has the members of the one buffer, but for its length.
static inline ob_buffer sample_json(const sample *file, const char *buffer, const char *rest)
{
    ob_buffer json = {0};

    ob_buffer_format(&json,
                     "{'accessors':[%s],'bufferViews':[%s],'buffers':[{%s'byteLength':%zu}],%s,"
                     "'asset':{'version':'2.0'}}",
                     file->accessors.data, file->views.data, buffer, file->binary.size, rest);
    for (size_t i = 0; i < json.size; i++) {
        json.data[i] = json.data[i] == '\'' ? '"' : json.data[i];
    }
    return json;
}

static inline ob_buffer sample_glb(const sample *file, const char *rest)
{
    ob_buffer json = sample_json(file, "", rest);
    ob_buffer glb = {0};

    ob_buffer_append(&json, "   ", -json.size & 3);
    ob_buffer_text(&glb, "glTF");
    ob_buffer_append(&glb, ARRAY(uint32_t, 2, 28 + json.size + file->binary.size, json.size));
    ob_buffer_format(&glb, "JSON%s", json.data);
    ob_buffer_append(&glb, ARRAY(uint32_t, file->binary.size));
    ob_buffer_append(&glb, "BIN", 4);
    ob_buffer_append(&glb, file->binary.data, file->binary.size);
    ob_buffer_free(&json);
    return glb;
}

static inline const ob_asset *try_sample(const sample *file, const char *rest, ob_error *error)
{
    ob_buffer glb = sample_glb(file, rest);
    const ob_asset *asset = ob_asset_read(glb.data, glb.size, NULL, error);

    ob_buffer_free(&glb);
    return asset;
}

// Frees the sample.
static inline const ob_asset *read_sample(sample *file, const char *rest)
{
    ob_error error;
    const ob_asset *asset = try_sample(file, rest, &error);

    free_sample(file);
    require_ok(asset != NULL, error);
    return asset;
}

// Where a point is at a time of a clip, or at rest for OB_NONE.
static inline ob_vec3 point_at(const ob_asset *asset, uint32_t clip, float time, uint32_t point)
{
    const ob_model *model = asset->model;
    ob_points points;
    ob_pose pose;

    require(point < model->points.count, "There is no point %u.", point);
    require(clip == OB_NONE || clip < model->clip_count, "There is no clip %u.", clip);
    require(ob_pose_init(&pose, asset->arena, model), "Memory ran out.");
    if (clip != OB_NONE) {
        ob_clip_apply(&model->clips[clip], time, 1, pose.locals, pose.weights);
    }
    ob_pose_update(&pose, model);
    require(ob_pose_points(&pose, model, asset->arena, &points), "Memory ran out.");
    return ob_points_get(&points, point);
}

#define assert_rests_at(asset, point, x, y, z) \
    assert_vec3_near(point_at(asset, OB_NONE, 0, point), vec3(x, y, z), 1e-5)
