// WebSockets and server-sent events. The key, its answer and the "Hello" frames are the examples of
// RFC 6455.

#include "loopback.h"

#include <linux/filter.h>

#define UPGRADE(path) "GET " path " HTTP/1.1\r\nHost: h\r\nUpgrade: WebSocket\r\n"
#define CONNECTION "Connection: keep-alive, Upgrade\r\n"
#define KEY "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n"
#define VERSION "Sec-WebSocket-Version: 13\r\n"
#define HANDSHAKE(path) UPGRADE(path) CONNECTION KEY VERSION "\r\n"

#define HELLO "\x81\x85\x37\xfa\x21\x3d\x7f\x9f\x4d\x51\x58"
#define NO_MASK "\0\0\0\0"
#define BYTES(literal) literal, sizeof(literal) - 1

static client open_websocket(void)
{
    client peer = client_ask(HANDSHAKE("/stream"));

    assert_contains(expect_head(&peer, 101), "Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=\r\n");
    return peer;
}

static client open_events(void)
{
    client peer = client_ask(GET("/stream"));

    assert_contains(expect_head(&peer, 200), "\r\nContent-Type: text/event-stream\r\n");
    return peer;
}

// Takes over the reference.
static void send_blob(blob *bytes)
{
    blob_slice slice = blob_whole(bytes);

    channel_send(rig.stream, &slice, 1);
    blob_release(bytes);
}

static void expect_pattern(client *peer, size_t size)
{
    blob *expected = pattern_blob(size);

    expect_bytes(peer, blob_data(expected), size);
    blob_release(expected);
}

static void expect_close(client *peer, int code, const char *words)
{
    client_await(peer, 4);

    size_t size = 2 + (size_t)peer->input.data[1];
    client_await(peer, size);

    const unsigned char *frame = (const unsigned char *)peer->input.data;
    assert_int_equal(frame[0], 0x88);
    assert_int_equal(frame[2] << 8 | frame[3], code);
    assert_contains(peer->input.data + 4, words);
    client_drop(peer, size);
    expect_end(peer);
}

TEST(reads_frames_split_at_every_byte)
{
    static const char input[] = HANDSHAKE("/stream") HELLO // then a character cut by a ping
        "\x01\x82" NO_MASK "\xe7\xaa"
        "\x89\x82" NO_MASK "hi"
        "\x00\x80" NO_MASK "\x80\x81" NO_MASK "\x93"
        "\x8a\x80" NO_MASK "\x82\x81" NO_MASK "\xff"
        "\x81\x80" NO_MASK "\x88\x82" NO_MASK "\x0f\xa0" HELLO;

    rig_start(SMALL_LIMITS);
    for (size_t split = 0; split < sizeof input; split++) {
        client peer = client_connect();

        client_send_bytes(&peer, input, split);
        client_send_bytes(&peer, input + split, sizeof input - 1 - split);
        expect_head(&peer, 101);
        expect_text(&peer, "\x8a\x02hi");
        expect_close(&peer, 4000, "");

        assert_string_equal(rig.messages.data, "Hello|窓|\xff||");
        ob_buffer_truncate(&rig.messages, 0);
        TURN_UNTIL(http_server_connections(rig.server) == 0);
        assert_int_equal(rig.closes, split + 1);
    }
    rig_stop();
}

TEST(frames_each_size_of_message)
{
    static const struct {
        size_t size;
        const char *header;
        size_t header_size;
    } cases[] = {
        {0, BYTES("\x81\x00")},
        {125, BYTES("\x81\x7d")},
        {126, BYTES("\x81\x7e\x00\x7e")},
        {65535, BYTES("\x81\x7e\xff\xff")},
        {65536, BYTES("\x81\x7f\0\0\0\0\0\x01\0\0")},
        {LARGE_SIZE, BYTES("\x81\x7f\0\0\0\0\x01\0\0\0")},
    };

    rig_start(SMALL_LIMITS);
    client peer = open_websocket();

    for (size_t i = 0; i < OB_COUNT_OF(cases); i++) {
        size_t third = cases[i].size / 3;
        blob *bytes = pattern_blob(cases[i].size);
        blob_slice slices[] = {{bytes, 0, third},
                               {bytes, third, third},
                               {bytes, 2 * third, cases[i].size - 2 * third}};

        TURN_UNTIL(channel_ready(rig.stream));
        channel_send(rig.stream, slices, 3);
        blob_release(bytes);
        expect_bytes(&peer, cases[i].header, cases[i].header_size);
        expect_pattern(&peer, cases[i].size);
    }
    client_close(&peer);
    TURN_UNTIL(rig.closes == 1);
    rig_stop();
}

