// The visual scene, with each <instance_node> written out. A place is one appearance of a <node>.
#pragma once

#include "formats/collada/stack.h"

// The ways to name a node, in the order in which a skin's names are tried.
typedef enum ob_collada_key {
    OB_COLLADA_SID,
    OB_COLLADA_ID,
    OB_COLLADA_NAME,
    OB_COLLADA_KEY_COUNT
} ob_collada_key;

// The memo of a <node> that is in the scene.
typedef struct ob_collada_node {
    ob_collada_stack stack;
    ob_transform rest;
    ob_matrix matrix;
    uint32_t last_place;
    bool open; // it is being written out
    bool animated;
} ob_collada_node;

typedef struct ob_collada_place {
    const ob_xml *element;
    uint32_t parent;
    uint32_t end;                         // its descendants are the places after it, up to this one
    uint32_t previous;                    // of the same node, or OB_NONE
    uint32_t alike[OB_COLLADA_KEY_COUNT]; // another place with the same key, or OB_NONE
    uint32_t drafted;                     // the draft's node
    ob_matrix world;                      // at rest
} ob_collada_place;

typedef struct ob_collada_scene {
    ob_buffer places; // parents first
    ob_names keys[OB_COLLADA_KEY_COUNT];
} ob_collada_scene;

static inline ob_collada_place *ob_collada_place_at(const ob_collada_scene *scene, uint32_t index)
{
    return OB_BUFFER_ITEMS(&scene->places, ob_collada_place) + index;
}

static inline uint32_t ob_collada_place_count(const ob_collada_scene *scene)
{
    return (uint32_t)OB_BUFFER_COUNT(&scene->places, ob_collada_place);
}

// The caller frees `places`, even after a failure.
bool ob_collada_scene_read(ob_collada *dae, ob_collada_scene *scene);

// Adds the places to the draft. By now the animated nodes must be marked.
void ob_collada_scene_draft(ob_collada *dae, const ob_collada_scene *scene);

// The place with this key that is `within` or under it, or OB_NONE.
uint32_t ob_collada_scene_under(ob_collada *dae, const ob_collada_scene *scene, ob_collada_key key,
                                const char *name, uint32_t within);

// The one that is the closest kin to `from`, or OB_NONE.
uint32_t ob_collada_scene_nearest(ob_collada *dae, const ob_collada_scene *scene,
                                  ob_collada_key key, const char *name, uint32_t from);
