#include "routes/access.h"

#include <openssl/crypto.h>
#include <stdio.h>
#include <string.h>

// A page of another site can point its own name at 127.0.0.1, but then sends that name as the Host.
static bool is_own_host(const char *host)
{
    const char *bracket = strrchr(host, ']');
    size_t length = bracket != NULL ? (size_t)(bracket + 1 - host) : strcspn(host, ":");
    char address[64];

    if (length == strlen("localhost") && strncasecmp(host, "localhost", length) == 0) {
        return true;
    }
    return snprintf(address, sizeof address, "%.*s:0", (int)length, host) < (int)sizeof address &&
           http_address_is_loopback(address);
}

static bool is_own_origin(const char *origin, const char *host)
{
    const char *after_scheme = strstr(origin, "://");

    return after_scheme != NULL && host != NULL && strcasecmp(after_scheme + 3, host) == 0;
}

static bool check_site(const http_request *request, ob_error *error)
{
    const char *host = http_header(request, "Host");
    const char *origin = http_header(request, "Origin");

    if (host != NULL && !is_own_host(host)) {
        return ob_fail(error, OB_FORBIDDEN,
                       "The Host \"%.200s\" is not this machine. Use localhost or 127.0.0.1.",
                       host);
    }
    if (origin != NULL && !is_own_origin(origin, host)) {
        return ob_fail(error, OB_FORBIDDEN,
                       "Pages from the Origin \"%.200s\" may not use this server.", origin);
    }
    return true;
}

// Digests have one length, so the time that this takes says nothing of the token.
static bool is_token(const char *given, const char *token)
{
    char digests[2][OB_DIGEST_SIZE];

    return ob_digest(given, strlen(given), digests[0]) &&
           ob_digest(token, strlen(token), digests[1]) &&
           CRYPTO_memcmp(digests[0], digests[1], OB_DIGEST_SIZE) == 0;
}

static bool has_token_in_header(const http_request *request, const char *token)
{
    const char *header = http_header(request, "Authorization");
    size_t scheme = strlen("Bearer ");

    return header != NULL && strncasecmp(header, "Bearer ", scheme) == 0 &&
           is_token(header + scheme + strspn(header + scheme, " "), token);
}

// A browser can put no header on a WebSocket or an EventSource.
static bool has_token_in_query(const http_request *request, const char *token)
{
    ob_arena *arena = ob_arena_create();
    const url_parameter *given = NULL;
    url_query query;
    ob_error ignored;

    if (arena != NULL && url_parse_query(arena, request->query, &query, &ignored)) {
        given = url_find(&query, "token");
    }

    bool matches = given != NULL && is_token(given->value, token);
    ob_arena_release(arena);
    return matches;
}

bool access_check(const service *app, const http_request *request, const route *row,
                  ob_error *error)
{
    const char *token = app->settings.admin_token;

    if (app->on_loopback && !check_site(request, error)) {
        return false;
    }
    if (token == NULL || (row != NULL && row->public) || has_token_in_header(request, token) ||
        (row != NULL && row->steps == open_stream && has_token_in_query(request, token))) {
        return true;
    }
    return ob_fail(
        error, OB_UNAUTHORIZED,
        "The token is missing or wrong. Send it as \"Authorization: Bearer TOKEN\", or on "
        "a stream as ?token=TOKEN.");
}
