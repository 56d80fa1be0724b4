#include "support/unit.h"

#include <string.h>

void check_near(double a, double b, double tolerance, const char *file, int line)
{
    if (!(fabs(a - b) <= tolerance)) {
        print_error("%.12g is not within %g of %.12g\n", a, tolerance, b);
        _fail(file, line);
    }
}

void check_below(double value, double bound, const char *file, int line)
{
    if (!(value < bound)) {
        print_error("%.12g is not below %.12g\n", value, bound);
        _fail(file, line);
    }
}

void check_vec3_near(ob_vec3 a, ob_vec3 b, double tolerance, const char *file, int line)
{
    if (!(ob_distance(a, b) <= tolerance)) {
        print_error("(%.9g, %.9g, %.9g) is not within %g of (%.9g, %.9g, %.9g)\n", a.x, a.y, a.z,
                    tolerance, b.x, b.y, b.z);
        _fail(file, line);
    }
}

void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (strstr(text, part) == NULL) {
        print_error("\"%s\" does not contain \"%s\"\n", text, part);
        _fail(file, line);
    }
}
