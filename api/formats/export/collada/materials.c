// Part n has effect n and material n. Images are data URIs, so that the file stands alone.
#include "formats/export/collada/document.h"
#include "formats/export/surface.h"

#define TEXTURE "<texture texture=\"the-sampler\" texcoord=\"UVMap\"/>"

static void append_base64(ob_buffer *out, const unsigned char *bytes, size_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char *to = ob_buffer_extend(out, (size + 2) / 3 * 4);

    for (size_t at = 0; to != NULL && at < size; at += 3) {
        uint32_t bits = 0;

        for (size_t i = 0; i < 3; i++) {
            bits = bits << 8 | (at + i < size ? bytes[at + i] : 0);
        }
        for (size_t i = 0; i < 4; i++) {
            *to++ = (char)(at + i <= size ? digits[bits >> (18 - 6 * i) & 63] : '=');
        }
    }
}

static void write_images(ob_buffer *out, const ob_images *images)
{
    ob_buffer_text(out, "<library_images>\n");
    for (uint32_t i = 0; i < images->count; i++) {
        const ob_image *image = images->list[i];

        ob_buffer_format(out, "<image id=\"image-%u\"", i);
        ob_dae_name(out, image->name != NULL ? image->name : "image");
        ob_buffer_format(out, "><init_from>data:%s;base64,", image->media_type);
        append_base64(out, (const unsigned char *)image->bytes, image->size);
        ob_buffer_text(out, "</init_from></image>\n");
    }
    ob_buffer_text(out, "</library_images>\n");
}

static void write_sampler(ob_buffer *out, const ob_material *material, uint32_t image)
{
    static const char *const wraps[] = {
        [OB_WRAP_REPEAT] = "WRAP", [OB_WRAP_CLAMP] = "CLAMP", [OB_WRAP_MIRROR] = "MIRROR"};

    ob_buffer_format(out,
                     "<newparam sid=\"the-surface\"><surface type=\"2D\">"
                     "<init_from>image-%u</init_from></surface></newparam>\n"
                     "<newparam sid=\"the-sampler\"><sampler2D><source>the-surface</source>"
                     "<wrap_s>%s</wrap_s><wrap_t>%s</wrap_t></sampler2D></newparam>\n",
                     image, wraps[material->wrap[0]], wraps[material->wrap[1]]);
}

// A slot holds a colour or a texture, never both.
static void write_slot(ob_buffer *out, const char *slot, ob_vec3 color, const ob_image *texture)
{
    ob_buffer_format(out, "<%s>", slot);
    if (texture != NULL) {
        ob_buffer_text(out, TEXTURE);
    } else {
        ob_buffer_text(out, "<color>");
        ob_dae_color(out, color);
        ob_buffer_text(out, "1</color>");
    }
    ob_buffer_format(out, "</%s>\n", slot);
}

static void write_transparency(ob_buffer *out, const ob_material *material)
{
    bool by_texture = material->texture != NULL && material->alpha != OB_ALPHA_IGNORED;

    if (by_texture || material->opacity < 1) {
        ob_buffer_format(out, "<transparent opaque=\"A_ONE\">%s</transparent>\n",
                         by_texture ? TEXTURE : "<color>1 1 1 1</color>");
        ob_buffer_text(out, "<transparency><float>");
        ob_dae_floats(out, &material->opacity, 1);
        ob_dae_end(out, "</float></transparency>\n");
    }
}

static void write_technique(ob_buffer *out, const ob_material *material)
{
    const char *shading = material->unlit ? "constant" : "lambert";

    ob_buffer_format(out, "<technique sid=\"common\">\n<%s>\n", shading);
    if (material->unlit) {
        write_slot(out, "emission", material->color, material->texture);
    } else {
        write_slot(out, "emission", material->emissive, NULL);
        write_slot(out, "diffuse", material->color, material->texture);
    }
    write_transparency(out, material);
    ob_buffer_format(out, "</%s>\n", shading);

    if (material->double_sided) {
        ob_buffer_text(out, "<extra><technique profile=\"GOOGLEEARTH\">"
                            "<double_sided>1</double_sided></technique></extra>\n");
    }
    ob_buffer_text(out, "</technique>\n");
}

static void write_effects(ob_buffer *out, const ob_model *model, const ob_images *images)
{
    ob_buffer_text(out, "<library_effects>\n");
    for (uint32_t i = 0; i < model->part_count; i++) {
        const ob_material *material = &model->parts[i].material;

        ob_buffer_format(out, "<effect id=\"effect-%u\">\n<profile_COMMON>\n", i);
        if (material->texture != NULL) {
            write_sampler(out, material, images->of_part[i]);
        }
        write_technique(out, material);
        ob_buffer_text(out, "</profile_COMMON>\n</effect>\n");
    }
    ob_buffer_text(out, "</library_effects>\n");
}

bool ob_dae_add_materials(const ob_dae *file, ob_error *error)
{
    const ob_model *model = file->model;
    ob_buffer *out = file->out;
    ob_images images;

    if (model->part_count == 0) {
        return true;
    }
    if (!ob_images_find(&images, model, file->scratch)) {
        return ob_fail_memory(error);
    }
    if (images.count > 0) {
        write_images(out, &images);
    }
    write_effects(out, model, &images);

    ob_buffer_text(out, "<library_materials>\n");
    for (uint32_t i = 0; i < model->part_count; i++) {
        ob_buffer_format(out, "<material id=\"material-%u\"", i);
        ob_dae_name(out, model->parts[i].material.name);
        ob_buffer_format(out, "><instance_effect url=\"#effect-%u\"/></material>\n", i);
    }
    ob_buffer_text(out, "</library_materials>\n");
    return true;
}
