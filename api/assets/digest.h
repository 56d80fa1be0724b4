// SHA-256, which names an asset's content and hides a player's key.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum {
    OB_DIGEST_SIZE = 64 + 1
};

// In lower-case hex, with a NUL. False if libcrypto failed, for want of memory.
bool ob_digest(const void *bytes, size_t size, char hex[OB_DIGEST_SIZE]);
