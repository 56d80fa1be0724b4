// The GLB and COLLADA writers, on models that no file gives, and short of memory.
#include "assets/assets.h"
#include "formats/export/collada/writer.h"
#include "formats/export/glb/writer.h"
#include "model/builtin/builtin.h"
#include "model/draft/draft.h"
#include "model/pose.h"
#include "support/allocations.h"
#include "support/unit.h"

typedef bool writer(const ob_model *model, ob_buffer *out, ob_error *error);

static writer *const writers[] = {ob_glb_write, ob_collada_write};

// Its joint is at x = t^3, and its morphs raise its first point by t and by a step of 1 at t = 1.
// The keys run from 0 to 2 s, and the clip for only a part of that.
static void add_clip(ob_draft *draft, uint32_t joint, uint32_t point)
{
    static const float ends[] = {0, 2};
    static const float middle[] = {0, 1};
    static const float cube[] = {0, 0, 0, 0, 0, 0, 0, 0, 0, 12, 0, 0, 8, 0, 0, 12, 0, 0};
    uint32_t ramp = ob_draft_morph(draft, "ramp", 0);
    uint32_t step = ob_draft_morph(draft, "step", 0);

    ob_draft_offset(draft, ramp, point, vec3(0, 1, 0));
    ob_draft_offset(draft, step, point, vec3(0, 1, 0));
    ob_draft_clip(draft, "part", 0.5f, 1.5f);
    ob_draft_track(draft, &(ob_track){joint, OB_CHANNEL_POSITION, OB_CUBIC, 2, ends, cube});
    ob_draft_track(draft, &(ob_track){ramp, OB_CHANNEL_WEIGHT, OB_LINEAR, 2, ends, ends});
    ob_draft_track(draft, &(ob_track){step, OB_CHANNEL_WEIGHT, OB_STEP, 2, middle, middle});
    ob_draft_clip(draft, "still", 1, 3);
}

static const ob_model *make_model(ob_arena *arena, const char *joint_name)
{
    ob_draft draft = {0};
    ob_corner corners[3] = {0};
    ob_error error;
    uint32_t joint = ob_draft_node(&draft, joint_name, OB_NONE, &OB_TRANSFORM_IDENTITY, true);

    ob_draft_rigid_mesh(&draft, joint);
    ob_builder_add_part(&draft.builder, &ob_plain_material);
    for (int i = 0; i < 3; i++) {
        corners[i].vertex.point = ob_builder_point(&draft.builder, vec3(i == 1, i == 2, 0));
    }
    ob_builder_polygon(&draft.builder, corners, 3);
    add_clip(&draft, joint, corners[0].vertex.point);

    const ob_model *model = ob_draft_finish(&draft, arena, NULL, NULL, &error);
    require_ok(model != NULL, error);
    return model;
}

// The copy lasts as long as `arena`.
static const ob_model *read_back(writer *write, const ob_model *model, ob_arena *arena)
{
    ob_buffer bytes = {0};
    ob_error error;

    ob_buffer_text(&bytes, "odd"); // a writer appends
    require_ok(write(model, &bytes, &error), error);

    const ob_asset *asset = ob_asset_read(bytes.data + 3, bytes.size - 3, NULL, &error);
    require_ok(asset != NULL, error);
    assert_true(ob_arena_keep(arena, asset->arena));
    ob_asset_release(asset);
    ob_buffer_free(&bytes);
    return asset->model;
}

static ob_vec3 first_point_at(const ob_model *model, float time, ob_arena *arena)
{
    ob_pose pose;
    ob_points points;

    require(ob_pose_init(&pose, arena, model), "no memory");
    ob_clip_apply(&model->clips[0], time, 1, pose.locals, pose.weights);
    ob_pose_update(&pose, model);
    require(ob_pose_points(&pose, model, arena, &points), "no memory");
    return ob_points_get(&points, 0);
}

TEST(a_clip_is_cut_out_of_longer_tracks)
{
    ob_arena *arena = ob_arena_create();

    for (size_t i = 0; i < OB_COUNT_OF(writers); i++) {
        const ob_model *copy = read_back(writers[i], make_model(arena, "joint"), arena);

        assert_int_equal(copy->clip_count, 2);
        assert_true(copy->clips[0].start == 0.5f && copy->clips[0].end == 1.5f);
        assert_true(copy->clips[1].start == 1 && copy->clips[1].end == 3);
        for (int step = 16; step <= 48; step++) {
            float t = (float)step / 32;

            assert_vec3_near(first_point_at(copy, t, arena), vec3(t * t * t, t + (t >= 1), 0),
                             writers[i] == ob_glb_write ? 1e-5 : 1e-3);
        }
    }
    ob_arena_release(arena);
}

TEST(what_xml_cannot_hold_is_replaced)
{
    ob_arena *arena = ob_arena_create();
    const ob_model *model = make_model(arena, "a\x01<\xEF\xBF\xBF]]>\t\xF0\x9F\x91\xBB");

    assert_string_equal(read_back(ob_collada_write, model, arena)->rig->joints[0].name,
                        "a\xEF\xBF\xBD<\xEF\xBF\xBD]]>\t\xF0\x9F\x91\xBB");
    ob_arena_release(arena);
}

TEST(points_without_triangles_are_kept)
{
    ob_arena *arena = ob_arena_create();
    ob_model model = *make_model(arena, "joint");

    model.vertex_count = model.triangle_count = model.part_count = 0;
    for (size_t i = 0; i < OB_COUNT_OF(writers); i++) {
        const ob_model *copy = read_back(writers[i], &model, arena);

        assert_int_equal(copy->points.count, 3);
        assert_int_equal(copy->triangle_count, 0);
        assert_vec3_near(first_point_at(copy, 1, arena), vec3(1, 2, 0), 1e-3);
    }
    ob_arena_release(arena);
}

// Gives whether the allocation after `count` was reached.
static bool write_short_of_memory(writer *write, const ob_model *model, size_t count,
                                  const ob_buffer *whole)
{
    ob_buffer bytes = {0};
    ob_error error;

    fail_allocation_after(count);

    bool ok = write(model, &bytes, &error);
    bool reached = allocation_failed();

    if (ok) {
        assert_int_equal(bytes.size, whole->size);
        assert_memory_equal(bytes.data, whole->data, whole->size);
    } else {
        assert_true(reached && error.code == OB_OUT_OF_MEMORY);
    }
    ob_buffer_free(&bytes);
    return reached;
}

TEST(running_out_of_memory_is_an_error)
{
    ob_arena *arena = ob_arena_create();
    const ob_model *models[] = {make_model(arena, "joint"), ob_hose_model(arena)};

    for (size_t i = 0; i < 2 * OB_COUNT_OF(writers); i++) {
        ob_buffer whole = {0};
        ob_error error;
        size_t count = 0;

        require_ok(writers[i / 2](models[i % 2], &whole, &error), error);
        while (write_short_of_memory(writers[i / 2], models[i % 2], count, &whole)) {
            count++;
        }
        assert_true(count > 3);
        ob_buffer_free(&whole);
    }
    ob_arena_release(arena);
}

RUN_TESTS(CASE(a_clip_is_cut_out_of_longer_tracks), CASE(what_xml_cannot_hold_is_replaced),
          CASE(points_without_triangles_are_kept), CASE(running_out_of_memory_is_an_error))
