// Writes a model as binary glTF 2.
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "model/model.h"

// Appends one mesh, with a primitive for each part, in the model's own space, and its textures,
// morphs, skeleton, skin and clips. The float attribute _POINT gives each vertex's point, so that a
// client can move the vertices by streamed positions.
//
// The skin's joints are the rig's, in order. If some points have no joint, one more follows, which
// has no name and never moves.
bool ob_glb_write(const ob_model *model, ob_buffer *out, ob_error *error);
