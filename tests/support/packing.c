#include "support/packing.h"

#include "math/random.h"
#include "support/allocations.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

static char png[] = "\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\0\0\1\0\0\0\1\x08\x06\0\0\0\x1F\x15\xC4\x89"
                    "\0\0\0\nIDATx\x9C\x63\0\1\0\0\5\0\1\r\n-\xB4\0\0\0\0IEND\xAE\x42\x60\x82";
const ob_buffer clear_png = {.data = png, .size = sizeof png - 1};

void put_integer(ob_buffer *out, size_t width, int64_t value)
{
    for (size_t i = 0; i < width; i++) {
        ob_buffer_append(out, &(uint8_t){(uint8_t)((uint64_t)value >> 8 * i)}, 1);
    }
}

void put_zeros(ob_buffer *out, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        put_integer(out, 1, 0);
    }
}

static void pack_file(const packed_file *file, ob_buffer *out, ob_buffer *directory)
{
    size_t size = file->size > 0 ? file->size : strlen(file->bytes);
    uLongf packed_size = compressBound(size);
    Bytef *packed = malloc(packed_size);
    ob_buffer fields = {0};

    require(packed != NULL, "no memory");
    assert_int_equal(compress(packed, &packed_size, (const Bytef *)file->bytes, size), Z_OK);
    packed_size -= 6; // zlib's own two bytes in front, and four behind

    put_integer(&fields, 2, 20);
    put_integer(&fields, 2, file->flags);
    put_integer(&fields, 2, file->method != 0 ? file->method : Z_DEFLATED);
    put_zeros(&fields, 4);
    put_integer(&fields, 4, (int64_t)crc32_z(0, (const Bytef *)file->bytes, size));
    put_integer(&fields, 4, (int64_t)packed_size);
    put_integer(&fields, 4, file->stated_size > 0 ? file->stated_size : (int64_t)size);
    put_integer(&fields, 4, (int64_t)strlen(file->name));

    ob_buffer_append(directory, "PK\1\2\x14\0", 6);
    ob_buffer_append(directory, fields.data, fields.size);
    put_zeros(directory, 10);
    put_integer(directory, 4, (int64_t)out->size);
    ob_buffer_text(directory, file->name);

    ob_buffer_text(out, "PK\3\4");
    ob_buffer_append(out, fields.data, fields.size);
    ob_buffer_text(out, file->name);
    ob_buffer_append(out, packed + 2, packed_size);
    ob_buffer_free(&fields);
    free(packed);
}

ob_buffer pack_zip(const packed_file *files)
{
    ob_buffer out = {0};
    ob_buffer directory = {0};
    int64_t count = 0;

    for (; files[count].name != NULL; count++) {
        pack_file(&files[count], &out, &directory);
    }

    size_t start = out.size;

    ob_buffer_append(&out, directory.data, directory.size);
    ob_buffer_append(&out, "PK\5\6\0\0\0\0", 8);
    put_integer(&out, 2, count);
    put_integer(&out, 2, count);
    put_integer(&out, 4, (int64_t)directory.size);
    put_integer(&out, 6, (int64_t)start);
    ob_buffer_free(&directory);
    return out;
}

static char *exact_copy(const char *bytes, size_t size)
{
    char *copy = malloc(size + (size == 0));

    require(copy != NULL, "no memory");
    return memcpy(copy, bytes, size);
}

const ob_asset *unpack_bytes(const char *bytes, size_t size, ob_error *error)
{
    char *copy = exact_copy(bytes, size);
    const ob_asset *asset = ob_asset_read(copy, size, NULL, error);

    free(copy);
    return asset;
}

const ob_asset *require_read(ob_buffer file)
{
    ob_error error;
    const ob_asset *asset = unpack_bytes(file.data, file.size, &error);

    ob_buffer_free(&file);
    require_ok(asset != NULL, error);
    return asset;
}

void assert_refused(ob_buffer file, ob_code code, const char *detail)
{
    ob_error error;

    require(unpack_bytes(file.data, file.size, &error) == NULL, "not refused: %s", detail);
    assert_contains(error.detail, detail);
    assert_int_equal(error.code, code);
    ob_buffer_free(&file);
}

void assert_warned(const ob_asset *asset, const char *part)
{
    for (size_t i = 0; i < asset->warning_count; i++) {
        if (strstr(asset->warnings[i], part) != NULL) {
            return;
        }
    }
    fail_msg("none of %zu warnings has: %s", asset->warning_count, part);
}

static void assert_sound(const ob_model *model)
{
    assert_true(isfinite(ob_distance(model->lower, model->upper)));
    for (uint32_t i = 0; i < model->vertex_count; i++) {
        assert_true(model->vertices[i].point < model->points.count);
        assert_near(ob_length(model->vertices[i].normal), 1, 1e-3);
    }
    for (uint32_t i = 0; i < model->physique.body_count; i++) {
        uint32_t joint = model->physique.bodies[i].joint;

        assert_true(joint == OB_NONE || joint < model->rig->joint_count);
    }
}

static void assert_survives_damage(const ob_buffer *file)
{
    ob_random random = {file->size};

    for (int round = 0; round < 1500; round++) {
        char *damaged = exact_copy(file->data, file->size);
        ob_error error = {0};

        for (int i = 0; i <= round % 3; i++) {
            uint32_t value = round % 2 == 0 ? 255 : ob_random_below(&random, 256);

            damaged[ob_random_below(&random, (uint32_t)file->size)] = (char)value;
        }

        const ob_asset *asset = ob_asset_read(damaged, file->size, NULL, &error);

        free(damaged);
        if (asset != NULL) {
            assert_sound(asset->model);
        } else {
            assert_true(error.code != OB_OK && error.code != OB_OUT_OF_MEMORY);
        }
        ob_asset_release(asset);
    }
}

void assert_survives_mistreatment(ob_buffer file)
{
    bool failed = true;

    assert_survives_damage(&file);
    for (size_t count = 0; failed; count++) {
        ob_error error = {0};

        fail_allocation_after(count);

        const ob_asset *asset = ob_asset_read(file.data, file.size, NULL, &error);

        failed = allocation_failed();
        require(asset != NULL || (failed && error.code == OB_OUT_OF_MEMORY), "%s", error.detail);
        ob_asset_release(asset);
    }
    ob_buffer_free(&file);
}
