#include "formats/collada/xml.h"

#include "formats/collada/encoding.h"

#include <expat.h>
#include <limits.h>
#include <string.h>

typedef struct parser {
    ob_import *import;
    ob_arena *arena;
    ob_error *error;
    XML_Parser expat;
    bool failed;

    uint32_t skipped_lines;
    ob_xml *root, *open, *latest;
    ob_xml *closed; // the open element's last child so far
    ob_buffer text;
} parser;

static bool is_blank(char letter)
{
    return (unsigned char)letter <= ' ';
}

static uint32_t present_line(const parser *xml)
{
    return xml->skipped_lines + (uint32_t)XML_GetCurrentLineNumber(xml->expat);
}

static void stop(parser *xml)
{
    xml->failed = true;
    XML_StopParser(xml->expat, XML_FALSE);
}

static void *allocate(parser *xml, size_t size)
{
    if (xml->failed || !ob_import_charge(xml->import, size + 16, 1, xml->error)) {
        stop(xml);
        return NULL;
    }

    void *memory = ob_arena_allocate(xml->arena, size, 1);
    if (memory == NULL) {
        ob_fail_memory(xml->error);
        stop(xml);
    }
    return memory;
}

static const char *keep_trimmed(parser *xml, const char *text, size_t *size)
{
    for (; *size > 0 && is_blank(*text); --*size) {
        text++;
    }
    while (*size > 0 && is_blank(text[*size - 1])) {
        --*size;
    }

    char *copy = *size > 0 ? allocate(xml, *size + 1) : NULL;
    return copy != NULL ? memcpy(copy, text, *size) : "";
}

static const char *keep(parser *xml, const char *text)
{
    size_t size = strlen(text);

    return keep_trimmed(xml, text, &size);
}

static void link_element(parser *xml, ob_xml *element)
{
    if (xml->open == NULL) {
        xml->root = element;
    } else {
        *(xml->closed != NULL ? &xml->closed->sibling : &xml->open->child) = element;
        xml->latest->following = element;
        element->index = xml->latest->index + 1;
    }
    element->parent = xml->open;
    xml->open = element;
    xml->latest = element;
    xml->closed = NULL;
}

static void on_start(void *context, const char *name, const char **attributes)
{
    parser *xml = context;
    const char *colon = strrchr(name, ':');
    size_t count = 0;

    while (attributes[count] != NULL) {
        count++;
    }

    ob_xml *element = allocate(xml, sizeof *element + (count + 1) * sizeof(char *));
    if (element == NULL) {
        return;
    }
    element->name = keep(xml, colon != NULL ? colon + 1 : name);
    element->attributes = (const char **)(element + 1);
    element->text = "";
    element->line = present_line(xml);
    for (size_t i = 0; i < count; i++) {
        element->attributes[i] = keep(xml, attributes[i]);
    }
    link_element(xml, element);
    ob_buffer_truncate(&xml->text, 0);
}

static void on_text(void *context, const char *text, int size)
{
    parser *xml = context;

    if (xml->closed == NULL) {
        ob_buffer_append(&xml->text, text, (size_t)size);
    }
    if (xml->text.failed) {
        ob_fail_memory(xml->error);
        stop(xml);
    }
}

static void on_end(void *context, const char *name)
{
    parser *xml = context;
    ob_xml *element = xml->open;

    (void)name;
    if (xml->failed) {
        return;
    }
    if (element->child == NULL) {
        element->text_size = xml->text.size;
        element->text = keep_trimmed(xml, xml->text.data, &element->text_size);
    }
    element->descendants = xml->latest->index - element->index;
    xml->closed = element;
    xml->open = element->parent;
}

// No exporter declares entities, and a few of them can stand for gigabytes, or for another file.
static void on_doctype(void *context, const char *name, const char *system, const char *public,
                       int has_declarations)
{
    parser *xml = context;

    (void)name;
    (void)system;
    (void)public;
    if (has_declarations) {
        ob_error_set(xml->error, OB_UNSUPPORTED_FORMAT,
                     "Line %u, <!DOCTYPE>: declarations of entities and the like are not read.",
                     present_line(xml));
        stop(xml);
    }
}

