// Hashes that are the same on every machine. None is meant to resist an attacker.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define OB_HASH_START UINT64_C(0xcbf29ce484222325)

// 64-bit FNV-1a, continued from `hash`.
static inline uint64_t ob_hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * UINT64_C(0x100000001b3);
    }
    return hash;
}

static inline uint64_t ob_hash_text(const char *text)
{
    return ob_hash_bytes(OB_HASH_START, text, strlen(text));
}

// SplitMix64's finaliser: every bit of the result depends on every bit of `value`.
static inline uint64_t ob_hash_mix(uint64_t value)
{
    value = (value ^ value >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    value = (value ^ value >> 27) * UINT64_C(0x94d049bb133111eb);
    return value ^ value >> 31;
}
