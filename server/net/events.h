// Server-sent events as bytes. The response has no length, and ends with its connection.
#pragma once

// X-Accel-Buffering keeps nginx from holding messages back.
#define EVENTS_HEADERS                    \
    "Content-Type: text/event-stream\r\n" \
    "Cache-Control: no-store\r\n"         \
    "X-Accel-Buffering: no\r\n"           \
    "Connection: close\r\n"

#define EVENTS_BEFORE_MESSAGE "data: "
#define EVENTS_AFTER_MESSAGE "\n\n"
#define EVENTS_COMMENT ":\n\n"
