#include "json/problem.h"

void ob_write_problem(ob_writer *writer, const ob_error *error)
{
    ob_write_text(writer, "title", ob_code_title(error->code));
    ob_write_integer(writer, "status", (uint64_t)ob_code_status(error->code));
    ob_write_text(writer, "code", ob_code_name(error->code));
    ob_write_text(writer, "detail", error->detail);
    if (error->pointer[0] != '\0') {
        ob_write_text(writer, "pointer", error->pointer);
    }
}
