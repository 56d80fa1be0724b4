// The way from a <texture> to its image: through a sampler and, before COLLADA 1.5, a surface.
#pragma once

#include "formats/collada/document.h"

// The scopes of a material's parameters. Any may be NULL.
typedef struct ob_collada_effect {
    const ob_xml *instance, *technique, *profile, *element;
} ob_collada_effect;

// The <setparam> or <newparam> of this name, or NULL.
ob_xml *ob_collada_parameter(const ob_collada_effect *effect, const char *sid);

// Sets the material's texture and wrapping. An image that cannot be had is only a warning.
bool ob_collada_texture(ob_collada *dae, const ob_collada_effect *effect, const ob_xml *texture,
                        ob_material *material);
