// Where the bytes come from: URIs, buffers and views of them.
#include "formats/gltf/reader.h"

#include "base/text.h"
#include "import/base64.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool has_prefix(const char *text, const char *lower_case)
{
    while (*lower_case != '\0' && tolower((unsigned char)*text) == *lower_case) {
        text++;
        lower_case++;
    }
    return *lower_case == '\0';
}

bool ob_gltf_is_data_uri(const char *uri)
{
    return has_prefix(uri, "data:");
}

// A '%' that starts no escape stands for itself, since many exporters escape nothing.
static char *unescape(ob_gltf *file, const char *text, size_t *size)
{
    char *plain = OB_GLTF_NEW(file, char, strlen(text) + 1);

    for (*size = 0; plain != NULL && *text != '\0'; (*size)++) {
        if (*text == '%' && isxdigit((unsigned char)text[1]) && isxdigit((unsigned char)text[2])) {
            plain[*size] = (char)strtol((char[]){text[1], text[2], '\0'}, NULL, 16);
            text += 3;
        } else {
            plain[*size] = *text++;
        }
    }
    return plain;
}

const char *ob_gltf_path(ob_gltf *file, const char *uri)
{
    size_t size;

    uri += has_prefix(uri, "file://") ? strlen("file://") : 0;

    const char *path = unescape(file, uri, &size);
    return path != NULL && strlen(path) == size && ob_utf8_prefix(path, size) == size ? path : uri;
}

// In place.
static bool decode_base64(ob_gltf *file, const cJSON *uri, char *text, size_t *size)
{
    size_t decoded = 0;
    uint32_t bits = 0;
    int bit_count = 0;
    bool padded = false;

    for (size_t i = 0; i < *size; i++) {
        int digit = ob_base64_digit(text[i]);

        if (digit >= 0 && !padded) {
            bits = bits << 6 | (uint32_t)digit;
            bit_count += 6;
        } else if (text[i] == '=') {
            padded = true;
        } else if (!isspace((unsigned char)text[i])) {
            return ob_gltf_fail(file, uri, "Character %zu of the data is not base64.", i + 1);
        }
        if (bit_count >= 8) {
            bit_count -= 8;
            text[decoded++] = (char)(bits >> bit_count);
        }
    }
    *size = decoded;
    return true;
}

static bool decode_data(ob_gltf *file, const cJSON *uri, ob_gltf_bytes *bytes)
{
    const char *comma = strchr(uri->valuestring, ',');
    const ptrdiff_t mark_size = strlen(";base64");

    if (comma == NULL) {
        return ob_gltf_fail(file, uri, "A data URI needs a comma before its data.");
    }

    bool base64 = comma - uri->valuestring > mark_size && has_prefix(comma - mark_size, ";base64");
    char *data = unescape(file, comma + 1, &bytes->size);

    bytes->data = data;
    return data != NULL && (!base64 || decode_base64(file, uri, data, &bytes->size));
}

static bool open_file(ob_gltf *file, const cJSON *uri, ob_gltf_bytes *bytes)
{
    const char *path = ob_gltf_path(file, uri->valuestring);
    ob_error error;
    bool ok = ob_import_open(file->import, path, &bytes->data, &bytes->size, &error);

    // What looks like an escape may be part of the file's name.
    if (!ok && error.code == OB_NOT_FOUND && strcmp(path, uri->valuestring) != 0) {
        ok = ob_import_open(file->import, uri->valuestring, &bytes->data, &bytes->size,
                            &(ob_error){0});
    }
    if (!ok && error.code == OB_NOT_FOUND) {
        return ob_gltf_fail(file, uri, "%s", error.detail);
    }
    return ob_gltf_adopt(file, ok, &error);
}

const ob_gltf_bytes *ob_gltf_load(ob_gltf *file, const cJSON *uri)
{
    ob_gltf_bytes *bytes = OB_GLTF_NEW(file, ob_gltf_bytes, 1);

    if (bytes == NULL) {
        return NULL;
    }

    bool ok = ob_gltf_is_data_uri(uri->valuestring) ? decode_data(file, uri, bytes)
                                                    : open_file(file, uri, bytes);
    return ok ? bytes : NULL;
}

static const ob_gltf_bytes *read_buffer(ob_gltf *file, const cJSON *index)
{
    ob_gltf_entry *entry = ob_gltf_find(file, &file->buffers, index);

    if (entry == NULL || entry->made != NULL) {
        return entry != NULL ? entry->made : NULL;
    }

    uint32_t length = ob_gltf_whole(file, entry->json, "byteLength", 0);
    const ob_gltf_bytes *bytes = NULL;

    if (ob_gltf_text(file, entry->json, "uri", "")[0] != '\0') {
        bytes = ob_gltf_load(file, ob_gltf_member(file, entry->json, "uri"));
    } else if (entry == file->buffers.entries && file->binary.data != NULL) {
        bytes = &file->binary;
    } else {
        ob_gltf_fail(file, entry->json, "The buffer has no \"uri\", and no binary chunk.");
    }

    if (bytes != NULL && bytes->size < length) {
        ob_gltf_fail(file, entry->json, "The buffer is cut off: it has %zu of its %u bytes.",
                     bytes->size, length);
    }
    entry->made = bytes;
    return file->failed ? NULL : bytes;
}

const ob_gltf_view *ob_gltf_read_view(ob_gltf *file, const cJSON *index)
{
    ob_gltf_entry *entry = ob_gltf_find(file, &file->views, index);

    if (entry == NULL || entry->made != NULL) {
        return entry != NULL ? entry->made : NULL;
    }

    const cJSON *json = entry->json;
    const ob_gltf_bytes *buffer = read_buffer(file, ob_gltf_need(file, json, "buffer"));

    ob_gltf_need(file, json, "byteLength");

    size_t offset = ob_gltf_whole(file, json, "byteOffset", 0);
    size_t length = ob_gltf_whole(file, json, "byteLength", 0);
    uint32_t stride = ob_gltf_whole(file, json, "byteStride", 0);
    ob_gltf_view *view = OB_GLTF_NEW(file, ob_gltf_view, 1);

    if (buffer == NULL || view == NULL) {
        return NULL;
    }
    if (offset > buffer->size || length > buffer->size - offset) {
        ob_gltf_fail(file, json, "The view ends at byte %zu of a buffer that has %zu.",
                     offset + length, buffer->size);
        return NULL;
    }
    *view = (ob_gltf_view){{buffer->data + offset, length}, stride};
    entry->made = view;
    return view;
}
