// What the server makes of the bytes of a request.

#include "loopback.h"

#include "net/headers.h"

#define CHUNKED POST("/") "Transfer-Encoding: chunked\r\n\r\n"

static const struct {
    const char *request;
    const char *echo;
} good[] = {
    {GET("/a%20b?x=1&y=?"), "GET|/a%20b|x=1&y=?|h|-|"},
    {GET("/窓?e=窓"), "GET|/%E7%AA%93|e=%E7%AA%93|h|-|"},
    {GET("http://there:81/p?q"), "GET|/p|q|there:81|-|"},
    {GET("HTTP://there?q#part"), "GET|/|q|there|-|"},
    {"\r\n" GET("/"), "GET|/||h|-|"},
    {"OPTIONS * HTTP/1.1\r\nHost: h\r\n\r\n", "OPTIONS|*||h|-|"},
    {"GET / HTTP/1.0\r\nConnection: Keep-Alive\r\n\r\n", "GET|/||-|-|"},
    {POST("/") "x-note: \t a \t\r\nOther:\r\nX-Note:b\r\n\r\n", "POST|/||h|a, b|"},
    {POST("/") "X-Note:\r\nContent-Length: 0\r\n\r\n", "POST|/||h||"},
    {POST("/") "content-length: 8\r\n\r\na\n b\r:\n\n", "POST|/||h|-|a\n b\r:\n\n"},
    {CHUNKED "3;a=b\r\n\n x\r\nA\r\n0123456789\r\n0\r\n\r\n", "POST|/||h|-|\n x0123456789"},
    {CHUNKED "1\r\na\r\n0\r\nX-Note: late\r\nHost: other\r\n\r\n", "POST|/||h|-|a"},
    {POST("/") "Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nContent-Length: 2\r\n\r\nhi",
     "POST|/||h|-|hi"},
    {POST("/") "Connection: Upgrade\r\nUpgrade: h2c\r\n\r\n", "POST|/||h|-|"},
};

static const struct {
    const char *request;
    int status;
    const char *words;
} bad[] = {
    {"GET / HTTP/1.1\nHost: h\n\n", 400, "CRLF"},
    {POST("/") "A: b\n\r\n", 400, "CRLF"},
    {POST("/") "A: b\rC: d\r\n\r\n", 400, "CRLF"},
    {POST("/") "A: b\r\n c\r\n\r\n", 400, "folded"},
    {POST("/") ": b\r\n\r\n", 400, "name is empty"},
    {POST("/") "A : b\r\n\r\n", 400, "header"},
    {POST("/") "Content-Length : 1\r\n\r\na", 400, "header"},
    {POST("/") "A: \x01\r\n\r\n", 400, "header value"},
    {POST("/") "Host: h\r\n\r\n", 400, "one Host"},
    {"GET / HTTP/1.1\r\n\r\n", 400, "one Host"},
    {POST("/") "Content-Length: 1\r\nContent-Length: 2\r\n\r\nab", 400, "Content-Length"},
    {POST("/") "Content-Length: -1\r\n\r\n", 400, "Content-Length"},
    {POST("/") "Content-Length: 99999999999999999999\r\n\r\n", 400, "Content-Length"},
    {POST("/") "Content-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n", 400, "Content-Length"},
    {POST("/") "Transfer-Encoding:\r\nContent-Length: 1\r\n\r\n", 400, "Content-Length"},
    {POST("/") "Transfer-Encoding: gzip, chunked\r\n\r\n", 400, "Transfer-Encoding"},
    {POST("/") "Transfer-Encoding: identity\r\n\r\n", 400, "Transfer-Encoding"},
    {"POST / HTTP/1.0\r\nTransfer-Encoding: chunked\r\n\r\n", 400, "Transfer-Encoding"},
    {CHUNKED "x\r\n", 400, "chunk size"},
    {CHUNKED "1\na\r\n", 400, "CRLF"},
    {CHUNKED "1\r\nab\r\n", 400, "chunk"},
    {CHUNKED "0\r\nA: b\r\n c\r\n\r\n", 400, "folded"},
    {"FETCH / HTTP/1.1\r\n", 400, "method"},
    {"GET / HTTP/2.0\r\nHost: h\r\n\r\n", 400, "HTTP/1.1"},
    {"GET /\r\n\r\n", 400, "HTTP/1.1"},
    {"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n", 400, "HTTP/1.1"},
    {"CONNECT h:1 HTTP/1.1\r\nHost: h\r\n\r\n", 400, "target"},
    {"\x16\x03\x01\x02", 400, "not HTTPS"},
    {POST("/") "Content-Length: 101\r\n\r\n", 413, "100 bytes"},
    {CHUNKED "1\r\na\r\n64\r\n", 413, "100 bytes"},
    {CHUNKED "1\r\na\r\nFFFFFFFFFFFFFFFF\r\n", 413, "100 bytes"},
};

TEST(reads_good_requests_split_at_every_byte)
{
    rig_start(SMALL_LIMITS);
    client peer = client_connect();

    for (size_t i = 0; i < OB_COUNT_OF(good); i++) {
        const char *request = good[i].request;

        for (size_t split = 0; split < strlen(request); split++) {
            client_send_bytes(&peer, request, split);
            client_send(&peer, request + split);
            expect_echo(&peer, good[i].echo);
        }
        for (; *request != '\0'; request++) {
            client_send_bytes(&peer, request, 1);
        }
        expect_echo(&peer, good[i].echo);
    }
    client_close(&peer);
    rig_stop();
}

