// Pieces of COLLADA files, and ways to read and pose them. Attributes are in single quotes.
#pragma once

#include "support/unit.h"

#include "assets/assets.h"
#include "model/pose.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// clang-format off
#define DAE(body) \
    "<?xml version='1.0' encoding='utf-8'?>\n<COLLADA version='1.4.1'>\n" body "</COLLADA>"
#define LIBRARY(kind, items) "<library_" kind ">" items "</library_" kind ">\n"
#define SCENE(nodes) \
    LIBRARY("visual_scenes", "<visual_scene id='scene'>" nodes "</visual_scene>") \
    "<scene><instance_visual_scene url='#scene'/></scene>\n"

// The accessor leaves its count to the array.
#define ARRAY(kind, id, stride, values) \
    "<source id='" id "'><" kind " id='" id "-array'>" values "</" kind "><technique_common>" \
    "<accessor source='#" id "-array' stride='" #stride "'/></technique_common></source>"
#define FLOATS(id, stride, values) ARRAY("float_array", id, stride, values)
#define NAMES(id, values) ARRAY("Name_array", id, 1, values)
#define INPUT(semantic, id) "<input semantic='" semantic "' source='#" id "'/>"
#define SHARED(semantic, id, offset) \
    "<input semantic='" semantic "' source='#" id "' offset='" #offset "'/>"

#define MESH(id, points, rest) \
    "<geometry id='" id "'><mesh>" FLOATS(id "-points", 3, points) "<vertices id='" id \
    "-vertices'>" INPUT("POSITION", id "-points") "</vertices>\n" rest "</mesh></geometry>"
#define CORNERS(id) SHARED("VERTEX", id "-vertices", 0)
#define TRIANGLE(id, points) MESH(id, points, "<triangles>" CORNERS(id) "<p>0 1 2</p></triangles>")

// Its points are the three axes, so that they show any transform.
#define AXES LIBRARY("geometries", TRIANGLE("mesh", "1 0 0  0 1 0  0 0 1"))
#define CARRIES "<instance_geometry url='#mesh'/>"

#define IDENTITY "1 0 0 0  0 1 0 0  0 0 1 0  0 0 0 1 "

#define SKIN(source, shape, names, binds, weights, counts, indices) \
    "<controller id='skin'><skin source='#" source "'>" shape names \
    FLOATS("binds", 16, binds) FLOATS("weights", 1, weights) \
    "<joints>" INPUT("JOINT", "joints") INPUT("INV_BIND_MATRIX", "binds") "</joints>\n" \
    "<vertex_weights>" SHARED("JOINT", "joints", 0) SHARED("WEIGHT", "weights", 1) \
    "<vcount>" counts "</vcount><v>" indices "</v></vertex_weights></skin></controller>"
#define SKINNED "<node><instance_controller url='#skin'/></node>"

#define MORPH(method, targets, weights) \
    "<controller id='morph'><morph source='#mesh' method='" method "'>" \
    ARRAY("IDREF_array", "targets", 1, targets) FLOATS("amounts", 1, weights) "<targets>" \
    INPUT("MORPH_TARGET", "targets") INPUT("MORPH_WEIGHT", "amounts") \
    "</targets></morph></controller>"

#define CURVE(id, target, times, stride, values, kinds, sources, inputs) \
    "<animation id='" id "'>" FLOATS(id "-in", 1, times) FLOATS(id "-out", stride, values) \
    NAMES(id "-kinds", kinds) sources "<sampler id='" id "-sampler'>" INPUT("INPUT", id "-in") \
    INPUT("OUTPUT", id "-out") INPUT("INTERPOLATION", id "-kinds") inputs "</sampler>\n" \
    "<channel source='#" id "-sampler' target='" target "'/></animation>"
#define KEYS(id, target, times, stride, values, kinds) \
    CURVE(id, target, times, stride, values, kinds, "", "")
#define SMOOTH(id, target, times, values, kinds, stride, in, out) \
    CURVE(id, target, times, 1, values, kinds, \
          FLOATS(id "-before", stride, in) FLOATS(id "-after", stride, out), \
          INPUT("IN_TANGENT", id "-before") INPUT("OUT_TANGENT", id "-after"))

// clang-format on

// The file gets memory of its exact size, so that the sanitizer sees any read past its end.
static inline const ob_asset *try_bytes(const char *bytes, size_t size,
                                        const ob_asset_options *options, ob_error *error)
{
    char *copy = malloc(size + (size == 0));

    require(copy != NULL, "no memory");
    memcpy(copy, bytes, size);

    const ob_asset *asset = ob_asset_read(copy, size, options, error);
    free(copy);
    return asset;
}

static inline const ob_asset *read_text(const char *text)
{
    ob_error error;
    const ob_asset *asset = try_bytes(text, strlen(text), NULL, &error);

    require_ok(asset != NULL, error);
    assert_string_equal(asset->format, "collada");
    return asset;
}

// With no warning.
static inline const ob_asset *read_clean(const char *text)
{
    const ob_asset *asset = read_text(text);

    require(asset->warning_count == 0, "%s", asset->warnings[0]);
    return asset;
}

// With just this one.
static inline const ob_asset *read_warned(const char *text, const char *warning)
{
    const ob_asset *asset = read_text(text);

    require(asset->warning_count == 1, "%zu warnings", asset->warning_count);
    assert_contains(asset->warnings[0], warning);
    return asset;
}

// Where a point is at a time of a clip, or at rest for clip -1.
static inline ob_vec3 point_at(const ob_asset *asset, int clip, double time, uint32_t point)
{
    const ob_model *model = asset->model;
    ob_arena *arena = ob_arena_create();
    ob_points points;
    ob_pose pose;

    require(arena != NULL && ob_pose_init(&pose, arena, model), "no memory");
    require(clip < (int)model->clip_count && point < model->points.count, "no such clip or point");
    if (clip >= 0) {
        ob_clip_apply(&model->clips[clip], (float)time, 1, pose.locals, pose.weights);
    }
    ob_pose_update(&pose, model);
    require(ob_pose_points(&pose, model, arena, &points), "no memory");

    ob_vec3 found = ob_points_get(&points, point);
    ob_arena_release(arena);
    return found;
}

static inline ob_vec3 resting(const ob_asset *asset, uint32_t point)
{
    return point_at(asset, -1, 0, point);
}

static inline const ob_vertex *corner_of(const ob_asset *asset, uint32_t triangle, int corner)
{
    return &asset->model->vertices[asset->model->triangles[triangle].vertices[corner]];
}

// Valid until the next call.
static inline __attribute__((format(printf, 1, 2))) const char *fill(const char *format, ...)
{
    static char text[16384];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return text;
}
