#include "formats/collada/curve.h"

#include "base/text.h"
#include "formats/collada/stack.h"

#include <string.h>

typedef enum kind {
    LINEAR,
    STEP,
    BEZIER,
    HERMITE,
    OTHER,
} kind;

typedef struct control {
    double time, value;
} control;

static bool read_keys(ob_collada *dae, const ob_collada_source *times,
                      const ob_collada_source *values, ob_collada_curve *curve)
{
    curve->times = OB_COLLADA_NEW(dae, float, (uint64_t)curve->count *(curve->width + 1));
    if (curve->times == NULL) {
        return false;
    }
    curve->values = curve->times + curve->count;
    for (uint32_t i = 0; i < curve->count; i++) {
        if (!ob_collada_item(dae, times, i, &curve->times[i], 1) ||
            !ob_collada_item(dae, values, i, curve->values + (size_t)i * curve->width,
                             curve->width)) {
            return false;
        }
        if (i > 0 && curve->times[i] < curve->times[i - 1]) {
            return ob_collada_fail(dae, times->element,
                                   "time runs backward at key %u, from %g to %g.", i + 1,
                                   curve->times[i - 1], curve->times[i]);
        }
    }
    return true;
}

static kind kind_named(const char *name)
{
    static const char *const names[] = {"LINEAR", "STEP", "BEZIER", "HERMITE"};
    kind found = LINEAR;

    while (found < OTHER && strcmp(name, names[found]) != 0) {
        found++;
    }
    return found;
}

static bool has_tangents(const ob_collada_curve *curve, const ob_collada_source *tangents)
{
    return tangents->count >= curve->count &&
           (tangents->width == curve->width || tangents->width == 2 * curve->width);
}

// The last name serves for the keys that have none. Blender calls baked matrices BEZIER, and
// gives them no tangents.
static bool read_kinds(ob_collada *dae, const ob_xml *sampler, ob_collada_curve *curve)
{
    bool curved =
        has_tangents(curve, &curve->in_tangents) && has_tangents(curve, &curve->out_tangents);
    const char *dropped = NULL;
    ob_collada_source names;

    curve->kinds = OB_COLLADA_NEW(dae, uint8_t, curve->count);
    if (curve->kinds == NULL ||
        !ob_collada_name_source(dae, ob_collada_input(sampler, "INTERPOLATION"), &names)) {
        return false;
    }
    for (uint32_t i = 0; i + 1 < curve->count && names.count > 0; i++) {
        const char *name = ob_collada_word(&names, i < names.count ? i : names.count - 1);
        kind found = kind_named(name);

        if (found == OTHER || (found >= BEZIER && !curved)) {
            dropped = found == OTHER || curve->width != 16 ? name : dropped;
            found = LINEAR;
        }
        curve->kinds[i] = (uint8_t)found;
    }
    if (dropped != NULL) {
        ob_import_warn(dae->import, "Keys that are %.32s%s were joined by straight lines.", dropped,
                       kind_named(dropped) != OTHER ? " but lack tangents" : "");
    }
    return true;
}

// Some exporters list the numbers of all keys as items of their own.
static void regroup(ob_collada_source *source, uint32_t count)
{
    if (source->stride == 1 && count > 0 && source->count > count && source->count % count == 0) {
        source->stride = source->count / count;
        source->width = source->stride;
        source->count = count;
    }
}

bool ob_collada_curve_read(ob_collada *dae, const ob_xml *sampler, uint32_t width,
                           ob_collada_curve *curve)
{
    const ob_xml *input = ob_collada_needed_input(dae, sampler, "INPUT");
    const ob_xml *output = input != NULL ? ob_collada_needed_input(dae, sampler, "OUTPUT") : NULL;
    ob_collada_source times;
    ob_collada_source values;

    *curve = (ob_collada_curve){0};
    if (output == NULL || !ob_collada_float_source(dae, input, 1, &times) ||
        !ob_collada_float_source(dae, output, 1, &values) ||
        !ob_collada_float_source(dae, ob_collada_input(sampler, "IN_TANGENT"), 1,
                                 &curve->in_tangents) ||
        !ob_collada_float_source(dae, ob_collada_input(sampler, "OUT_TANGENT"), 1,
                                 &curve->out_tangents)) {
        return false;
    }
    if (values.count == (uint64_t)times.count * width) {
        regroup(&values, times.count);
    }
    if (values.stride == width && values.width < width && values.lanes == NULL &&
        !ob_collada_float_source(dae, output, width, &values)) {
        return false;
    }
    if (values.count < times.count) {
        return ob_collada_fail(dae, sampler, "it has %u times, but %u values.", times.count,
                               values.count);
    }
    regroup(&curve->in_tangents, times.count);
    regroup(&curve->out_tangents, times.count);
    curve->count = times.count;
    curve->width = values.width;
    return read_keys(dae, &times, &values, curve) && read_kinds(dae, sampler, curve);
}

