// Who may call what. It is decided here alone, before a request's body is read.
#pragma once

#include "routes/table.h"

// `row` is NULL if no route matches.
bool access_check(const service *app, const http_request *request, const route *row,
                  ob_error *error);
