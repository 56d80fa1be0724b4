// Materials, by their effects' common profile.
#pragma once

#include "formats/collada/document.h"

typedef struct ob_collada_look {
    uint32_t part;
    const char *uv_set; // the `set` of the input that the texture reads; may be empty
} ob_collada_look;

// What a primitive is drawn with, under an <instance_geometry>, an <instance_controller> or NULL.
bool ob_collada_look_of(ob_collada *dae, const ob_xml *instance, const ob_xml *primitive,
                        bool double_sided, ob_collada_look *look);

// Whether an <extra> of this element says so.
bool ob_collada_double_sided(const ob_xml *element);
