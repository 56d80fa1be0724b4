// What every unit test includes: cmocka, and comparisons that print what differed.
#pragma once

#include "base/error.h"
#include "base/text.h"
#include "math/quat.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define TEST(name) static void name(void **unused __attribute__((unused)))

#define RUN_TESTS(...)                                    \
    int main(void)                                        \
    {                                                     \
        const struct CMUnitTest tests[] = {__VA_ARGS__};  \
        return cmocka_run_group_tests(tests, NULL, NULL); \
    }
#define CASE(name) cmocka_unit_test(name)

// cmocka leaves a failed test by longjmp, which it does not declare. This tells the analyser.
#define require(condition, ...)    \
    do {                           \
        if (!(condition)) {        \
            fail_msg(__VA_ARGS__); \
            __builtin_trap();      \
        }                          \
    } while (0)

// For a call that takes `error`.
#define require_ok(result, error) require(result, "%s (%s)", (error).detail, (error).pointer)

// All of these fail on NaN.
#define assert_near(a, b, tolerance) check_near(a, b, tolerance, __FILE__, __LINE__)
#define assert_below(value, bound) check_below(value, bound, __FILE__, __LINE__)
#define assert_above(value, bound) check_below(bound, value, __FILE__, __LINE__)
#define assert_vec3_near(a, b, tolerance) check_vec3_near(a, b, tolerance, __FILE__, __LINE__)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)

void check_near(double a, double b, double tolerance, const char *file, int line);
void check_below(double value, double bound, const char *file, int line);
void check_vec3_near(ob_vec3 a, ob_vec3 b, double tolerance, const char *file, int line);
void check_contains(const char *text, const char *part, const char *file, int line);

static inline ob_vec3 vec3(double x, double y, double z)
{
    return (ob_vec3){(float)x, (float)y, (float)z};
}
