// wslay cuts the input into frames and unmasks them, and they are joined into messages here. Its
// own layer for that reserves whatever size a frame announces, and queues a pong for every ping
// whether or not the client reads.

#include "net/websocket.h"

#include "base/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    // After a hiccup in the network, this many seconds' worth of messages may arrive at once.
    BURST_SECONDS = 4,

    // The memory of a longer message is not kept for the next.
    KEPT_CAPACITY = 4096,
};

struct websocket_reader {
    const http_limits *limits;
    wslay_frame_context_ptr frames;
    const char *input;
    size_t input_size;

    double allowance; // messages that may still come at `fed_ms`
    uint64_t fed_ms;

    uint64_t frame_left; // 0 between frames
    int message_opcode;  // 0 between messages
    ob_buffer message;
    char control[WEBSOCKET_CONTROL_LIMIT + 1];
    size_t control_size;
};

size_t websocket_frame_header(char header[WEBSOCKET_HEADER_LIMIT], int opcode, size_t payload_size)
{
    header[0] = (char)(0x80 | opcode);
    if (payload_size < 126) {
        header[1] = (char)payload_size;
        return 2;
    }

    size_t length_size = payload_size <= UINT16_MAX ? 2 : 8;
    header[1] = length_size == 2 ? 126 : 127;
    for (size_t i = 0; i < length_size; i++) {
        header[2 + i] = (char)((uint64_t)payload_size >> 8 * (length_size - 1 - i));
    }
    return 2 + length_size;
}

static ssize_t take_input(uint8_t *destination, size_t size, int flags, void *context)
{
    websocket_reader *reader = context;

    (void)flags;
    if (reader->input_size == 0) {
        return -1;
    }
    size = size < reader->input_size ? size : reader->input_size;
    memcpy(destination, reader->input, size);
    reader->input += size;
    reader->input_size -= size;
    return (ssize_t)size;
}

static double burst_size(const http_limits *limits)
{
    return (double)BURST_SECONDS * limits->messages_per_second;
}

websocket_reader *websocket_reader_create(const http_limits *limits)
{
    static const struct wslay_frame_callbacks callbacks = {.recv_callback = take_input};
    websocket_reader *reader = malloc(sizeof *reader);

    if (reader == NULL) {
        return NULL;
    }
    *reader = (websocket_reader){.limits = limits, .allowance = burst_size(limits)};
    if (wslay_frame_context_init(&reader->frames, &callbacks, reader) != 0) {
        free(reader);
        return NULL;
    }
    return reader;
}

void websocket_reader_destroy(websocket_reader *reader)
{
    if (reader != NULL) {
        wslay_frame_context_free(reader->frames);
        ob_buffer_free(&reader->message);
        free(reader);
    }
}

void websocket_feed(websocket_reader *reader, const char *data, size_t size, uint64_t now_ms)
{
    double earned = (double)(now_ms - reader->fed_ms) * reader->limits->messages_per_second / 1000;

    reader->allowance = fmin(reader->allowance + earned, burst_size(reader->limits));
    reader->fed_ms = now_ms;
    reader->input = data;
    reader->input_size = size;
}

static websocket_event closing(int code, const char *reason)
{
    return (websocket_event){WEBSOCKET_CLOSE, reason, strlen(reason), code};
}

static const char *frame_fault(const websocket_reader *reader, const struct wslay_frame_iocb *frame)
{
    if (!frame->mask) {
        return "A client's frames must be masked.";
    }
    if (frame->rsv != 0) {
        return "A frame has a reserved bit set.";
    }

    switch (frame->opcode) {
    case WSLAY_CONTINUATION_FRAME:
        return reader->message_opcode == 0 ? "A frame continues no message." : NULL;
    case WSLAY_TEXT_FRAME:
    case WSLAY_BINARY_FRAME:
        return reader->message_opcode != 0 ? "A message starts within another." : NULL;
    case WSLAY_CONNECTION_CLOSE:
    case WSLAY_PING:
    case WSLAY_PONG:
        return NULL;
    default:
        return "A frame has an unknown opcode.";
    }
}

