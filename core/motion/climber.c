#include "world/kind.h"

static const ob_parameter parameters[] = {{0}};

const ob_kind ob_climber_kind = {.type = "climber", .help = "", .parameters = parameters};
