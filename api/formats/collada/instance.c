#include "formats/collada/instance.h"

#include "formats/collada/morph.h"
#include "formats/collada/skin.h"

enum {
    CHAIN_LIMIT = 16,
    MESH_COST = 256
};

// A geometry, and the controllers between it and its instance.
typedef struct chain {
    const ob_xml *geometry;
    const ob_xml *skin;
    ob_xml *morphs[CHAIN_LIMIT + 1];
    uint32_t morph_count;
} chain;

static bool follow_controllers(ob_collada *dae, const ob_xml *controller, chain *found)
{
    for (int i = 0; i < CHAIN_LIMIT; i++) {
        ob_xml *skin = ob_xml_child(controller, "skin");
        ob_xml *link = skin != NULL ? skin : ob_xml_child(controller, "morph");

        if (link == NULL) {
            return ob_collada_fail(dae, controller, "it has neither a <skin> nor a <morph>.");
        }
        if (skin == NULL) {
            found->morphs[found->morph_count++] = link;
        } else if (found->skin == NULL) {
            found->skin = skin;
        } else {
            ob_collada_warn(dae, skin, "a skin under another skin was left out.");
        }

        const char *url = ob_xml_attribute(link, "source");
        const ob_xml *next = ob_collada_find(dae, NULL, url, "controller");
        if (next == NULL || (next == controller && ob_collada_find(dae, NULL, url, "geometry"))) {
            found->geometry = ob_collada_follow(dae, link, "source", "geometry");
            return found->geometry != NULL;
        }
        controller = next;
    }
    return ob_collada_fail(dae, controller, "it is its own source, or has more than %d under it.",
                           CHAIN_LIMIT);
}

// `place` is OB_NONE, and `instance` NULL, for a geometry outside any scene.
static bool add_chain(ob_collada *dae, const ob_collada_scene *scene, uint32_t place,
                      const ob_xml *instance, chain *found)
{
    const ob_collada_place origin = {.drafted = OB_NONE, .world = OB_MATRIX_IDENTITY};
    const ob_collada_place *at = place != OB_NONE ? ob_collada_place_at(scene, place) : &origin;
    ob_collada_mesh mesh;
    bool ok;

    if (!ob_collada_charge(dae, 1, MESH_COST) ||
        !ob_collada_mesh_open(dae, found->geometry, &mesh)) {
        return false;
    }
    if (mesh.element == NULL) {
        return true;
    }
    mesh.instance = instance;
    if (found->skin != NULL) {
        ok = ob_collada_skin_draft(dae, scene, place, found->skin, &mesh);
    } else {
        ob_draft_rigid_mesh(&dae->draft, at->drafted);
        ok = ob_collada_mesh_draft(dae, &mesh, &at->world);
    }

    if (found->geometry->memo != NULL && found->morph_count == 0) {
        found->morphs[found->morph_count++] = found->geometry->memo;
    }
    for (uint32_t i = 0; ok && i < found->morph_count; i++) {
        ok = ob_collada_morph_draft(dae, found->morphs[i], &mesh);
    }
    return ok;
}

static bool add_instance(ob_collada *dae, const ob_collada_scene *scene, uint32_t place,
                         const ob_xml *instance)
{
    bool controlled = ob_xml_is(instance, "instance_controller");
    ob_xml *element;

    if (!controlled && !ob_xml_is(instance, "instance_geometry")) {
        return true;
    }
    if (!ob_collada_instance(dae, instance, controlled ? "controller" : "geometry", &element)) {
        return false;
    }

    chain found = {.geometry = element};
    return element == NULL || ((!controlled || follow_controllers(dae, element, &found)) &&
                               add_chain(dae, scene, place, instance, &found));
}

bool ob_collada_instances_draft(ob_collada *dae, const ob_collada_scene *scene)
{
    bool ok = true;

    ob_collada_adopt_morphs(dae);
    for (uint32_t i = 0; ok && i < ob_collada_place_count(scene); i++) {
        const ob_xml *child = ob_collada_place_at(scene, i)->element->child;

        for (; ok && child != NULL; child = child->sibling) {
            ok = add_instance(dae, scene, i, child);
        }
    }
    if (ob_collada_place_count(scene) > 0) {
        return ok;
    }
    for (const ob_xml *element = dae->root; ok && element != NULL; element = element->following) {
        if (ob_xml_is(element, "geometry")) {
            ob_import_warn(dae->import, "The file has no scene, so each mesh is at the origin.");
            ok = add_chain(dae, scene, OB_NONE, NULL, &(chain){.geometry = element});
        }
    }
    return ok;
}
