#include "formats/collada/document.h"

#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    STEP_COST = 4,       // in bytes
    NAMESAKE_LIMIT = 16, // kinds of element that share an id
    NEIGHBOURHOOD = 3    // levels from an <input> or an <accessor> up to what holds its source
};

static void describe(char text[512], const ob_xml *element, const char *format, va_list arguments)
{
    int used = snprintf(text, 512, "Line %u, <%.64s>: ", element->line, element->name);

    vsnprintf(text + used, 512 - (size_t)used, format, arguments);
    ob_utf8_repair(text);
}

void ob_collada_error(ob_collada *dae, const ob_xml *element, const char *format, ...)
{
    char text[512];
    va_list arguments;

    va_start(arguments, format);
    describe(text, element, format, arguments);
    va_end(arguments);
    ob_error_set(dae->error, OB_BAD_FILE, "%s", text);
}

void ob_collada_warn(ob_collada *dae, const ob_xml *element, const char *format, ...)
{
    char text[512];
    va_list arguments;

    va_start(arguments, format);
    describe(text, element, format, arguments);
    va_end(arguments);
    ob_import_warn(dae->import, "%s", text);
    dae->steps += 100;
}

bool ob_collada_charge(ob_collada *dae, uint64_t count, size_t size)
{
    uint64_t steps = dae->steps;

    dae->steps = 0;
    return ob_import_charge(dae->import, steps, STEP_COST, dae->error) &&
           ob_import_charge(dae->import, count, size, dae->error);
}

void *ob_collada_allocate(ob_collada *dae, uint64_t count, size_t size)
{
    if (!ob_collada_charge(dae, count, size)) {
        return NULL;
    }

    void *memory = ob_arena_allocate(dae->arena, count, size);
    if (memory == NULL) {
        ob_fail_memory(dae->error);
    }
    return memory;
}

bool ob_collada_append(ob_collada *dae, ob_buffer *buffer, const void *item, size_t size)
{
    if (!ob_collada_charge(dae, 2, size)) {
        return false;
    }
    ob_buffer_append(buffer, item, size);
    return !buffer->failed || ob_fail_memory(dae->error);
}

// Only the first of each kind is listed.
static void add_namesake(ob_xml *first, ob_xml *element)
{
    for (int i = 0; i < NAMESAKE_LIMIT && !ob_xml_is(first, element->name); i++) {
        if (first->namesake == NULL) {
            first->namesake = element;
            return;
        }
        first = first->namesake;
    }
}

bool ob_collada_index(ob_collada *dae)
{
    uint32_t count = 0;

    for (ob_xml *element = dae->root; element != NULL; element = element->following) {
        count += !ob_xml_has(element, "id", "");
    }
    dae->identified = OB_COLLADA_NEW(dae, ob_xml *, count);
    dae->repeated = OB_COLLADA_NEW(dae, bool, count);
    if (dae->identified == NULL || dae->repeated == NULL || !ob_collada_charge(dae, count, 64)) {
        return false;
    }
    if (!ob_names_init(&dae->ids, dae->arena, count)) {
        return ob_fail_memory(dae->error);
    }

    count = 0;
    for (ob_xml *element = dae->root; element != NULL; element = element->following) {
        const char *id = ob_xml_attribute(element, "id");

        if (*id != '\0' && ob_names_add(&dae->ids, id, count)) {
            dae->identified[count++] = element;
        } else if (*id != '\0') {
            uint32_t known = ob_names_find(&dae->ids, id);

            add_namesake(dae->identified[known], element);
            dae->repeated[known] = true;
        }
    }
    return true;
}

static bool is_kind(const ob_xml *element, const char *kind)
{
    return kind == NULL || ob_xml_is(element, kind);
}

static ob_xml *find_beside(ob_collada *dae, const ob_xml *from, const char *id, const char *kind)
{
    for (int level = 0; level < NEIGHBOURHOOD && from != NULL; level++, from = from->parent) {
        for (ob_xml *other = from->child; other != NULL; other = other->sibling) {
            dae->steps++;
            if (is_kind(other, kind) && ob_xml_has(other, "id", id)) {
                return other;
            }
        }
    }
    return NULL;
}

static ob_xml *find_id(ob_collada *dae, const ob_xml *from, const char *id, const char *kind)
{
    uint32_t known = ob_names_find(&dae->ids, id);

    if (known == OB_NONE) {
        return NULL;
    }

    ob_xml *found = dae->repeated[known] ? find_beside(dae, from, id, kind) : NULL;
    for (ob_xml *other = dae->identified[known]; other != NULL; other = other->namesake) {
        found = found == NULL && is_kind(other, kind) ? other : found;
    }
    return found;
}

ob_xml *ob_collada_find(ob_collada *dae, const ob_xml *from, const char *url, const char *kind)
{
    const char *id = url + (*url == '#');
    ob_xml *found = find_id(dae, from, id, kind);

    if (found == NULL && strchr(id, '%') != NULL) {
        char plain[1024];

        snprintf(plain, sizeof plain, "%s", id);
        ob_collada_unescape(plain);
        found = find_id(dae, from, plain, kind);
    }

    // The caller is about to search it. A node's descendants are visited on their own account.
    dae->steps += strlen(url) / 8;
    dae->steps += found != NULL && !ob_xml_is(found, "node") ? 8 * found->descendants : 0;
    return found;
}

ob_xml *ob_collada_follow(ob_collada *dae, const ob_xml *from, const char *attribute,
                          const char *kind)
{
    const char *url = ob_xml_attribute(from, attribute);
    ob_xml *found = ob_collada_find(dae, from, url, kind);

    if (found == NULL) {
        ob_collada_error(dae, from, "its %s is \"%.128s\", but the file has no such <%s>.",
                         attribute, url, kind);
    }
    return found != NULL && ob_collada_charge(dae, 0, 0) ? found : NULL;
}

bool ob_collada_instance(ob_collada *dae, const ob_xml *instance, const char *kind, ob_xml **found)
{
    const char *url = ob_xml_attribute(instance, "url");

    if (*url != '#' && strchr(url, '#') != NULL) {
        ob_collada_warn(dae, instance, "\"%.128s\" is in another file, and was left out.", url);
        *found = NULL;
        return ob_collada_charge(dae, 0, 0);
    }
    *found = ob_collada_follow(dae, instance, "url", kind);
    return *found != NULL;
}

const char *ob_collada_name(const ob_xml *element, const char *fallback)
{
    static const char *const attributes[] = {"name", "sid", "id"};

    for (size_t i = 0; i < OB_COUNT_OF(attributes); i++) {
        if (!ob_xml_has(element, attributes[i], "")) {
            return ob_xml_attribute(element, attributes[i]);
        }
    }
    return fallback;
}

int ob_collada_hex_digit(char letter)
{
    int lower = letter | 0x20;

    if (letter >= '0' && letter <= '9') {
        return letter - '0';
    }
    return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

void ob_collada_unescape(char *text)
{
    char *out = text;

    for (; *text != '\0'; text++) {
        int high = *text == '%' ? ob_collada_hex_digit(text[1]) : -1;
        int low = high > 0 ? ob_collada_hex_digit(text[2]) : -1;

        if (low >= 0) {
            *out++ = (char)(16 * high + low);
            text += 2;
        } else {
            *out++ = *text;
        }
    }
    *out = '\0';
}
