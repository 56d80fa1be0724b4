// The instruction sets that kernels are built for. All give the same bits.
#pragma once

#include <stdbool.h>

// Goes before a short loop in a kernel, which -O2 would leave rolled.
#define OB_UNROLL _Pragma("GCC unroll 16")

typedef enum ob_simd {
    OB_SIMD_BASELINE, // SSE2, NEON, or whatever the compiler makes of four lanes
    OB_SIMD_AVX2,
    OB_SIMD_AVX512,
    OB_SIMD_COUNT,
} ob_simd;

const char *ob_simd_name(ob_simd simd);
bool ob_simd_supported(ob_simd simd);
ob_simd ob_simd_best(void);
