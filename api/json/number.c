// Printing floats is most of the cost of a JSON frame, and printf takes ten times as long as this.
#include "json/number.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// All exact in a double.
static const double powers_of_ten[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                       1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                       1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

// digits / 10^decimals, without needless zeros.
static size_t print_decimal(char *text, uint64_t digits, int decimals)
{
    char reversed[OB_NUMBER_SIZE];
    size_t length = 0;

    for (; decimals > 0 && digits % 10 == 0; decimals--) {
        digits /= 10;
    }
    for (int place = -decimals; digits > 0 || place <= 0; place++) {
        if (place == 0 && decimals > 0) {
            reversed[length++] = '.';
        }
        reversed[length++] = (char)('0' + digits % 10);
        digits /= 10;
    }
    for (size_t i = 0; i < length; i++) {
        text[i] = reversed[length - 1 - i];
    }
    return length;
}

size_t ob_print_integer(char text[OB_NUMBER_SIZE], uint64_t value)
{
    return print_decimal(text, value, 0);
}

// For 0 <= value < 2^52. Adding 2^52 leaves no room for a fraction, and needs no call to libm.
static double nearest_whole(double value)
{
    return (value + 0x1p52) - 0x1p52;
}

size_t ob_print_float(char text[OB_NUMBER_SIZE], float value)
{
    float size = fabsf(value);

    if (size == 0) {
        return print_decimal(text, 0, 0);
    }
    if (size < 1e-12f || size >= 1e7f) {
        return (size_t)snprintf(text, OB_NUMBER_SIZE, "%.9g", value);
    }

    // Start at six significant digits, and add one at a time until the number reads back.
    int decimals = 0;
    while (size * powers_of_ten[decimals] < 1e5) {
        decimals++;
    }

    double digits = nearest_whole(size * powers_of_ten[decimals]);
    while ((float)(digits / powers_of_ten[decimals]) != size) {
        decimals++;
        digits = nearest_whole(size * powers_of_ten[decimals]);
    }

    size_t sign = value < 0;
    text[0] = '-';
    return sign + print_decimal(text + sign, (uint64_t)digits, decimals);
}

size_t ob_print_double(char text[OB_NUMBER_SIZE], double value)
{
    int length = 0;

    for (int digits = 15; digits <= 17; digits++) {
        length = snprintf(text, OB_NUMBER_SIZE, "%.*g", digits, value);
        if (strtod(text, NULL) == value) {
            break;
        }
    }
    return (size_t)length;
}
