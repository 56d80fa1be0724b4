// What a long-lived connection asks of TCP: to show soon that a client is slow, and to tell a slow
// client from one that has vanished.

#include "net/socket.h"

#include <netinet/tcp.h>

enum {
    KEEP_ALIVE_SECONDS = 30,
    UNSENT_LIMIT = 16 * 1024,
};

void connection_tune_for_streaming(connection *link)
{
    int limit = UNSENT_LIMIT;
    uv_os_fd_t descriptor;

    // Otherwise the kernel soaks up megabytes of stale messages for a client that has stalled.
    if (uv_fileno((uv_handle_t *)&link->socket, &descriptor) == 0) {
        setsockopt(descriptor, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &limit, sizeof limit);
        uv_tcp_keepalive(&link->socket, true, KEEP_ALIVE_SECONDS);
    }
}

// Keep-alive probes stop while data is unacknowledged, and the kernel retransmits that for a
// quarter of an hour. TCP_USER_TIMEOUT would cut it short, but also ends clients that have only
// stopped reading. Those still acknowledge whatever was sent last.
bool connection_has_vanished(connection *link)
{
    unsigned patience_ms = link->pool->limits.stall_ms;
    struct tcp_info info;
    socklen_t size = sizeof info;
    uv_os_fd_t descriptor;

    if (uv_fileno((uv_handle_t *)&link->socket, &descriptor) < 0 ||
        getsockopt(descriptor, IPPROTO_TCP, TCP_INFO, &info, &size) < 0) {
        return false;
    }

    // The two times are ages, in milliseconds.
    return info.tcpi_retransmits >= 2 && info.tcpi_last_data_sent > patience_ms / 4 &&
           info.tcpi_last_ack_recv > info.tcpi_last_data_sent + patience_ms / 2;
}
