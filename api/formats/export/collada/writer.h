// Writes a model as COLLADA 1.4.1.
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "model/model.h"

// Appends one mesh, with the model's points in their order, Y up and in metres, and its textures,
// morphs, skeleton, skin and clips. If some points have no joint, one more is added, which never
// moves.
bool ob_collada_write(const ob_model *model, ob_buffer *out, ob_error *error);
