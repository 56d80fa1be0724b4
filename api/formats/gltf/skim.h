// What can be told of JSON text without parsing it.
#pragma once

#include <stddef.h>
#include <stdint.h>

// At least the bytes that parsing it will take.
uint64_t ob_gltf_parsing_cost(const char *text, size_t size);
