#include "document/report.h"

static ob_writer *writer_of(ob_report *report)
{
    return ((ob_json_report *)report)->writer;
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

ob_json_report ob_report_to(ob_writer *writer)
{
    return (ob_json_report){
        .base = {report_number, report_integer, report_boolean, report_text, report_vector,
                 report_transform, report_numbers, report_vectors, report_texts, report_direction,
                 report_rotation, report_spin, report_torque, report_open, report_close,
                 report_beside},
        .writer = writer,
    };
}
