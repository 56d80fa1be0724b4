// What PMD and PMX have in common, already in our axes and in metres.
//
// pmd.c and pmx.c fill this in, and assemble.c makes the model. Records refer to others that come
// later in the file, so each keeps its place, and indices are checked when the model is made.
#pragma once

#include "formats/mmd/cursor.h"

enum {
    OB_MMD_WEIGHTS = 4
};

typedef struct ob_mmd_vertex {
    ob_mmd_place place;
    ob_vec3 position, normal;
    float uv[2];
    uint32_t bones[OB_MMD_WEIGHTS];
    float weights[OB_MMD_WEIGHTS];
} ob_mmd_vertex;

typedef struct ob_mmd_material {
    ob_mmd_place place;
    const char *name;
    ob_vec3 color; // sRGB
    float opacity;
    bool double_sided;
    const char *texture;   // a path, or ""
    uint32_t corner_count; // it has the next so many
} ob_mmd_material;

typedef struct ob_mmd_bone {
    ob_mmd_place place;
    const char *name;
    uint32_t parent;
    ob_vec3 position; // in the model's space; no bone is turned at rest
} ob_mmd_bone;

typedef struct ob_mmd_offset {
    uint32_t vertex; // in range
    ob_vec3 offset;
} ob_mmd_offset;

typedef struct ob_mmd_member {
    uint32_t morph; // in range, or OB_NONE
    float share;
} ob_mmd_member;

// A vertex morph has offsets, a group has members, and the other kinds have neither.
typedef struct ob_mmd_morph {
    const char *name;
    ob_mmd_offset *offsets;
    uint32_t offset_count;
    ob_mmd_member *members;
    uint32_t member_count;
} ob_mmd_morph;

// What changes the shape or the motion and is not kept. Each kind makes one warning.
typedef enum ob_mmd_loss {
    OB_MMD_SPHERICAL_WEIGHTS,
    OB_MMD_LINES,
    OB_MMD_IK,
    OB_MMD_INHERITANCE,
    OB_MMD_BONE_MORPHS,
    OB_MMD_UV_MORPHS,
    OB_MMD_MATERIAL_MORPHS,
    OB_MMD_SWITCH_MORPHS,
    OB_MMD_NESTED_GROUPS,
    OB_MMD_SPECIAL_JOINTS,
    OB_MMD_SOFT_BODIES,
    OB_MMD_LOSS_COUNT
} ob_mmd_loss;

typedef struct ob_mmd_file {
    ob_mmd_cursor in;

    ob_mmd_vertex *vertices;
    uint32_t *corners; // vertices, in range; three for each triangle, clockwise
    ob_mmd_material *materials;
    ob_mmd_bone *bones;
    ob_mmd_morph *morphs;
    ob_model_body *bodies; // `joint` is a bone, in range
    ob_model_hinge *hinges;
    uint32_t vertex_count, corner_count, material_count, bone_count, morph_count;
    uint32_t body_count, hinge_count;

    struct {
        uint32_t count;
        const char *first;
    } losses[OB_MMD_LOSS_COUNT];
} ob_mmd_file;

// Has `parse` fill in a file, and makes the asset's model of it.
bool ob_mmd_read(ob_import *import, void (*parse)(ob_mmd_file *file), ob_error *error);

// Sets the model of the asset.
bool ob_mmd_assemble(ob_mmd_file *file);

// `name` is that of the record at fault, or "".
void ob_mmd_lose(ob_mmd_file *file, ob_mmd_loss loss, const char *name);

// The rest is in records.c: what the two formats lay out alike.

// Reads the count, and makes room.
void ob_mmd_start_vertices(ob_mmd_file *file, size_t least_size);

// Its position, normal and texture coordinates.
void ob_mmd_read_vertex(ob_mmd_file *file, ob_mmd_vertex *vertex);

// An index that must be under `count`. `kind` is for the error.
uint32_t ob_mmd_reference(ob_mmd_file *file, size_t width, const char *kind, uint32_t count);

// The same, or OB_NONE.
uint32_t ob_mmd_optional(ob_mmd_file *file, size_t width, const char *kind, uint32_t count);

void ob_mmd_read_triangles(ob_mmd_file *file, size_t index_width);

// All that follows the name, and for a PMX joint the kind.
void ob_mmd_read_body(ob_mmd_file *file, size_t index_width, ob_model_body *body);
void ob_mmd_read_hinge(ob_mmd_file *file, size_t index_width, ob_model_hinge *hinge);
