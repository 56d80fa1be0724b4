#include "math/simd.h"

const char *ob_simd_name(ob_simd simd)
{
    static const char *const names[OB_SIMD_COUNT] = {"baseline", "avx2", "avx512"};

    return names[simd];
}

bool ob_simd_supported(ob_simd simd)
{
    switch (simd) {
#ifdef __x86_64__
    case OB_SIMD_AVX2:
        return __builtin_cpu_supports("avx2");
    case OB_SIMD_AVX512:
#ifdef OB_EMULATE_AVX512
        return true;
#else
        return __builtin_cpu_supports("avx512f");
#endif
#endif
    default:
        return simd == OB_SIMD_BASELINE;
    }
}

ob_simd ob_simd_best(void)
{
    ob_simd simd = OB_SIMD_AVX512;

    while (!ob_simd_supported(simd)) {
        simd--;
    }
    return simd;
}
