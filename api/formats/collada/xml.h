// XML as a tree, by way of expat. Namespace prefixes are dropped, and white space is trimmed.
#pragma once

#include "import/import.h"

typedef struct ob_xml ob_xml;

struct ob_xml {
    const char *name;
    const char **attributes; // names and values by turns, then NULL
    const char *text;        // empty if it has children
    size_t text_size;

    ob_xml *parent, *child, *sibling;
    ob_xml *following; // in the order of the file
    uint32_t index;    // in that order
    uint32_t descendants;
    uint32_t line;

    // The caller's: the next element with this one's id, and whatever it made of this one.
    ob_xml *namesake;
    void *memo;
};

// The root, in `arena`. Text that is not UTF-8 is converted. A file that declares entities is
// refused.
ob_xml *ob_xml_parse(ob_import *import, ob_arena *arena, ob_error *error);

// All of these accept NULL, so that a path can be followed without a check at each step.
bool ob_xml_is(const ob_xml *element, const char *name);
ob_xml *ob_xml_child(const ob_xml *element, const char *name);
ob_xml *ob_xml_descendant(const ob_xml *element, const char *name);
ob_xml *ob_xml_next(const ob_xml *element); // the next sibling of the same name

// Empty if there is none.
const char *ob_xml_text(const ob_xml *element);
const char *ob_xml_attribute(const ob_xml *element, const char *name);

bool ob_xml_has(const ob_xml *element, const char *attribute, const char *value);

// The first child of this name whose attribute has this value.
ob_xml *ob_xml_child_with(const ob_xml *element, const char *name, const char *attribute,
                          const char *value);

#define OB_XML_EACH(item, element, name) \
    for (ob_xml * (item) = ob_xml_child(element, name); (item) != NULL; (item) = ob_xml_next(item))
