#include "import/code_page.h"

#include <errno.h>
#include <stdint.h>

// A system may lack the table, and then only ASCII gets through.
static bool open_page(ob_code_page *page)
{
    if (!page->tried) {
        page->converter = iconv_open("UTF-8", page->name);
        page->opened = (intptr_t)page->converter != -1;
        page->tried = true;
    }
    return page->opened;
}

// Converts a stretch, and gives iconv's reason for stopping, or 0.
static int convert(ob_code_page *page, const char **text, size_t *size, ob_buffer *out)
{
    char stretch[256];
    char *end = stretch;
    size_t room = sizeof stretch;
    int reason = iconv(page->converter, (char **)text, size, &end, &room) == SIZE_MAX ? errno : 0;

    ob_buffer_append(out, stretch, sizeof stretch - room);
    return reason;
}

bool ob_code_page_decode(ob_code_page *page, const char *text, size_t size, ob_buffer *out)
{
    bool whole = true;

    while (size > 0) {
        int reason = open_page(page) ? convert(page, &text, &size, out) : EILSEQ;

        if (reason == EINVAL) {
            return false;
        }
        if (reason != 0 && reason != E2BIG) {
            bool is_ascii = (unsigned char)*text < 0x80;

            ob_buffer_append(out, is_ascii ? text : "?", 1);
            whole = whole && is_ascii;
            text++;
            size--;
        }
    }
    return whole;
}

void ob_code_page_close(ob_code_page *page)
{
    if (page->opened) {
        iconv_close(page->converter);
    }
    *page = (ob_code_page){.name = page->name};
}
