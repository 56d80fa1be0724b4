#include "assets/digest.h"

#include <openssl/sha.h>
#include <stdio.h>

bool ob_digest(const void *bytes, size_t size, char hex[OB_DIGEST_SIZE])
{
    unsigned char digest[SHA256_DIGEST_LENGTH];

    if (SHA256(bytes, size, digest) == NULL) {
        return false;
    }
    for (size_t i = 0; i < sizeof digest; i++) {
        snprintf(hex + 2 * i, 3, "%02x", digest[i]);
    }
    return true;
}
