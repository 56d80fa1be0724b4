#include "net/headers.h"

#include <string.h>
#include <strings.h>

static bool is_blank(char character)
{
    return character == ' ' || character == '\t';
}

static size_t size_without_trailing_blanks(const char *text, size_t size)
{
    while (size > 0 && is_blank(text[size - 1])) {
        size--;
    }
    return size;
}

static void insert(ob_buffer *buffer, size_t offset, const char *bytes, size_t size)
{
    size_t moved = buffer->size - offset;

    if (ob_buffer_extend(buffer, size) != NULL) {
        memmove(buffer->data + offset + size, buffer->data + offset, moved);
        memcpy(buffer->data + offset, bytes, size);
    }
}

void headers_add(ob_buffer *headers, const char *name, const char *value, size_t value_size)
{
    const char *earlier = headers_find(headers, name);

    value_size = size_without_trailing_blanks(value, value_size);
    if (earlier == NULL) {
        ob_buffer_append(headers, name, strlen(name) + 1);
        ob_buffer_append(headers, value, value_size);
        ob_buffer_append(headers, "", 1);
        return;
    }

    size_t end = (size_t)(earlier - headers->data) + strlen(earlier);
    insert(headers, end, ", ", 2);
    insert(headers, end + 2, value, value_size);
}

const char *headers_find(const ob_buffer *headers, const char *name)
{
    size_t offset = 0;

    while (offset < headers->size && !headers->failed) {
        const char *known = headers->data + offset;
        const char *value = known + strlen(known) + 1;

        if (strcasecmp(known, name) == 0) {
            return value;
        }
        offset = (size_t)(value - headers->data) + strlen(value) + 1;
    }
    return NULL;
}

// Gives the comma that ends the item, or the end of the list. A quoted string may hold commas.
static const char *item_end(const char *item)
{
    bool quoted = false;

    for (; *item != '\0' && (quoted || *item != ','); item++) {
        if (*item == '"') {
            quoted = !quoted;
        } else if (quoted && item[0] == '\\' && item[1] != '\0') {
            item++;
        }
    }
    return item;
}

bool header_list_has(const char *list, const char *item)
{
    for (; *list != '\0'; list = item_end(list)) {
        list += strspn(list, ", \t");

        size_t size = size_without_trailing_blanks(list, strcspn(list, ",;"));
        if (size == strlen(item) && strncasecmp(list, item, size) == 0) {
            return true;
        }
    }
    return false;
}
