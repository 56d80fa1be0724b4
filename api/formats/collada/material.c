#include "formats/collada/material.h"

#include "base/text.h"
#include "formats/collada/numbers.h"
#include "formats/collada/texture.h"
#include "import/srgb.h"

#include <string.h>

// The memo of a <material>.
typedef struct known_material {
    ob_material material;
    const char *texcoord;
    uint32_t parts[2]; // one more than its part, one- and two-sided
} known_material;

static const ob_material plain = {
    .name = "default",
    .color = {0.8f, 0.8f, 0.8f},
    .opacity = 1,
    .roughness = 0.8f,
    .cutoff = 0.5f,
};

bool ob_collada_double_sided(const ob_xml *element)
{
    const char *text = ob_xml_text(ob_xml_descendant(element, "double_sided"));

    return strcmp(text, "1") == 0 || strcmp(text, "true") == 0;
}

// A <color> or a <float> under a property such as <diffuse>, or in the parameter that it names.
// The values that are not there are left alone.
static bool read_property(ob_collada *dae, const ob_collada_effect *effect, const ob_xml *property,
                          float *values, size_t count)
{
    static const char *const kinds[] = {"color", "float", "float3", "float4"};
    const char *reference = ob_xml_attribute(ob_xml_child(property, "param"), "ref");
    const ob_xml *holder = *reference != '\0' ? ob_collada_parameter(effect, reference) : property;

    for (size_t kind = 0; kind < OB_COUNT_OF(kinds); kind++) {
        ob_xml *element = ob_xml_child(holder, kinds[kind]);
        const ob_collada_list *list = element != NULL ? ob_collada_floats(dae, element) : NULL;

        if (element != NULL && list == NULL) {
            return false;
        }
        for (size_t i = 0; list != NULL && i < list->count && i < count; i++) {
            values[i] = isnan(list->floats[i]) ? values[i] : list->floats[i];
        }
    }
    return true;
}

static bool read_color(ob_collada *dae, const ob_collada_effect *effect, const ob_xml *property,
                       ob_vec3 *color)
{
    float values[3] = {NAN, NAN, NAN};

    if (!read_property(dae, effect, property, values, 3)) {
        return false;
    }
    if (ob_collada_finite(values, 3)) {
        ob_vec3 given = {ob_clamp(values[0], 0, 1), ob_clamp(values[1], 0, 1),
                         ob_clamp(values[2], 0, 1)};

        *color = dae->linear_colors ? given : ob_from_srgb(given);
    }
    return true;
}

// Exporters disagree on which end of <transparency> is opaque. Nobody exports a surface to be
// wholly invisible, so one that comes out so was meant the other way round.
static bool read_opacity(ob_collada *dae, const ob_collada_effect *effect, const ob_xml *shader,
                         ob_material *material)
{
    const ob_xml *transparent = ob_xml_child(shader, "transparent");
    const char *mode = ob_xml_attribute(transparent, "opaque");
    float color[4] = {1, 1, 1, 1};
    float factor = dae->inverted_alpha ? 0 : 1;

    if (!read_property(dae, effect, transparent, color, 4) ||
        !read_property(dae, effect, ob_xml_child(shader, "transparency"), &factor, 1)) {
        return false;
    }
    if (ob_xml_child(transparent, "texture") != NULL) {
        bool has_alpha = material->texture != NULL && material->texture->has_alpha;

        material->alpha = has_alpha ? OB_ALPHA_BLENDS : OB_ALPHA_IGNORED;
        if (strncmp(mode, "RGB_", 4) == 0) {
            return true;
        }
    }

    float luminance = 0.212671f * color[0] + 0.715160f * color[1] + 0.072169f * color[2];
    float amount = factor * (strncmp(mode, "RGB_", 4) == 0 ? luminance : color[3]);
    bool inverted = strstr(mode, "_ZERO") != NULL || (*mode == '\0' && dae->inverted_alpha);
    float opacity = inverted ? 1 - amount : amount;

    material->opacity = opacity > 1e-3f && opacity < 1 - 1e-3f ? opacity : 1;
    return true;
}

