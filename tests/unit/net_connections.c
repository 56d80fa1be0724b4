// The life of an HTTP connection, and of the server.

#include "loopback.h"

#include <time.h>

static void expect_large_body(client *peer)
{
    blob *expected = pattern_blob(LARGE_SIZE);

    assert_int_equal(length_in(expect_head(peer, 200)), LARGE_SIZE);
    expect_bytes(peer, blob_data(expected), LARGE_SIZE);
    blob_release(expected);
}

TEST(writes_the_usual_headers)
{
    struct tm date;

    rig_start(SMALL_LIMITS);
    client peer =
        client_ask(GET("/") "HEAD /h HTTP/1.1\r\nHost: h\r\n\r\n" GET("/nothing") GET("/"));

    const char *head = expect_echo(&peer, "GET|/||h|-|");
    assert_contains(head, "\r\nX-Content-Type-Options: nosniff\r\n");
    assert_contains(head, "\r\nContent-Type: text/plain\r\n");
    assert_contains(head, "\r\nX-Echo: 1\r\n");
    assert_non_null(strptime(head, "HTTP/1.1 200 OK\r\nDate: %a, %d %b %Y %T GMT", &date));

    assert_int_equal(length_in(expect_head(&peer, 200)), strlen("GET|/h||h|-|"));
    assert_null(strstr(expect_head(&peer, 204), "Content-Length"));
    expect_echo(&peer, "GET|/||h|-|");
    client_close(&peer);
    rig_stop();
}

TEST(closes_when_the_client_asks_or_speaks_1_0)
{
    rig_start(SMALL_LIMITS);
    client peer = client_ask(POST("/") "Connection: close\r\n\r\n" GET("/unheard"));
    assert_contains(expect_echo(&peer, "POST|/||h|-|"), "Connection: close");
    expect_end(&peer);

    peer = client_ask("GET / HTTP/1.0\r\nConnection: keep-alive\r\n\r\nGET / HTTP/1.0\r\n\r\n");
    assert_contains(expect_echo(&peer, "GET|/||-|-|"), "Connection: keep-alive");
    assert_contains(expect_echo(&peer, "GET|/||-|-|"), "Connection: close");
    expect_end(&peer);

    assert_int_equal(rig.requests, 3);
    rig_stop();
}

TEST(pipelined_requests_wait_their_turn_even_after_a_half_close)
{
    rig_start(SMALL_LIMITS);
    client peer = client_ask(GET("/later") GET("/large") "GET /la");

    client_send(&peer, "st HTTP/1.1\r\nHost: h\r\n\r\n");
    shutdown(peer.socket, SHUT_WR);
    TURN_UNTIL(rig.postponed != NULL);
    turn();
    echo(rig.postponed);
    assert_int_equal(rig.requests, 1);

    TURN_UNTIL(rig.requests == 2);
    turn();
    assert_int_equal(rig.requests, 2);

    expect_echo(&peer, "GET|/later||h|-|");
    expect_large_body(&peer);
    expect_echo(&peer, "GET|/last||h|-|");
    expect_end(&peer);
    rig_stop();
}

TEST(a_request_outlives_its_client)
{
    rig_start(SMALL_LIMITS);
    client peer = client_ask(POST("/later") "Content-Length: 4\r\n\r\nkept");

    TURN_UNTIL(rig.postponed != NULL);
    client_reset(&peer);
    TURN_UNTIL(http_server_connections(rig.server) == 0);

    rig_begin_stop(0);
    turn();
    assert_false(rig.stopped);
    assert_string_equal(rig.postponed->body, "kept");
    echo(rig.postponed);
    rig_stop();
}

TEST(asks_for_an_expected_body_only_if_it_is_wanted)
{
    rig_start(SMALL_LIMITS);
    client peer = client_ask(POST("/") "Expect: 100-Continue\r\nContent-Length: 2\r\n\r\n");

    expect_text(&peer, "HTTP/1.1 100 Continue\r\n\r\n");
    client_send(&peer, "hi");
    expect_echo(&peer, "POST|/||h|-|hi");

    client_send(&peer, GET("/secret"));
    assert_contains(expect_problem(&peer, 401, "Keep out."), "WWW-Authenticate: Bearer");

    client_send(&peer, POST("/secret") "Expect: 100-continue\r\nContent-Length: 2\r\n\r\n");
    expect_problem(&peer, 401, "Keep out.");
    expect_end(&peer);
    rig_stop();
}

