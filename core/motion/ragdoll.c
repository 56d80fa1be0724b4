#include "world/kind.h"

static const ob_parameter parameters[] = {{0}};

const ob_kind ob_ragdoll_kind = {.type = "ragdoll", .help = "", .parameters = parameters};
