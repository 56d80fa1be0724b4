#include "world/kind.h"

static const ob_parameter parameters[] = {{0}};

const ob_kind ob_two_bone_ik_kind = {.type = "two_bone_ik", .help = "", .parameters = parameters};
