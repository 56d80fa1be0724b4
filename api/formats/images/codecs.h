// The kinds of image file. Each error's detail is a clause, such as "it is cut off".
#pragma once

#include "formats/import.h"

// These check the structure of a file that has the right signature, without decoding its pixels.
// They set the image's `media_type` and `has_alpha`.
bool ob_png_check(ob_image *image, ob_error *error);
bool ob_jpeg_check(ob_image *image, ob_error *error);