TEST(a_client_that_sends_on_after_a_refusal_still_sees_it)
{
    blob *body = pattern_blob(LARGE_SIZE);

    rig_start(SMALL_LIMITS);
    client peer = client_ask(POST("/") "Content-Length: 16777216\r\n\r\n");

    client_send(&peer, blob_data(body));
    expect_problem(&peer, 413, "too_large");
    expect_end(&peer);
    blob_release(body);
    rig_stop();
}

TEST(a_head_has_one_deadline_however_it_trickles)
{
    http_limits limits = SMALL_LIMITS;

    limits.head_ms = 30;
    rig_start(limits);
    client peer = client_ask("GET /");

    while (!client_pull(&peer) && peer.input.size == 0) {
        client_send(&peer, "a");
        uv_sleep(5);
    }
    expect_problem(&peer, 408, "within 0.03 s");

    // Nor does it linger for ever.
    TURN_UNTIL(http_server_connections(rig.server) == 0);
    client_close(&peer);
    rig_stop();
}

TEST(ends_connections_that_stall_but_waits_for_the_handler)
{
    http_limits limits = SMALL_LIMITS;

    limits.stall_ms = 300;
    rig_start(limits);
    client waiting = client_ask(GET("/later"));
    client uploading = client_ask(POST("/") "Content-Length: 5\r\n\r\nab");
    client not_reading = client_ask(GET("/large"));
    client idle = client_connect();

    expect_end(&idle);
    expect_problem(&uploading, 408, "for 0.3 s");
    expect_end(&uploading);
    TURN_UNTIL(http_server_connections(rig.server) == 1);

    echo(rig.postponed);
    expect_echo(&waiting, "GET|/later||h|-|");
    expect_end(&waiting);
    client_close(&not_reading);
    rig_stop();
}

TEST(refuses_connections_past_the_limit)
{
    http_limits limits = SMALL_LIMITS;

    limits.connections = 1;
    rig_start(limits);
    client first = client_connect();
    client second = client_ask(GET("/"));

    expect_problem(&second, 429, "limit of 1 connections");
    expect_end(&second);
    client_close(&first);
    TURN_UNTIL(http_server_connections(rig.server) == 0);

    client third = client_ask(GET("/"));
    expect_echo(&third, "GET|/||h|-|");
    client_close(&third);
    rig_stop();
}

TEST(a_stop_lets_responses_finish)
{
    rig_start(SMALL_LIMITS);
    client idle = client_connect();
    client arriving = client_ask("GET /");
    client waiting = client_ask(GET("/later"));
    client reading = client_ask(GET("/large") GET("/unheard"));

    TURN_UNTIL(rig.requests == 2);
    rig_begin_stop(NEVER_MS);
    expect_end(&idle);
    expect_problem(&arriving, 503, "stopping");
    expect_end(&arriving);
    expect_large_body(&reading);
    expect_end(&reading);

    assert_false(rig.stopped);
    echo(rig.postponed);
    assert_contains(expect_echo(&waiting, "GET|/later||h|-|"), "Connection: close");

    // It does not wait for this client to close.
    rig_stop();
    client_close(&waiting);
}

TEST(a_stop_waits_no_longer_than_its_grace)
{
    rig_start(SMALL_LIMITS);
    client not_reading = client_ask(GET("/large"));

    TURN_UNTIL(rig.requests == 1);
    rig_begin_stop(20);
    rig_stop();
    client_close(&not_reading);
}

TEST(says_why_it_cannot_listen)
{
    char address[32];
    ob_error error;

    rig_start(SMALL_LIMITS);
    snprintf(address, sizeof address, "localhost:%d", rig.port);
    assert_null(http_server_start(&rig.loop, address, &SMALL_LIMITS, &rig_handler, &error));
    assert_contains(error.detail, address);
    assert_contains(error.detail, "in use");

    assert_null(http_server_start(&rig.loop, "7667", &SMALL_LIMITS, &rig_handler, &error));
    assert_contains(error.detail, "HOST:PORT");
    rig_stop();
}

RUN_TESTS(CASE(writes_the_usual_headers), CASE(closes_when_the_client_asks_or_speaks_1_0),
          CASE(pipelined_requests_wait_their_turn_even_after_a_half_close),
          CASE(a_request_outlives_its_client), CASE(asks_for_an_expected_body_only_if_it_is_wanted),
          CASE(a_client_that_sends_on_after_a_refusal_still_sees_it),
          CASE(a_head_has_one_deadline_however_it_trickles),
          CASE(ends_connections_that_stall_but_waits_for_the_handler),
          CASE(refuses_connections_past_the_limit), CASE(a_stop_lets_responses_finish),
          CASE(a_stop_waits_no_longer_than_its_grace), CASE(says_why_it_cannot_listen))