TEST(refuses_bad_requests_split_at_every_byte)
{
    rig_start(SMALL_LIMITS);
    for (size_t i = 0; i < OB_COUNT_OF(bad); i++) {
        for (size_t split = 0; split < strlen(bad[i].request); split++) {
            client peer = client_connect();

            client_send_bytes(&peer, bad[i].request, split);
            client_send(&peer, bad[i].request + split);
            assert_contains(expect_problem(&peer, bad[i].status, bad[i].words),
                            "Connection: close");
            expect_end(&peer);
            TURN_UNTIL(http_server_connections(rig.server) == 0);
        }
    }
    assert_int_equal(rig.requests, 0);
    rig_stop();
}

TEST(never_passes_on_a_request_that_was_cut_short)
{
    rig_start(SMALL_LIMITS);
    for (size_t i = 0; i < OB_COUNT_OF(good); i++) {
        for (size_t cut = 3; cut < strlen(good[i].request); cut++) {
            client ending = client_connect();
            client resetting = client_connect();

            client_send_bytes(&resetting, good[i].request, cut);
            client_reset(&resetting);

            client_send_bytes(&ending, good[i].request, cut);
            shutdown(ending.socket, SHUT_WR);
            expect_problem(&ending, 400, "ended within");
            expect_end(&ending);
            TURN_UNTIL(http_server_connections(rig.server) == 0);
        }
    }
    assert_int_equal(rig.requests, 0);
    rig_stop();
}

TEST(answers_every_damaged_request_and_goes_on)
{
    static const char replacements[] = "\r\n\0 \t:;,%?#/0aF\x7f\xff";
    uint32_t seed = 1;

    rig_start(SMALL_LIMITS);
    for (int round = 0; round < 2000; round++) {
        const char *original = good[round % OB_COUNT_OF(good)].request;
        size_t size = strlen(original);
        char request[256];

        memcpy(request, original, size + 1);
        for (int change = 0; change <= round % 3; change++) {
            seed = seed * 1664525 + 1013904223;
            request[(seed >> 8) % size] = replacements[(seed >> 24) % sizeof replacements];
        }

        client peer = client_connect();
        client_send_bytes(&peer, request, size);
        shutdown(peer.socket, SHUT_WR);
        TURN_UNTIL(client_pull(&peer));
        assert_contains(peer.input.data, "HTTP/1.1 ");
        client_close(&peer);
        TURN_UNTIL(http_server_connections(rig.server) == 0);
    }
    rig_stop();
}

static client ask_padded(const char *before, size_t padding, const char *after)
{
    client peer = client_ask(before);
    blob *letters = pattern_blob(padding);

    client_send(&peer, blob_data(letters));
    client_send(&peer, after);
    blob_release(letters);
    return peer;
}

TEST(holds_heads_trailers_and_bodies_to_their_limits)
{
    size_t room = 1024 - strlen(POST("/") "A: \r\n\r\n");

    rig_start(SMALL_LIMITS);
    client peer = ask_padded(POST("/") "A: ", room, "\r\n\r\n");
    expect_echo(&peer, "POST|/||h|-|");
    client_close(&peer);

    peer = ask_padded(POST("/") "A: ", room + 1, "\r\n\r\n");
    expect_problem(&peer, 431, "1024 bytes");
    expect_end(&peer);

    peer = ask_padded(CHUNKED "0\r\nA: ", 1024, "");
    expect_problem(&peer, 431, "trailers");
    expect_end(&peer);

    peer = ask_padded(CHUNKED "1;", 1024, "");
    expect_problem(&peer, 431, "extensions");
    expect_end(&peer);

    peer = client_ask(POST("/"));
    for (int i = 0; i < 201; i++) {
        client_send(&peer, "A:\r\n");
    }
    client_send(&peer, "\r\n");
    expect_problem(&peer, 431, "200 headers");
    expect_end(&peer);

    peer = ask_padded(POST("/") "Content-Length: 100\r\n\r\n", BODY_LIMIT, "");
    assert_int_equal(length_in(expect_head(&peer, 200)), strlen("POST|/||h|-|") + BODY_LIMIT);
    client_close(&peer);
    rig_stop();
}

TEST(reserves_nothing_for_a_body_that_is_only_announced)
{
    rig_start(SMALL_LIMITS);
    client peer = client_ask(POST("/vast") "Content-Length: 1000000000000000\r\n\r\nabc");

    shutdown(peer.socket, SHUT_WR);
    expect_problem(&peer, 400, "within the request's body");
    expect_end(&peer);
    rig_stop();
}

TEST(finds_items_in_header_lists)
{
    assert_true(header_list_has("keep-alive, Upgrade", "upgrade"));
    assert_true(header_list_has(",a/b ;q=0.5,c", "A/B"));
    assert_true(header_list_has("a;x=\"1,\\\"2\",\tb ", "b"));
    assert_false(header_list_has("a;x=\"1,b,2\"", "b"));
    assert_false(header_list_has("upgrades, up", "upgrade"));
    assert_false(header_list_has("a;x=\"\\", "b"));
    assert_false(header_list_has("", "a"));
}

RUN_TESTS(CASE(reads_good_requests_split_at_every_byte),
          CASE(refuses_bad_requests_split_at_every_byte),
          CASE(never_passes_on_a_request_that_was_cut_short),
          CASE(answers_every_damaged_request_and_goes_on),
          CASE(holds_heads_trailers_and_bodies_to_their_limits),
          CASE(reserves_nothing_for_a_body_that_is_only_announced),
          CASE(finds_items_in_header_lists))
