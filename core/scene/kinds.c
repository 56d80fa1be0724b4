#include "scene/kinds.h"

#include <string.h>

// A new kind is its own source file, and a row here.
#define MOTIONS(X) \
    X(path)        \
    X(flight)      \
    X(cleaner)     \
    X(chain)       \
    X(clip)        \
    X(two_bone_ik) \
    X(climber)     \
    X(springs)     \
    X(ragdoll)

#define DEFORMERS(X) \
    X(funnel)        \
    X(gulp)          \
    X(collide)

#define DECLARE(type) extern const ob_kind ob_##type##_kind;
#define ADDRESS(type) &ob_##type##_kind,

MOTIONS(DECLARE)
DEFORMERS(DECLARE)

const ob_kind *const ob_motion_kinds[] = {MOTIONS(ADDRESS) NULL};
const ob_kind *const ob_deformer_kinds[] = {DEFORMERS(ADDRESS) NULL};

const ob_kind *ob_kind_find(const ob_kind *const *kinds, const char *type)
{
    while (*kinds != NULL && strcmp((*kinds)->type, type) != 0) {
        kinds++;
    }
    return *kinds;
}
