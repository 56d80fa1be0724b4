// Every kind of motion and deformer.
#pragma once

#include "world/kind.h"

// Each list ends with NULL.
extern const ob_kind *const ob_motion_kinds[];
extern const ob_kind *const ob_deformer_kinds[];

// NULL if the list has no such type.
const ob_kind *ob_kind_find(const ob_kind *const *kinds, const char *type);
