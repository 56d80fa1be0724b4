#include "model/skin.h"

#include "math/wide.h"

typedef void rigid_kernel(ob_matrix matrix, ob_points from, ob_points to);
typedef void blend_kernel(ob_skin_blocks blocks, const ob_matrix *matrices, ob_points from,
                          ob_points to);

rigid_kernel OB_KERNELS(ob_skin_rigid);
blend_kernel OB_KERNELS(ob_skin_blend);

void OB_KERNEL(ob_skin_rigid)(ob_matrix matrix, ob_points from, ob_points to)
{
    for (uint32_t i = 0; i < from.count; i += OB_LANES) {
        ob_wide3_store(&to, i, ob_wide3_transform(&matrix, ob_wide3_load(&from, i)));
    }
}

void OB_KERNEL(ob_skin_blend)(ob_skin_blocks blocks, const ob_matrix *matrices, ob_points from,
                              ob_points to)
{
    for (uint32_t i = 0; i < from.count; i += OB_LANES) {
        const uint32_t *entries = &blocks.starts[i / OB_BLOCK];
        ob_wide3 rest = ob_wide3_load(&from, i);
        ob_wide3 sum = {{0}, {0}, {0}};

        for (size_t entry = entries[0]; entry < entries[1]; entry++) {
            ob_wide weight = ob_wide_load(&blocks.weights[entry * OB_BLOCK + i % OB_BLOCK]);
            ob_wide3 moved = ob_wide3_transform(&matrices[blocks.joints[entry]], rest);

            sum.x += weight * moved.x;
            sum.y += weight * moved.y;
            sum.z += weight * moved.z;
        }
        ob_wide3_store(&to, i, sum);
    }
}

#if OB_FIRST_PASS

void ob_skin_rigid(ob_simd simd, const ob_matrix *matrix, const ob_points *from,
                   const ob_points *to)
{
    static rigid_kernel *const kernels[OB_SIMD_COUNT] = {OB_KERNELS(ob_skin_rigid)};

    kernels[simd](*matrix, *from, *to);
}

void ob_skin_blend(ob_simd simd, const ob_rig *rig, const ob_matrix *matrices,
                   const ob_points *from, const ob_points *to)
{
    static blend_kernel *const kernels[OB_SIMD_COUNT] = {OB_KERNELS(ob_skin_blend)};

    kernels[simd](rig->blocks, matrices, *from, *to);
}

#endif
