// A <sampler>: values over time.
#pragma once

#include "formats/collada/source.h"

typedef struct ob_collada_curve {
    uint32_t count; // of keys; may be 0
    uint32_t width; // of a value
    float *times;   // never falling
    float *values;
    uint8_t *kinds; // of the piece after each key
    ob_collada_source in_tangents, out_tangents;

    // Only for whole matrices, which are blended by their parts.
    ob_transform *poses;
    bool shears;
} ob_collada_curve;

// `width` is what the target has. The curve's own may differ.
bool ob_collada_curve_read(ob_collada *dae, const ob_xml *sampler, uint32_t width,
                           ob_collada_curve *curve);

// Makes it a curve of matrices. Its width must be 16.
bool ob_collada_curve_decompose(ob_collada *dae, ob_collada_curve *curve);

// How many keys lie before `time`; or, unless `before`, at it.
uint32_t ob_collada_curve_passed(const ob_collada_curve *curve, double time, bool before);

// Where the curve jumps, `before` asks for the value that it jumps from. Outside its keys it holds.
float ob_collada_curve_value(const ob_collada_curve *curve, uint32_t lane, double time,
                             bool before);
ob_transform ob_collada_curve_pose(const ob_collada_curve *curve, double time, bool before);

// Straight, and for the rotation spherical.
ob_transform ob_collada_blend(const ob_transform *a, const ob_transform *b, float share);
