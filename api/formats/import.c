#include "formats/import.h"

#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>

void ob_import_warn(ob_import *import, const char *format, ...)
{
    char sentence[512];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(sentence, sizeof sentence, format, arguments);
    va_end(arguments);
    ob_utf8_repair(sentence);

    const char *kept = ob_arena_text(import->asset->arena, sentence);
    ob_buffer_append(&import->warnings, &kept, sizeof kept);
    import->warnings.failed = import->warnings.failed || kept == NULL;
}
