// The two ways of editing JSON. Each changes `*target`, and may replace it. After a failure it is
// half edited, and good only for deleting.
#pragma once

#include "base/error.h"

#include <cJSON.h>

// RFC 7396.
bool ob_json_merge(cJSON **target, const cJSON *patch, ob_error *error);

// RFC 6902. An error's pointer leads into the patch.
bool ob_json_patch(cJSON **target, const cJSON *patch, ob_error *error);
