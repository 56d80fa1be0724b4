// A small server with small limits, and plain sockets to talk to it. Both run on the test's thread:
// whenever a client waits, it turns the server's loop.
#pragma once

#include "net/channel.h"
#include "support/unit.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <netinet/tcp.h>

enum {
    BODY_LIMIT = 100,
    LARGE_SIZE = 16 << 20, // more than the kernel's buffers take
    NEVER_MS = 600000,
};

#define SMALL_LIMITS ((http_limits){1024, NEVER_MS, NEVER_MS, 8, 1000, 10})
#define GET(path) "GET " path " HTTP/1.1\r\nHost: h\r\n\r\n"
#define POST(path) "POST " path " HTTP/1.1\r\nHost: h\r\n"

static struct {
    uv_loop_t loop;
    http_server *server;
    int port;
    bool stopping;
    bool stopped;

    int requests;
    http_request *postponed;

    channel *stream;
    ob_buffer messages; // each followed by '|'
    int readies;
    int closes;
} rig;

// The deadline only ends a hang.
#define TURN_UNTIL(condition)                                             \
    for (uint64_t deadline = uv_hrtime() + 60000000000u; !(condition);) { \
        require(uv_hrtime() < deadline, "gave up on %s", #condition);     \
        uv_run(&rig.loop, UV_RUN_NOWAIT);                                 \
    }

static inline void turn(void)
{
    for (int i = 0; i < 4; i++) {
        uv_run(&rig.loop, UV_RUN_NOWAIT);
    }
}

static inline blob *text_blob(const char *text)
{
    ob_buffer buffer = {0};

    ob_buffer_text(&buffer, text);
    return blob_take(&buffer);
}

// No stretch of it repeats at a power of two, so a lost or doubled piece shows.
static inline blob *pattern_blob(size_t size)
{
    ob_buffer buffer = {0};
    char *bytes = ob_buffer_extend(&buffer, size);

    require(bytes != NULL, "no memory");
    for (size_t i = 0; i < size; i++) {
        bytes[i] = (char)('a' + i % 23);
    }
    return blob_take(&buffer);
}

static inline void rig_on_message(void *context, const char *text, size_t size)
{
    (void)context;
    ob_buffer_append(&rig.messages, text, size);
    ob_buffer_text(&rig.messages, "|");
    if (strcmp(text, "leave") == 0) {
        channel_close(rig.stream, 1000, NULL);
    }
}

static inline void rig_on_ready(void *context)
{
    (void)context;
    assert_true(channel_ready(rig.stream));
    rig.readies++;
}

static inline void rig_on_close(void *context)
{
    (void)context;
    rig.closes++;
}

static inline void open_channel(http_request *request)
{
    static const channel_handler handler = {rig_on_message, rig_on_ready, rig_on_close, NULL};
    channel_kind kind;
    ob_error error;

    if (channel_negotiate(request, &kind, &error)) {
        rig.stream = channel_open(request, &handler);
    } else {
        http_respond_problem(request, &error, NULL);
    }
}

// Answers "METHOD PATH QUERY HOST X-NOTE BODY", with bars between them.
static inline void echo(http_request *request)
{
    const char *host = http_header(request, "host");
    const char *note = http_header(request, "X-NOTE");
    ob_buffer text = {0};

    assert_int_equal(request->body[request->body_size], '\0');
    ob_buffer_format(&text, "%s|%s|%s|%s|%s|%s", request->method, request->path, request->query,
                     host != NULL ? host : "-", note != NULL ? note : "-", request->body);
    http_respond(request, &(http_response){200, "text/plain", "X-Echo: 1\r\n", blob_take(&text)});
}

static inline bool rig_on_head(void *context, http_request *request, ob_error *error)
{
    (void)context;
    if (strcmp(request->path, "/secret") == 0) {
        return ob_fail(error, OB_UNAUTHORIZED, "Keep out.");
    }
    request->body_limit = strcmp(request->path, "/vast") == 0 ? SIZE_MAX : BODY_LIMIT;
    return true;
}

static inline void rig_on_request(void *context, http_request *request)
{
    (void)context;
    rig.requests++;
    if (strcmp(request->path, "/later") == 0) {
        rig.postponed = request;
    } else if (strcmp(request->path, "/stream") == 0) {
        open_channel(request);
    } else if (strcmp(request->path, "/large") == 0) {
        http_respond(request, &(http_response){200, "text/plain", NULL, pattern_blob(LARGE_SIZE)});
    } else if (strcmp(request->path, "/nothing") == 0) {
        http_respond(request, &(http_response){.status = 204});
    } else {
        echo(request);
    }
}

static const http_handler rig_handler = {rig_on_head, rig_on_request, NULL};

static inline void rig_start(http_limits limits)
{
    ob_error error;

    memset(&rig, 0, sizeof rig);
    assert_int_equal(uv_loop_init(&rig.loop), 0);
    rig.server = http_server_start(&rig.loop, "127.0.0.1:0", &limits, &rig_handler, &error);
    require_ok(rig.server != NULL, error);
    rig.port = http_server_port(rig.server);
}

static inline void rig_on_stopped(void *context)
{
    *(bool *)context = true;
}

static inline void rig_begin_stop(unsigned grace_ms)
{
    rig.stopping = true;
    http_server_stop(rig.server, grace_ms, rig_on_stopped, &rig.stopped);
}

// Also checks that no handle is left.
static inline void rig_stop(void)
{
    if (!rig.stopping) {
        rig_begin_stop(0);
    }
    TURN_UNTIL(rig.stopped);
    assert_int_equal(uv_loop_close(&rig.loop), 0);
    ob_buffer_free(&rig.messages);
}

typedef struct client {
    int socket;
    ob_buffer input; // received, and not yet taken
    bool ended;
} client;

static inline client client_connect(void)
{
    client peer = {.socket = socket(AF_INET, SOCK_STREAM, 0)};
    struct sockaddr_in address;
    int on = 1;

    uv_ip4_addr("127.0.0.1", rig.port, &address);
    assert_int_equal(connect(peer.socket, (struct sockaddr *)&address, sizeof address), 0);
    setsockopt(peer.socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    ob_buffer_text(&peer.input, "");
    return peer;
}

static inline void client_close(client *peer)
{
    close(peer->socket);
    ob_buffer_free(&peer->input);
}

static inline void client_reset(client *peer)
{
    struct linger at_once = {1, 0};

    setsockopt(peer->socket, SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once);
    client_close(peer);
}

// Returns whether all has gone.
static inline bool client_push(client *peer, const char **data, size_t *size)
{
    ssize_t sent = send(peer->socket, *data, *size, MSG_DONTWAIT);

    require(sent >= 0 || errno == EAGAIN, "cannot send: %s", strerror(errno));
    if (sent > 0) {
        *data += sent;
        *size -= (size_t)sent;
    }
    return *size == 0;
}

static inline void client_send_bytes(client *peer, const char *data, size_t size)
{
    TURN_UNTIL(client_push(peer, &data, &size));
    turn();
}

static inline void client_send(client *peer, const char *text)
{
    client_send_bytes(peer, text, strlen(text));
}

static inline client client_ask(const char *request)
{
    client peer = client_connect();

    client_send(&peer, request);
    return peer;
}

// Returns whether the server has ended its side. A reset fails the test.
static inline bool client_pull(client *peer)
{
    static char bytes[1 << 18];
    ssize_t size = recv(peer->socket, bytes, sizeof bytes, MSG_DONTWAIT);

    require(size >= 0 || errno == EAGAIN, "cannot receive: %s", strerror(errno));
    ob_buffer_append(&peer->input, bytes, size > 0 ? (size_t)size : 0);
    peer->ended = size == 0;
    return peer->ended;
}

static inline void client_await(client *peer, size_t size)
{
    TURN_UNTIL(peer->input.size >= size || client_pull(peer));
    require(peer->input.size >= size, "the connection ended after \"%.200s\"", peer->input.data);
}

static inline void client_drop(client *peer, size_t size)
{
    memmove(peer->input.data, peer->input.data + size, peer->input.size - size);
    ob_buffer_truncate(&peer->input, peer->input.size - size);
}

static inline void expect_bytes(client *peer, const char *bytes, size_t size)
{
    client_await(peer, size);
    require(memcmp(peer->input.data, bytes, size) == 0, "expected \"%.200s\", not \"%.200s\"",
            bytes, peer->input.data);
    client_drop(peer, size);
}

static inline void expect_text(client *peer, const char *text)
{
    expect_bytes(peer, text, strlen(text));
}

// Nothing more comes, and the server ends the connection. Closes the client.
static inline void expect_end(client *peer)
{
    TURN_UNTIL(client_pull(peer));
    assert_string_equal(peer->input.data, "");
    client_close(peer);
}

// The head stays valid until the next call.
static inline const char *expect_head(client *peer, int status)
{
    static char head[1024];
    char start[32];

    TURN_UNTIL(strstr(peer->input.data, "\r\n\r\n") != NULL || client_pull(peer));

    const char *end = strstr(peer->input.data, "\r\n\r\n");
    snprintf(start, sizeof start, "HTTP/1.1 %d ", status);
    require(end != NULL && strncmp(peer->input.data, start, strlen(start)) == 0,
            "expected %d, not \"%.600s\"", status, peer->input.data);

    size_t size = (size_t)(end + 4 - peer->input.data);
    snprintf(head, sizeof head, "%.*s", (int)size, peer->input.data);
    client_drop(peer, size);
    return head;
}

static inline size_t length_in(const char *head)
{
    const char *header = strstr(head, "\r\nContent-Length: ");

    require(header != NULL, "no length in \"%s\"", head);
    return strtoul(header + 18, NULL, 10);
}

static inline const char *expect_echo(client *peer, const char *body)
{
    const char *head = expect_head(peer, 200);

    expect_text(peer, body);
    assert_int_equal(length_in(head), strlen(body));
    return head;
}

static inline const char *expect_problem(client *peer, int status, const char *words)
{
    const char *head = expect_head(peer, status);

    assert_contains(head, "\r\nContent-Type: application/problem+json\r\n");
    client_await(peer, length_in(head));
    assert_contains(peer->input.data, words);
    client_drop(peer, length_in(head));
    return head;
}
