// The address that a server listens on.
#pragma once

#include <netinet/in.h>
#include <stdbool.h>

typedef union socket_address {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
} socket_address;

// `text` is as for http_server_start.
bool address_parse(const char *text, socket_address *address);

int address_port(const socket_address *address);
