// Puts the humanoid together: the skeleton, both halves of the body, the face and the clips.
#include "model/builtin/builtin.h"

#include "model/humanoid/body.h"
#include "model/humanoid/clips.h"

#include <stdlib.h>

enum {
    WEIGHT_LIMIT = 4 // what game engines take without loss
};

#define LEAST_WEIGHT 0.004f

typedef struct workshop {
    ob_cage coarse;
    ob_cage fine;
    uint32_t points[OB_CAGE_LIMIT][2]; // the model's, for each fine point and side
} workshop;

// A point on the seam gives a limb's weight to both of its joints, half each.
static void add_weights(ob_draft *draft, uint32_t point, ob_cage_point source, ob_side side)
{
    for (uint32_t room = WEIGHT_LIMIT; room > 0;) {
        uint32_t joint = 0;

        for (uint32_t i = 1; i < OB_HUMAN_HALF; i++) {
            joint = source.weights[i] > source.weights[joint] ? i : joint;
        }

        float weight = source.weights[joint];
        if (weight < LEAST_WEIGHT) {
            return;
        }
        source.weights[joint] = 0;
        if (source.position.x != 0 || joint < OB_HUMAN_CLAVICLE) {
            ob_draft_weight(draft, point, ob_human_joint(joint, side), weight);
            room--;
        } else if (room >= 2) {
            ob_draft_weight(draft, point, joint, weight / 2);
            ob_draft_weight(draft, point, ob_human_joint(joint, OB_RIGHT), weight / 2);
            room -= 2;
        }
    }
}

static void add_points(ob_draft *draft, workshop *shop, ob_side side)
{
    for (uint32_t i = 0; i < shop->fine.point_count; i++) {
        const ob_cage_point *source = &shop->fine.points[i];

        if (side == OB_RIGHT && source->position.x == 0) {
            shop->points[i][side] = shop->points[i][OB_LEFT];
        } else if (!ob_vec3_equal(source->position, OB_ZERO)) { // as is one that no quad uses
            shop->points[i][side] =
                ob_builder_point(&draft->builder, ob_on_side(source->position, side));
            add_weights(draft, shop->points[i][side], *source, side);
        }
    }
}

// Both sides cut a quad along the same diagonal.
static void add_quads(ob_builder *builder, const workshop *shop, ob_side side, uint32_t smoothing)
{
    static const uint32_t orders[2][6] = {{1, 2, 3, 3, 0, 1}, {3, 2, 1, 1, 0, 3}};

    for (uint32_t i = 0; i < shop->fine.quad_count; i++) {
        const ob_cage_quad *quad = &shop->fine.quads[i];
        ob_corner corners[6];

        for (uint32_t k = 0; k < 6; k++) {
            uint32_t point = quad->points[orders[side][k]];
            ob_vec3 color = ob_human_blush(shop->fine.points[point].position);

            corners[k] =
                (ob_corner){{.point = shop->points[point][side], .color = color}, smoothing};
        }
        ob_builder_use(builder, quad->material);
        ob_builder_polygon(builder, corners, 3);
        ob_builder_polygon(builder, corners + 3, 3);
    }
}

static bool add_surface(ob_draft *draft, workshop *shop)
{
    ob_builder *builder = &draft->builder;
    uint32_t smoothing = ob_builder_smoothing(builder);
    uint32_t shoulder[OB_LIMB_SIDES];
    uint32_t hip[OB_LIMB_SIDES];

    ob_human_trunk(&shop->coarse, shoulder, hip);
    ob_human_arm(&shop->coarse, shoulder);
    ob_human_leg(&shop->coarse, hip);
    if (!ob_cage_subdivide(&shop->coarse, &shop->fine)) {
        return false;
    }
    for (ob_side side = OB_LEFT; side <= OB_RIGHT; side++) {
        add_points(draft, shop, side);
        add_quads(builder, shop, side, smoothing);
    }

    uint32_t first = ob_builder_point_count(builder);
    ob_human_face(builder, &shop->fine);
    ob_human_hair(builder);
    for (uint32_t i = first; i < ob_builder_point_count(builder); i++) {
        ob_draft_weight(draft, i, OB_HUMAN_HEAD, 1);
    }
    return true;
}

bool ob_human_draft(ob_draft *draft)
{
    workshop *shop = calloc(1, sizeof *shop);

    ob_human_skeleton(draft);

    bool ok = shop != NULL && add_surface(draft, shop);
    free(shop);
    if (ok) {
        ob_human_clips(draft);
    } else {
        ob_draft_free(draft);
    }
    return ok;
}

const ob_model *ob_humanoid_model(ob_arena *arena)
{
    ob_draft draft = {0};
    ob_error error;

    return ob_human_draft(&draft) ? ob_draft_finish(&draft, arena, NULL, NULL, &error) : NULL;
}
