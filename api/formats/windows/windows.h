// Windows files: {"name": {"center": [...], "normal": [...], "vertices": [...], "group": ...}}.
#pragma once

#include "base/arena.h"
#include "model/windows.h"
#include "json/read.h"

// The result lives in `arena`. An error's pointer is relative to `json`.
const ob_windows *ob_windows_read(const cJSON *json, ob_arena *arena, ob_error *error);
