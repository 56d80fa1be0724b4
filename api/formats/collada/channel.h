// The file's <channel>s, each tied to what it drives.
#pragma once

#include "formats/collada/curve.h"
#include "formats/collada/scene.h"

typedef struct ob_collada_channel {
    const ob_xml *element;
    ob_collada_curve curve; // has keys

    const ob_xml *node; // or NULL, for a morph
    uint32_t target;    // the step of the node's stack, or the draft's morph

    // The curve's values from `from` on go to the step's from `lane` on.
    uint32_t from, lane, width;
    bool by_row_and_column;
} ob_collada_channel;

// These add to `channels`. The nodes' come first, and mark them as animated. The morphs' can be
// read once the morphs are in the draft; then what is left over is warned of, and all are put in
// the order of the file.
bool ob_collada_node_channels(ob_collada *dae, const ob_collada_scene *scene, ob_buffer *channels);
bool ob_collada_morph_channels(ob_collada *dae, ob_buffer *channels);