TEST(refuses_broken_handshakes)
{
    rig_start(SMALL_LIMITS);
    client peer = client_ask(UPGRADE("/stream") KEY VERSION "\r\n");
    expect_problem(&peer, 400, "Connection: Upgrade");

    client_send(&peer, UPGRADE("/stream") CONNECTION KEY "Sec-WebSocket-Version: 8\r\n\r\n");
    assert_contains(expect_problem(&peer, 426, "must be 13"), VERSION);

    client_send(&peer, UPGRADE("/stream") CONNECTION VERSION "\r\n");
    expect_problem(&peer, 400, "Sec-WebSocket-Key");

    client_send(&peer, UPGRADE("/stream") CONNECTION VERSION "Sec-WebSocket-Key: abc\r\n\r\n");
    expect_problem(&peer, 400, "Sec-WebSocket-Key");

    client_send(&peer, "HEAD /stream HTTP/1.1\r\nHost: h\r\nConnection: close\r\n\r\n");
    expect_head(&peer, 400);
    expect_end(&peer);
    assert_null(rig.stream);
    rig_stop();
}

TEST(closes_with_the_code_that_fits)
{
    static const struct {
        const char *input;
        size_t size;
        int code;
        const char *words;
    } cases[] = {
        {BYTES("\x88\x80" NO_MASK), 1000, ""},
        {BYTES("\x81\x01x"), 1002, "masked"},
        {BYTES("\xc1\x80" NO_MASK), 1002, "reserved"},
        {BYTES("\x83\x80" NO_MASK), 1002, "opcode"},
        {BYTES("\x80\x80" NO_MASK), 1002, "continues no"},
        {BYTES("\x01\x80" NO_MASK "\x81\x80" NO_MASK), 1002, "within another"},
        {BYTES("\x09\x80" NO_MASK), 1002, "malformed"},
        {BYTES("\x89\xfe\x00\x7e" NO_MASK "x"), 1002, "malformed"},
        {BYTES("\x88\x81" NO_MASK "x"), 1002, "close code"},
        {BYTES("\x88\x82" NO_MASK "\x03\xed"), 1002, "close code"},
        {BYTES("\x88\x83" NO_MASK "\x03\xe8\xff"), 1007, "UTF-8"},
        {BYTES("\x81\x82" NO_MASK "\xe7\xaa"), 1007, "UTF-8"},
        {BYTES("\x81\xfe\x03\xe9" NO_MASK "x"), 1009, "1000 bytes"},
        {BYTES("\x82\xff\x7f\xff\xff\xff\xff\xff\xff\xff" NO_MASK "x"), 1009, "1000 bytes"},
        {BYTES("\x01\x81" NO_MASK "x\x80\xfe\x03\xe8" NO_MASK "x"), 1009, "1000 bytes"},
    };

    rig_start(SMALL_LIMITS);
    for (size_t i = 0; i < OB_COUNT_OF(cases); i++) {
        client peer = open_websocket();

        client_send_bytes(&peer, cases[i].input, cases[i].size);
        expect_close(&peer, cases[i].code, cases[i].words);
        assert_int_equal(rig.closes, i + 1);
    }
    assert_int_equal(rig.messages.size, 0);
    rig_stop();
}

static void send_repeated(client *peer, const char *frame, size_t size, int count)
{
    ob_buffer frames = {0};

    for (int i = 0; i < count; i++) {
        ob_buffer_append(&frames, frame, size);
    }
    client_send_bytes(peer, frames.data, frames.size);
    ob_buffer_free(&frames);
}

