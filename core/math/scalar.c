// Each function reduces its argument to a short interval, where a Taylor series converges to the
// last bit. They run a few times for each entity, not for each point, so plain beats fast.
#include "math/scalar.h"

#include <stdint.h>

#define LN_2 0.69314718055994530942

// The sine's series for `first` = 1, and the cosine's for 0, with |x| <= pi / 4.
static double wave_series(double x, int first)
{
    double sum = 1;

    for (int n = 16 + first; n > 1; n -= 2) {
        sum = 1 - sum * x * x / (n * (n - 1));
    }
    return first == 1 ? x * sum : sum;
}

// sin(angle + quarters * pi / 2).
static double shifted_sine(double angle, int quarters)
{
    // pi / 2 in two parts. The first has 33 bits, so its product with `whole` is exact.
    const double high = 0x1.921fb544p0;
    const double low = 6.077100506506192e-11;

    if (!(fabs(angle) < 1e15)) {
        return NAN;
    }

    double whole = floor(angle * (2 / OB_PI) + 0.5);
    double rest = (angle - whole * high) - whole * low;
    uint64_t quadrant = (uint64_t)((int64_t)whole + quarters) % 4;
    double value = wave_series(rest, quadrant % 2 == 0 ? 1 : 0);

    return quadrant < 2 ? value : -value;
}

double ob_sin(double angle)
{
    return shifted_sine(angle, 0);
}

double ob_cos(double angle)
{
    return shifted_sine(angle, 1);
}

// x + sign * x^3 / 3 + x^5 / 5 + ...: atan for a sign of -1, and atanh for +1, with |x| < 0.2.
static double odd_series(double x, double sign)
{
    double sum = 0;

    for (int n = 23; n > 0; n -= 2) {
        sum = 1.0 / n + sign * x * x * sum;
    }
    return x * sum;
}

// For x in [0, 1].
static double arctangent(double x)
{
    for (int halvings = 0; halvings < 2; halvings++) {
        x /= 1 + sqrt(1 + x * x);
    }
    return 4 * odd_series(x, -1);
}

double ob_atan2(double y, double x)
{
    double across = fabs(x);
    double up = fabs(y);

    if (across == 0 && up == 0) {
        return 0;
    }

    double angle = up <= across ? arctangent(up / across) : OB_PI / 2 - arctangent(across / up);
    if (x < 0) {
        angle = OB_PI - angle;
    }
    return y < 0 ? -angle : angle;
}

static double logarithm(double x)
{
    int exponent;
    double mantissa = frexp(x, &exponent);

    if (mantissa < 0.7071067811865476) {
        mantissa *= 2;
        exponent--;
    }
    return exponent * LN_2 + 2 * odd_series((mantissa - 1) / (mantissa + 1), 1);
}

static double exponential(double x)
{
    if (!(fabs(x) < 750)) {
        return x < 0 ? 0 : x * INFINITY;
    }

    double whole = floor(x / LN_2 + 0.5);
    double rest = x - whole * LN_2;
    double sum = 1;

    for (int n = 14; n > 0; n--) {
        sum = 1 + sum * rest / n;
    }
    return ldexp(sum, (int)whole);
}

double ob_pow(double base, double exponent)
{
    return base > 0 ? exponential(exponent * logarithm(base)) : 0;
}
