#include "formats/collada/texture.h"

#include "formats/images/image.h"
#include "import/base64.h"

#include <string.h>

// The memo of an <image>.
typedef struct known_image {
    const ob_image *image;
} known_image;

ob_xml *ob_collada_parameter(const ob_collada_effect *effect, const char *sid)
{
    const ob_xml *scopes[] = {effect->technique, effect->profile, effect->element};
    ob_xml *found = ob_xml_child_with(effect->instance, "setparam", "ref", sid);

    for (int i = 0; i < 3 && found == NULL; i++) {
        found = ob_xml_child_with(scopes[i], "newparam", "sid", sid);
    }
    return found;
}

// In place, from digits of `width` bits. Anything else is passed over, since the image is checked.
static size_t decode(char *text, int (*digit_of)(char), int width)
{
    size_t size = 0;
    uint32_t bits = 0;
    int held = 0;

    for (const char *at = text; *at != '\0'; at++) {
        int digit = digit_of(*at);

        if (digit >= 0) {
            bits = bits << width | (uint32_t)digit;
            held += width;
        }
        if (held >= 8) {
            held -= 8;
            text[size++] = (char)(bits >> held & 0xFF);
        }
    }
    return size;
}

static bool read_image(ob_collada *dae, const ob_xml *element, const ob_image **image)
{
    const char *name = ob_collada_name(element, "image");
    const ob_xml *origin = ob_xml_child(element, "init_from");
    const ob_xml *hex = ob_xml_child(origin, "hex");
    const ob_xml *reference = ob_xml_child(origin, "ref");

    hex = hex != NULL ? hex : ob_xml_child(element, "data");

    const ob_xml *holder = hex != NULL ? hex : reference != NULL ? reference : origin;
    if (holder == NULL || holder->text_size == 0) {
        ob_collada_warn(dae, element, "\"%.128s\" names no file, and was left out.", name);
        return true;
    }

    char *text = OB_COLLADA_NEW(dae, char, holder->text_size + 1);
    if (text == NULL) {
        return false;
    }
    ob_collada_unescape(memcpy(text, holder->text, holder->text_size));

    char *base64 = strncmp(text, "data:", 5) == 0 ? strstr(text, ";base64,") : NULL;
    if (hex != NULL || base64 != NULL) {
        char *bytes = hex != NULL ? text : base64 + strlen(";base64,");
        size_t size =
            hex ? decode(bytes, ob_collada_hex_digit, 4) : decode(bytes, ob_base64_digit, 6);

        return ob_image_from_bytes(dae->import, name, bytes, size, image, dae->error);
    }
    if (strncmp(text, "file:", 5) == 0) {
        text += strncmp(text, "file://", 7) == 0 ? 7 : 5;
    }
    return ob_image_from_path(dae->import, text, image, dae->error);
}

static ob_wrap read_wrap(const ob_xml *sampler, const char *name)
{
    const char *mode = ob_xml_text(ob_xml_child(sampler, name));

    if (strcmp(mode, "CLAMP") == 0 || strcmp(mode, "BORDER") == 0) {
        return OB_WRAP_CLAMP;
    }
    return strncmp(mode, "MIRROR", 6) == 0 ? OB_WRAP_MIRROR : OB_WRAP_REPEAT;
}

// Many exporters skip a link or two, so at each one the name may already be the image's.
static const char *image_url(const ob_collada_effect *effect, const ob_xml *sampler,
                             const char *name)
{
    const ob_xml *instance = ob_xml_child(sampler, "instance_image");

    if (instance != NULL) {
        return ob_xml_attribute(instance, "url");
    }
    name = sampler != NULL ? ob_xml_text(ob_xml_child(sampler, "source")) : name;

    const ob_xml *surface = ob_xml_child(ob_collada_parameter(effect, name), "surface");
    return surface != NULL ? ob_xml_text(ob_xml_child(surface, "init_from")) : name;
}

bool ob_collada_texture(ob_collada *dae, const ob_collada_effect *effect, const ob_xml *texture,
                        ob_material *material)
{
    const char *name = ob_xml_attribute(texture, "texture");
    const ob_xml *sampler = ob_xml_child(ob_collada_parameter(effect, name), "sampler2D");
    const char *url = image_url(effect, sampler, name);
    ob_xml *element = ob_collada_find(dae, NULL, url, "image");

    if (element == NULL) {
        ob_collada_warn(dae, texture, "the file has no image \"%.128s\".", url);
        return true;
    }
    if (element->memo == NULL) {
        known_image *known = OB_COLLADA_NEW(dae, known_image, 1);

        if (known == NULL || !read_image(dae, element, &known->image)) {
            return false;
        }
        element->memo = known;
    }
    material->texture = ((const known_image *)element->memo)->image;
    material->wrap[0] = read_wrap(sampler, "wrap_s");
    material->wrap[1] = read_wrap(sampler, "wrap_t");
    return true;
}