TEST(allows_a_burst_but_not_a_flood)
{
    rig_start(SMALL_LIMITS);
    client peer = open_websocket();

    send_repeated(&peer, BYTES(HELLO), 40);
    TURN_UNTIL(rig.messages.size == 40 * strlen("Hello|"));

    // The allowance comes back, and fragments that carry something are free.
    uv_sleep(250);
    client_send_bytes(&peer, BYTES("\x01\x81" NO_MASK "x"));
    send_repeated(&peer, BYTES("\x00\x81" NO_MASK "x"), 998);
    client_send_bytes(&peer, BYTES("\x80\x81" NO_MASK "x"));
    TURN_UNTIL(rig.messages.size == 40 * strlen("Hello|") + 1001);

    send_repeated(&peer, BYTES(HELLO), 100);
    expect_close(&peer, 1008, "10 messages a second");

    peer = open_websocket();
    client_send_bytes(&peer, BYTES("\x01\x80" NO_MASK));
    send_repeated(&peer, BYTES("\x00\x80" NO_MASK), 100);
    expect_close(&peer, 1008, "");

    peer = open_websocket();
    send_repeated(&peer, BYTES("\x89\x80" NO_MASK), 100);
    for (int i = 0; i < 40; i++) {
        expect_bytes(&peer, BYTES("\x8a\x00"));
    }
    expect_close(&peer, 1008, "");
    rig_stop();
}

TEST(a_stalled_client_gets_one_pong_after_the_message)
{
    rig_start(SMALL_LIMITS);
    client peer = open_websocket();

    send_blob(pattern_blob(LARGE_SIZE));
    client_send_bytes(&peer, BYTES("\x89\x81" NO_MASK "1\x89\x81" NO_MASK "2" HELLO));
    TURN_UNTIL(rig.messages.size > 0);
    assert_false(channel_ready(rig.stream));
    assert_int_equal(rig.readies, 0);

    client_await(&peer, 10);
    client_drop(&peer, 10);
    expect_pattern(&peer, LARGE_SIZE);
    expect_text(&peer, "\x8a\x01\x32");
    TURN_UNTIL(rig.readies == 1);
    client_close(&peer);
    rig_stop();
}

TEST(a_stalled_client_is_noticed_early_and_kept)
{
    http_limits limits = SMALL_LIMITS;
    int receive_size = 65536;
    size_t sent = 0;

    limits.stall_ms = 200;
    rig_start(limits);
    client peer = open_events();

    setsockopt(peer.socket, SOL_SOCKET, SO_RCVBUF, &receive_size, sizeof receive_size);
    for (; channel_ready(rig.stream); sent += 1000) {
        send_blob(pattern_blob(1000));
    }
    assert_below(sent, 500000);

    // Each idle connection lasts as long as a stalled response would.
    for (int i = 0; i < 3; i++) {
        client idle = client_connect();

        expect_end(&idle);
    }
    assert_int_equal(rig.closes, 0);
    TURN_UNTIL(client_pull(&peer) || channel_ready(rig.stream));
    assert_false(peer.ended);
    assert_true(rig.readies > 0);
    client_close(&peer);
    rig_stop();
}

TEST(a_client_that_vanishes_is_closed)
{
    struct sock_filter drop = BPF_STMT(BPF_RET | BPF_K, 0);
    struct sock_fprog deaf = {1, &drop};
    http_limits limits = SMALL_LIMITS;

    limits.stall_ms = 400;
    rig_start(limits);
    client peer = open_websocket();

    // The client's socket now drops every packet, as if it had left the network.
    assert_int_equal(setsockopt(peer.socket, SOL_SOCKET, SO_ATTACH_FILTER, &deaf, sizeof deaf), 0);
    send_blob(pattern_blob(LARGE_SIZE));
    TURN_UNTIL(rig.closes == 1);
    client_reset(&peer);
    rig_stop();
}

TEST(quiet_channels_show_signs_of_life)
{
    http_limits limits = SMALL_LIMITS;

    limits.stall_ms = 400;
    rig_start(limits);
    client websocket = open_websocket();
    client events = open_events();

    expect_bytes(&websocket, BYTES("\x89\x00\x89\x00"));
    expect_text(&events, ":\n\n:\n\n");
    client_close(&websocket);
    client_close(&events);
    rig_stop();
}

