// Responses as bytes.
#pragma once

#include "net/connection.h"

// Sends the status line and the headers of a response that has no length: an upgrade, or a body
// that lasts as long as the connection. `headers` is as in http_response.
void response_send_head(connection *link, int status, const char *headers);

// `persistence` is the value of the Connection header, or NULL for none.
void response_send(connection *link, const http_response *response, const char *persistence,
                   bool head_only);

// The caller owns the body, which is NULL if memory ran out.
http_response response_for_problem(const ob_error *error, const char *headers);
