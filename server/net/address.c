#include "net/address.h"

#include "net/http.h"

#include <stdlib.h>
#include <string.h>

// Negative if the text is no port.
static int parse_port(const char *text)
{
    size_t digits = strspn(text, "0123456789");

    if (digits == 0 || digits > 5 || text[digits] != '\0') {
        return -1;
    }

    long port = strtol(text, NULL, 10);
    return port <= UINT16_MAX ? (int)port : -1;
}

bool address_parse(const char *text, socket_address *address)
{
    const char *colon = strrchr(text, ':');
    char host[80];

    if (colon == NULL || (size_t)(colon - text) >= sizeof host) {
        return false;
    }

    size_t length = (size_t)(colon - text);
    memcpy(host, text, length);
    host[length] = '\0';

    int port = parse_port(colon + 1);
    if (port < 0) {
        return false;
    }
    if (length > 2 && host[0] == '[' && host[length - 1] == ']') {
        host[length - 1] = '\0';
        return uv_ip6_addr(host + 1, port, &address->v6) == 0;
    }
    return uv_ip4_addr(strcmp(host, "localhost") == 0 ? "127.0.0.1" : host, port, &address->v4) ==
           0;
}

int address_port(const socket_address *address)
{
    return ntohs(address->any.sa_family == AF_INET ? address->v4.sin_port : address->v6.sin6_port);
}

bool http_address_is_loopback(const char *address)
{
    socket_address parsed;

    if (!address_parse(address, &parsed)) {
        return false;
    }
    if (parsed.any.sa_family == AF_INET) {
        return ntohl(parsed.v4.sin_addr.s_addr) >> 24 == IN_LOOPBACKNET;
    }

    const struct in6_addr *host = &parsed.v6.sin6_addr;
    return IN6_IS_ADDR_LOOPBACK(host) ||
           (IN6_IS_ADDR_V4MAPPED(host) && host->s6_addr[12] == IN_LOOPBACKNET);
}