TEST(events_outlast_a_half_close_but_not_a_close)
{
    rig_start(SMALL_LIMITS);
    client peer = open_events();

    shutdown(peer.socket, SHUT_WR);
    expect_text(&peer, ":\n\n:\n\n");
    send_blob(text_blob("{}"));
    expect_text(&peer, "data: {}\n\n");
    assert_int_equal(rig.closes, 0);
    channel_close(rig.stream, 1000, NULL);
    expect_end(&peer);

    peer = open_events();
    client_close(&peer);
    TURN_UNTIL(rig.closes == 1);
    rig_stop();
}

TEST(a_farewell_follows_the_message_under_way)
{
    blob *farewell = text_blob("gone");

    rig_start(SMALL_LIMITS);
    client peer = open_events();

    send_blob(pattern_blob(LARGE_SIZE));
    channel_close(rig.stream, 1000, farewell);
    expect_text(&peer, "data: ");
    expect_pattern(&peer, LARGE_SIZE);
    expect_text(&peer, "\n\ndata: gone\n\n");
    expect_end(&peer);

    peer = open_websocket();
    channel_close(rig.stream, 1000, farewell);
    blob_release(farewell);
    expect_text(&peer, "\x81\x04gone");
    expect_close(&peer, 1000, "");

    rig_stop();
    assert_int_equal(rig.readies + rig.closes, 0);
}

TEST(an_owner_may_close_from_within_a_message)
{
    rig_start(SMALL_LIMITS);
    client peer = open_websocket();

    client_send_bytes(&peer, BYTES("\x81\x85" NO_MASK "leave" HELLO));
    expect_close(&peer, 1000, "");
    assert_string_equal(rig.messages.data, "leave|");
    rig_stop();
    assert_int_equal(rig.closes, 0);
}

TEST(a_failed_send_is_reported_later)
{
    rig_start(SMALL_LIMITS);
    client peer = open_websocket();

    client_reset(&peer);
    while (channel_ready(rig.stream)) {
        send_blob(text_blob("anyone?"));
    }
    assert_int_equal(rig.closes, 0);
    TURN_UNTIL(rig.closes == 1);
    rig_stop();
}

TEST(opens_later_unless_the_client_has_gone)
{
    rig_start(SMALL_LIMITS);
    client peer = client_ask(HANDSHAKE("/later") HELLO);

    TURN_UNTIL(rig.requests == 1);
    open_channel(rig.postponed);
    assert_int_equal(rig.messages.size, 0);
    TURN_UNTIL(rig.messages.size > 0);
    client_close(&peer);

    peer = client_ask(HANDSHAKE("/later"));
    TURN_UNTIL(rig.requests == 2);
    client_reset(&peer);
    TURN_UNTIL(http_server_connections(rig.server) == 0);
    open_channel(rig.postponed);
    assert_null(rig.stream);
    rig_stop();
    assert_int_equal(rig.closes, 1);
}

TEST(a_stop_closes_channels)
{
    rig_start(SMALL_LIMITS);
    client websocket = open_websocket();
    client events = open_events();
    client late = client_ask(HANDSHAKE("/later"));

    TURN_UNTIL(rig.postponed != NULL);
    rig_begin_stop(NEVER_MS);
    expect_close(&websocket, 1001, "stopping");
    expect_end(&events);

    open_channel(rig.postponed);
    assert_null(rig.stream);
    expect_problem(&late, 503, "stopping");
    expect_end(&late);
    rig_stop();
    assert_int_equal(rig.closes, 2);
}

RUN_TESTS(CASE(reads_frames_split_at_every_byte), CASE(frames_each_size_of_message),
          CASE(refuses_broken_handshakes), CASE(closes_with_the_code_that_fits),
          CASE(allows_a_burst_but_not_a_flood),
          CASE(a_stalled_client_gets_one_pong_after_the_message),
          CASE(a_stalled_client_is_noticed_early_and_kept), CASE(a_client_that_vanishes_is_closed),
          CASE(quiet_channels_show_signs_of_life),
          CASE(events_outlast_a_half_close_but_not_a_close),
          CASE(a_farewell_follows_the_message_under_way),
          CASE(an_owner_may_close_from_within_a_message), CASE(a_failed_send_is_reported_later),
          CASE(opens_later_unless_the_client_has_gone), CASE(a_stop_closes_channels))