bool ob_collada_curve_decompose(ob_collada *dae, ob_collada_curve *curve)
{
    curve->poses = OB_COLLADA_NEW(dae, ob_transform, curve->count);
    for (uint32_t i = 0; curve->poses != NULL && i < curve->count; i++) {
        ob_matrix matrix = ob_collada_matrix(curve->values + 16 * (size_t)i);

        curve->poses[i] = ob_matrix_decompose(&matrix);
        curve->shears = curve->shears || ob_collada_shears(&matrix);
    }
    return curve->poses != NULL;
}

uint32_t ob_collada_curve_passed(const ob_collada_curve *curve, double time, bool before)
{
    uint32_t low = 0;
    uint32_t high = curve->count;

    while (low < high) {
        uint32_t middle = low + (high - low) / 2;

        if (before ? curve->times[middle] < time : curve->times[middle] <= time) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

// The key that `time` follows, and how far it is toward the next: exactly 0 where a key has the
// value.
static uint32_t locate(const ob_collada_curve *curve, double time, bool before, double *share)
{
    uint32_t next = ob_collada_curve_passed(curve, time, before);

    *share = 0;
    if (next == 0 || next == curve->count || curve->kinds[next - 1] == STEP) {
        return next - (next > 0);
    }
    if (time == curve->times[next]) {
        return next;
    }
    *share =
        (time - curve->times[next - 1]) / ((double)curve->times[next] - curve->times[next - 1]);
    return next - 1;
}

// The Bezier control point beside a key, with its time as a share of the piece. `side` is 1 for the
// key that starts the piece, and -1 for the one that ends it. A tangent of one number has no time,
// and lies a third of the way along.
static control find_control(const ob_collada_curve *curve, uint32_t piece, int side, uint32_t lane)
{
    const ob_collada_source *tangents = side > 0 ? &curve->out_tangents : &curve->in_tangents;
    uint32_t key = piece + (side < 0);
    bool timed = tangents->width > curve->width;
    double value = curve->values[(size_t)key * curve->width + lane];
    control given = {
        .time = timed ? ob_collada_float(tangents, key, 2 * lane) : NAN,
        .value = ob_collada_float(tangents, key, timed ? 2 * lane + 1 : lane),
    };

    if (curve->kinds[piece] == HERMITE) {
        given =
            (control){curve->times[key] + side * given.time / 3, value + side * given.value / 3};
    }

    // A control point outside its piece would let time run backward.
    double start = curve->times[piece];
    double share = (given.time - start) / (curve->times[piece + 1] - start);
    return (control){
        .time = isnan(share) ? 0.5 - side / 6.0 : fmin(fmax(share, 0), 1),
        .value = isnan(given.value) ? value : given.value,
    };
}

static double bezier(double a, double b, double c, double d, double s)
{
    double r = 1 - s;

    return r * r * (r * a + 3 * s * b) + s * s * (3 * r * c + s * d);
}

// Where the curve through 0, b, c and 1 reaches `share`: Newton's method, kept inside a bracket.
static double solve(double b, double c, double share)
{
    double low = 0;
    double high = 1;
    double s = share;

    for (int i = 0; i < 40; i++) {
        double miss = bezier(0, b, c, 1, s) - share;
        double slope = 3 * ((1 - s) * ((1 - s) * b + 2 * s * (c - b)) + s * s * (1 - c));

        if (fabs(miss) < 1e-12) {
            break;
        }
        *(miss < 0 ? &low : &high) = s;
        s = slope > 0 ? s - miss / slope : low;
        s = s > low && s < high ? s : (low + high) / 2;
    }
    return s;
}

float ob_collada_curve_value(const ob_collada_curve *curve, uint32_t lane, double time, bool before)
{
    double share;
    uint32_t key = locate(curve, time, before, &share);
    const float *value = curve->values + (size_t)key * curve->width + lane;

    if (share == 0) {
        return *value;
    }
    if (curve->kinds[key] == LINEAR) {
        return (float)(*value + share * ((double)value[curve->width] - *value));
    }

    control out = find_control(curve, key, 1, lane);
    control in = find_control(curve, key, -1, lane);
    return (float)bezier(*value, out.value, in.value, value[curve->width],
                         solve(out.time, in.time, share));
}

ob_transform ob_collada_blend(const ob_transform *a, const ob_transform *b, float share)
{
    return (ob_transform){
        .position = ob_mix(a->position, b->position, share),
        .rotation = ob_quat_slerp(a->rotation, b->rotation, share),
        .scale = ob_mix(a->scale, b->scale, share),
    };
}

ob_transform ob_collada_curve_pose(const ob_collada_curve *curve, double time, bool before)
{
    double share;
    const ob_transform *pose = curve->poses + locate(curve, time, before, &share);

    return share == 0 ? *pose : ob_collada_blend(pose, pose + 1, (float)share);
}
