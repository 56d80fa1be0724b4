// The <animation_clip>s; or, in a file without any, one clip of all its channels.
#pragma once

#include "formats/collada/channel.h"

// `channels` are in the order of the file.
bool ob_collada_clips_draft(ob_collada *dae, const ob_collada_scene *scene,
                            const ob_buffer *channels);
