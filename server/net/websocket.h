// The WebSocket protocol (RFC 6455) as bytes. It knows nothing of sockets.
#pragma once

#include "net/http.h"

#include <wslay/wslay.h>

enum {
    WEBSOCKET_ANSWER_SIZE = 128,
    WEBSOCKET_HEADER_LIMIT = 10,
    WEBSOCKET_CONTROL_LIMIT = 125,
};

// For a request that asks for a WebSocket.
bool websocket_check_handshake(const http_request *request, ob_error *error);

// The header lines that accept a checked handshake.
bool websocket_answer(const http_request *request, char answer[WEBSOCKET_ANSWER_SIZE]);

// Writes the header of a whole, unmasked frame, and returns its size.
size_t websocket_frame_header(char header[WEBSOCKET_HEADER_LIMIT], int opcode, size_t payload_size);

typedef enum websocket_event_kind {
    WEBSOCKET_NOTHING, // the input is used up
    WEBSOCKET_MESSAGE,
    WEBSOCKET_PING,
    WEBSOCKET_CLOSE, // the client closed, or did wrong: send `code`, with `data` as the reason
} websocket_event_kind;

typedef struct websocket_event {
    websocket_event_kind kind;
    const char *data; // followed by a NUL, and valid until the next event
    size_t size;
    int code;
} websocket_event;

typedef struct websocket_reader websocket_reader;

// `limits` outlives the reader. NULL if memory ran out.
websocket_reader *websocket_reader_create(const http_limits *limits);
void websocket_reader_destroy(websocket_reader *reader); // accepts NULL

// Lends the reader bytes that came at `now_ms`. Take events until NOTHING or CLOSE.
void websocket_feed(websocket_reader *reader, const char *data, size_t size, uint64_t now_ms);
websocket_event websocket_next(websocket_reader *reader);
