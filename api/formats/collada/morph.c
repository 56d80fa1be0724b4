#include "formats/collada/morph.h"

enum {
    OFFSET_COST = 64,
    MORPH_COST = 512
};

// A <controller> that something uses is its own memo.
void ob_collada_adopt_morphs(ob_collada *dae)
{
    for (ob_xml *element = dae->root; element != NULL; element = element->following) {
        const char *attribute = ob_xml_is(element, "skin")                  ? "source"
                                : ob_xml_is(element, "instance_controller") ? "url"
                                                                            : "";
        ob_xml *used =
            ob_collada_find(dae, NULL, ob_xml_attribute(element, attribute), "controller");

        if (used != NULL) {
            used->memo = used;
        }
    }
    for (ob_xml *element = dae->root; element != NULL; element = element->following) {
        if (ob_xml_is(element, "morph") && element->parent && element->parent->memo == NULL) {
            ob_xml *base =
                ob_collada_find(dae, NULL, ob_xml_attribute(element, "source"), "geometry");

            if (base != NULL && base->memo == NULL) {
                base->memo = element;
            }
        }
    }
}

static ob_xml *find_target(ob_collada *dae, const ob_collada_source *targets, uint32_t index)
{
    return ob_collada_find(dae, NULL, ob_collada_word(targets, index), "geometry");
}

static bool declare(ob_collada *dae, ob_xml *element, const ob_xml *inputs,
                    const ob_collada_source *targets)
{
    const ob_xml *input = ob_collada_needed_input(dae, inputs, "MORPH_WEIGHT");
    ob_collada_source weights;

    if (input == NULL || !ob_collada_float_source(dae, input, 1, &weights)) {
        return false;
    }
    if (weights.count < targets->count) {
        return ob_collada_fail(dae, inputs, "it has %u targets, but %u weights.", targets->count,
                               weights.count);
    }

    ob_collada_morph *morph = OB_COLLADA_NEW(dae, ob_collada_morph, 1);
    if (morph == NULL || !ob_collada_charge(dae, targets->count, MORPH_COST)) {
        return false;
    }
    for (uint32_t i = 0; i < targets->count; i++) {
        const char *name =
            ob_collada_name(find_target(dae, targets, i), ob_collada_word(targets, i));
        float rest;

        if (!ob_collada_item(dae, &weights, i, &rest, 1)) {
            return false;
        }

        uint32_t index = ob_draft_morph(&dae->draft, name, rest);
        morph->first = i == 0 ? index : morph->first;
    }

    ob_xml *source = ob_collada_follow(dae, input, "source", "source");
    if (source == NULL) {
        return false;
    }
    morph->count = targets->count;
    morph->next = source->memo;
    source->memo = morph;
    element->memo = morph;
    return true;
}

static bool add_offsets(ob_collada *dae, const ob_collada_mesh *mesh, const ob_xml *geometry,
                        uint32_t morph, bool relative)
{
    ob_collada_mesh target;

    if (!ob_collada_mesh_open(dae, geometry, &target)) {
        return false;
    }
    if (target.positions.count != mesh->positions.count) {
        ob_collada_warn(
            dae, geometry,
            "the morph target \"%.128s\" does nothing: it has %u points, and its mesh %u.",
            ob_collada_name(geometry, ""), target.positions.count, mesh->positions.count);
        return true;
    }

    dae->steps += target.positions.count;
    for (uint32_t i = 0; i < target.positions.count; i++) {
        float values[3];

        if (!ob_collada_item(dae, &target.positions, i, values, 3)) {
            return false;
        }

        ob_vec3 base = relative ? OB_ZERO : ob_collada_vec3(&mesh->positions, i);
        ob_vec3 offset = ob_sub((ob_vec3){values[0], values[1], values[2]}, base);
        if (!ob_vec3_equal(offset, OB_ZERO)) {
            if (!ob_collada_charge(dae, 1, OFFSET_COST)) {
                return false;
            }
            ob_draft_offset(&dae->draft, morph, mesh->first_point + i, offset);
        }
    }
    return true;
}

bool ob_collada_morph_draft(ob_collada *dae, ob_xml *morph, const ob_collada_mesh *mesh)
{
    const ob_xml *inputs = ob_xml_child(morph, "targets");
    bool relative = ob_xml_has(morph, "method", "RELATIVE");
    ob_collada_source targets;

    if (inputs == NULL) {
        return ob_collada_fail(dae, morph, "it has no <targets>.");
    }
    dae->steps += morph->descendants;

    const ob_xml *input = ob_collada_needed_input(dae, inputs, "MORPH_TARGET");
    if (input == NULL || !ob_collada_name_source(dae, input, &targets) ||
        (morph->memo == NULL && !declare(dae, morph, inputs, &targets))) {
        return false;
    }

    const ob_collada_morph *declared = morph->memo;
    for (uint32_t i = 0; i < targets.count; i++) {
        const ob_xml *geometry = find_target(dae, &targets, i);

        if (geometry == NULL) {
            ob_collada_warn(
                dae, targets.element,
                "the morph target \"%.128s\" does nothing: the file has no such geometry.",
                ob_collada_word(&targets, i));
        } else if (!add_offsets(dae, mesh, geometry, declared->first + i, relative)) {
            return false;
        }
        if (!ob_collada_charge(dae, 0, 0)) {
            return false;
        }
    }
    return true;
}