static bool explain(const parser *xml)
{
    enum XML_Error code = XML_GetErrorCode(xml->expat);
    bool cut_off = code == XML_ERROR_NO_ELEMENTS || code == XML_ERROR_UNCLOSED_TOKEN ||
                   code == XML_ERROR_PARTIAL_CHAR || code == XML_ERROR_UNCLOSED_CDATA_SECTION;
    const char *inside = xml->open != NULL ? xml->open->name : "COLLADA";

    if (code == XML_ERROR_NO_MEMORY) {
        return ob_fail_memory(xml->error);
    }
    if (cut_off) {
        return ob_fail(xml->error, OB_BAD_FILE, "Line %u, <%.64s>: the file is cut off.",
                       present_line(xml), inside);
    }
    return ob_fail(xml->error, OB_BAD_FILE,
                   "Line %u, <%.64s>: the XML is broken at column %lu: %s.", present_line(xml),
                   inside, XML_GetCurrentColumnNumber(xml->expat) + 1, XML_ErrorString(code));
}

// XML allows neither blank lines before its declaration nor padding at its end, but files have
// both.
static bool run_expat(parser *xml, const char *text, size_t size)
{
    for (; size > 0 && is_blank(*text); size--) {
        xml->skipped_lines += *text++ == '\n';
    }
    while (size > 0 && is_blank(text[size - 1])) {
        size--;
    }
    if (size > INT_MAX / 2) {
        return ob_fail(xml->error, OB_LIMIT, "A COLLADA file has at most 1 GiB.");
    }

    // For expat's copy of the file, and ours of the longest text.
    if (!ob_import_charge(xml->import, size, 2, xml->error)) {
        return false;
    }
    XML_SetUserData(xml->expat, xml);
    XML_SetElementHandler(xml->expat, on_start, on_end);
    XML_SetCharacterDataHandler(xml->expat, on_text);
    XML_SetStartDoctypeDeclHandler(xml->expat, on_doctype);

    bool parsed = XML_Parse(xml->expat, text, (int)size, XML_TRUE) == XML_STATUS_OK;
    return !xml->failed && (parsed || explain(xml));
}

ob_xml *ob_xml_parse(ob_import *import, ob_arena *arena, ob_error *error)
{
    parser xml = {.import = import, .arena = arena, .error = error};
    const char *text = import->bytes;
    size_t size = import->size;

    if (!ob_xml_to_utf8(import, arena, &text, &size, error)) {
        return NULL;
    }
    xml.expat = XML_ParserCreate("UTF-8");

    bool ok = xml.expat != NULL ? run_expat(&xml, text, size) : ob_fail_memory(error);
    XML_ParserFree(xml.expat);
    ob_buffer_free(&xml.text);
    return ok ? xml.root : NULL;
}

bool ob_xml_is(const ob_xml *element, const char *name)
{
    return element != NULL && strcmp(element->name, name) == 0;
}

static ob_xml *first_named(ob_xml *element, const char *name)
{
    while (element != NULL && !ob_xml_is(element, name)) {
        element = element->sibling;
    }
    return element;
}

ob_xml *ob_xml_child(const ob_xml *element, const char *name)
{
    return element != NULL ? first_named(element->child, name) : NULL;
}

ob_xml *ob_xml_next(const ob_xml *element)
{
    return element != NULL ? first_named(element->sibling, element->name) : NULL;
}

ob_xml *ob_xml_descendant(const ob_xml *element, const char *name)
{
    for (uint32_t left = element != NULL ? element->descendants : 0; left > 0; left--) {
        if (ob_xml_is(element->following, name)) {
            return element->following;
        }
        element = element->following;
    }
    return NULL;
}

const char *ob_xml_text(const ob_xml *element)
{
    return element != NULL ? element->text : "";
}

const char *ob_xml_attribute(const ob_xml *element, const char *name)
{
    for (size_t i = 0; element != NULL && element->attributes[i] != NULL; i += 2) {
        if (strcmp(element->attributes[i], name) == 0) {
            return element->attributes[i + 1];
        }
    }
    return "";
}

bool ob_xml_has(const ob_xml *element, const char *attribute, const char *value)
{
    return strcmp(ob_xml_attribute(element, attribute), value) == 0;
}

ob_xml *ob_xml_child_with(const ob_xml *element, const char *name, const char *attribute,
                          const char *value)
{
    ob_xml *child = ob_xml_child(element, name);

    while (child != NULL && !ob_xml_has(child, attribute, value)) {
        child = ob_xml_next(child);
    }
    return child;
}
