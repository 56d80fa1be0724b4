#include "world/kind.h"

static const ob_parameter parameters[] = {{0}};

const ob_kind ob_springs_kind = {.type = "springs", .help = "", .parameters = parameters};
