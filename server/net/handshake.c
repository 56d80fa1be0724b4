// How a WebSocket opens.

#include "net/websocket.h"

#include "net/request.h"

#include <openssl/evp.h>
#include <openssl/sha.h>
#include <stdio.h>
#include <string.h>

static bool is_key(const char *key)
{
    static const char base64[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

    return key != NULL && strspn(key, base64) == 22 && strcmp(key + 22, "==") == 0;
}

bool websocket_check_handshake(const http_request *request, ob_error *error)
{
    const char *version = http_header(request, "Sec-WebSocket-Version");

    if (strcmp(request->method, "GET") != 0 || ((const request_reader *)request)->http_1_0) {
        return ob_fail(error, OB_BAD_REQUEST, "A WebSocket opens with a GET in HTTP/1.1.");
    }
    if (!http_header_has(request, "Connection", "upgrade")) {
        return ob_fail(error, OB_BAD_REQUEST,
                       "A WebSocket handshake needs \"Connection: Upgrade\". "
                       "A proxy may have dropped it.");
    }
    if (version == NULL || strcmp(version, "13") != 0) {
        return ob_fail(error, OB_UPGRADE_REQUIRED, "Sec-WebSocket-Version must be 13.");
    }
    if (!is_key(http_header(request, "Sec-WebSocket-Key"))) {
        return ob_fail(error, OB_BAD_REQUEST, "Sec-WebSocket-Key must be 16 bytes in base64.");
    }
    return true;
}

bool websocket_answer(const http_request *request, char answer[WEBSOCKET_ANSWER_SIZE])
{
    char challenge[64];
    unsigned char digest[SHA_DIGEST_LENGTH];
    unsigned char proof[32];

    snprintf(challenge, sizeof challenge, "%s258EAFA5-E914-47DA-95CA-C5AB0DC85B11",
             http_header(request, "Sec-WebSocket-Key"));
    if (SHA1((const unsigned char *)challenge, strlen(challenge), digest) == NULL) {
        return false;
    }
    EVP_EncodeBlock(proof, digest, sizeof digest);

    snprintf(answer, WEBSOCKET_ANSWER_SIZE,
             "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: %s\r\n", proof);
    return true;
}