static websocket_event start_frame(websocket_reader *reader, const struct wslay_frame_iocb *frame)
{
    const http_limits *limits = reader->limits;
    const char *fault = frame_fault(reader, frame);

    if (fault != NULL) {
        return closing(WSLAY_CODE_PROTOCOL_ERROR, fault);
    }

    // Fragments that add to a message are bounded by its size. Everything else is counted.
    if (frame->opcode != WSLAY_CONTINUATION_FRAME || frame->payload_length == 0) {
        reader->allowance -= 1;
    }
    if (reader->allowance < 0) {
        snprintf(reader->control, sizeof reader->control, "The limit is %u messages a second.",
                 limits->messages_per_second);
        return closing(WSLAY_CODE_POLICY_VIOLATION, reader->control);
    }

    if (wslay_is_ctrl_frame(frame->opcode)) {
        reader->control_size = 0;
    } else if (frame->payload_length > limits->message_size - reader->message.size) {
        snprintf(reader->control, sizeof reader->control, "The limit is %zu bytes a message.",
                 limits->message_size);
        return closing(WSLAY_CODE_MESSAGE_TOO_BIG, reader->control);
    } else if (frame->opcode != WSLAY_CONTINUATION_FRAME) {
        reader->message_opcode = frame->opcode;
    }
    reader->frame_left = frame->payload_length;
    return (websocket_event){0};
}

static bool is_utf8(const char *text, size_t size)
{
    return ob_utf8_prefix(text, size) == size;
}

static websocket_event answer_close(const char *payload, size_t size)
{
    if (size == 0) {
        return closing(WSLAY_CODE_NORMAL_CLOSURE, "");
    }

    int code = size < 2 ? 0 : (unsigned char)payload[0] << 8 | (unsigned char)payload[1];
    bool is_standard = (code >= 1000 && code <= 1003) || (code >= 1007 && code <= 1014);

    if (!is_standard && (code < 3000 || code > 4999)) {
        return closing(WSLAY_CODE_PROTOCOL_ERROR, "The close code cannot be used.");
    }
    if (!is_utf8(payload + 2, size - 2)) {
        return closing(WSLAY_CODE_INVALID_FRAME_PAYLOAD_DATA, "The close reason is not UTF-8.");
    }
    return closing(code, "");
}

// wslay has checked that a control frame is short, and no fragment.
static websocket_event read_control(websocket_reader *reader, const struct wslay_frame_iocb *frame)
{
    memcpy(reader->control + reader->control_size, frame->data, frame->data_length);
    reader->control_size += frame->data_length;
    reader->control[reader->control_size] = '\0';

    if (reader->frame_left > 0 || frame->opcode == WSLAY_PONG) {
        return (websocket_event){0};
    }
    if (frame->opcode == WSLAY_PING) {
        return (websocket_event){WEBSOCKET_PING, reader->control, reader->control_size, 0};
    }
    return answer_close(reader->control, reader->control_size);
}

static websocket_event read_data(websocket_reader *reader, const struct wslay_frame_iocb *frame)
{
    ob_buffer *message = &reader->message;

    ob_buffer_append(message, frame->data, frame->data_length);
    if (message->failed) {
        return closing(WSLAY_CODE_INTERNAL_SERVER_ERROR, "Memory ran out.");
    }
    if (reader->frame_left > 0 || !frame->fin) {
        return (websocket_event){0};
    }
    if (reader->message_opcode == WSLAY_TEXT_FRAME && !is_utf8(message->data, message->size)) {
        return closing(WSLAY_CODE_INVALID_FRAME_PAYLOAD_DATA, "A text message is not UTF-8.");
    }
    reader->message_opcode = 0;
    return (websocket_event){WEBSOCKET_MESSAGE, message->data, message->size, 0};
}

static websocket_event read_part(websocket_reader *reader, const struct wslay_frame_iocb *frame)
{
    if (reader->frame_left == 0) {
        websocket_event refusal = start_frame(reader, frame);

        if (refusal.kind != WEBSOCKET_NOTHING) {
            return refusal;
        }
    }
    reader->frame_left -= frame->data_length;
    return wslay_is_ctrl_frame(frame->opcode) ? read_control(reader, frame)
                                              : read_data(reader, frame);
}

static void forget_message(ob_buffer *message)
{
    if (message->capacity > KEPT_CAPACITY) {
        ob_buffer_free(message);
    } else {
        ob_buffer_truncate(message, 0);
    }
}

websocket_event websocket_next(websocket_reader *reader)
{
    websocket_event event = {0};

    if (reader->message_opcode == 0) {
        forget_message(&reader->message);
    }
    while (event.kind == WEBSOCKET_NOTHING) {
        struct wslay_frame_iocb frame;
        ssize_t result = wslay_frame_recv(reader->frames, &frame);

        if (result >= 0) {
            event = read_part(reader, &frame);
        } else if (result != WSLAY_ERR_WANT_READ) {
            event = closing(WSLAY_CODE_PROTOCOL_ERROR, "A frame is malformed.");
        } else if (reader->input_size == 0) {
            break;
        }
    }
    return event;
}