static const ob_xml *find_shader(const ob_xml *technique)
{
    static const char *const kinds[] = {"phong", "blinn", "lambert", "constant"};
    const ob_xml *shader = NULL;

    for (size_t i = 0; i < OB_COUNT_OF(kinds) && shader == NULL; i++) {
        shader = ob_xml_child(technique, kinds[i]);
    }
    return shader;
}

static bool read_material(ob_collada *dae, const ob_xml *element, known_material *known)
{
    ob_collada_effect effect = {.instance = ob_xml_child(element, "instance_effect")};
    const char *url = ob_xml_attribute(effect.instance, "url");
    ob_material *material = &known->material;

    effect.element = ob_collada_find(dae, effect.instance, url, "effect");
    effect.profile = ob_xml_child(effect.element, "profile_COMMON");
    effect.technique = ob_xml_child(effect.profile, "technique");

    const ob_xml *shader = find_shader(effect.technique);
    *material = plain;
    material->name = ob_collada_name(element, plain.name);
    material->double_sided = ob_collada_double_sided(effect.element);
    material->unlit = ob_xml_is(shader, "constant");
    if (shader == NULL) {
        ob_collada_warn(dae, element,
                        "\"%.128s\" has no effect in the common profile, and is grey.",
                        material->name);
    }

    const ob_xml *emission = ob_xml_child(shader, "emission");
    const ob_xml *base = material->unlit ? emission : ob_xml_child(shader, "diffuse");
    const ob_xml *texture = ob_xml_child(base, "texture");
    known->texcoord = ob_xml_attribute(texture, "texcoord");
    if (texture != NULL && !ob_collada_texture(dae, &effect, texture, material)) {
        return false;
    }
    if (material->texture != NULL) {
        material->color = OB_WHITE;
    }
    return read_color(dae, &effect, base, &material->color) &&
           (material->unlit || read_color(dae, &effect, emission, &material->emissive)) &&
           read_opacity(dae, &effect, shader, material);
}

static uint32_t choose_part(ob_collada *dae, ob_material material, uint32_t parts[2],
                            bool double_sided)
{
    material.double_sided = material.double_sided || double_sided;
    if (parts[material.double_sided] == 0) {
        parts[material.double_sided] = ob_builder_add_part(&dae->draft.builder, &material) + 1;
    }
    return parts[material.double_sided] - 1;
}

bool ob_collada_look_of(ob_collada *dae, const ob_xml *instance, const ob_xml *primitive,
                        bool double_sided, ob_collada_look *look)
{
    const char *symbol = ob_xml_attribute(primitive, "material");
    const ob_xml *bindings =
        ob_xml_child(ob_xml_child(instance, "bind_material"), "technique_common");
    const ob_xml *binding = ob_xml_child_with(bindings, "instance_material", "symbol", symbol);

    // A primitive without a symbol takes the first material, and a symbol without a binding may
    // be a material's id.
    if (*symbol == '\0') {
        binding = ob_xml_child(bindings, "instance_material");
    }

    const char *url = binding != NULL ? ob_xml_attribute(binding, "target") : symbol;
    ob_xml *element = ob_collada_find(dae, NULL, url, "material");
    dae->steps += instance != NULL ? instance->descendants : 0;
    if (element == NULL) {
        if (binding != NULL) {
            ob_collada_warn(dae, binding, "the file has no material \"%.128s\".", url);
        }
        *look = (ob_collada_look){choose_part(dae, plain, dae->plain_parts, double_sided), ""};
        return true;
    }
    if (element->memo == NULL) {
        element->memo = OB_COLLADA_NEW(dae, known_material, 1);
        if (element->memo == NULL || !read_material(dae, element, element->memo)) {
            return false;
        }
    }

    known_material *known = element->memo;
    look->part = choose_part(dae, known->material, known->parts, double_sided);
    look->uv_set = ob_xml_attribute(
        ob_xml_child_with(binding, "bind_vertex_input", "semantic", known->texcoord), "input_set");
    return true;
}
