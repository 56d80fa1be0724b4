// The layout of all that swings on a model: its hair, its tail and its clothes.
#pragma once

#include "motion/doll/layout.h"
#include "world/kind.h"

typedef struct ob_mane_options {
    ob_joint_list roots; // of the chains; with none, it finds them
    float stiffness;     // these multiply the model's own, or the derived ones
    float damping;
} ob_mane_options;

// Adds to the definition's needs. NULL, with the error, if it fails. It may have nothing to swing.
const ob_layout *ob_mane_compile(ob_compiler *compiler, const ob_mane_options *options);
