#include "model/builtin/builtin.h"

const ob_model *ob_scarfed_model(ob_arena *arena)
{
    return ob_humanoid_model(arena);
}
