// What OBJ files take from outside themselves: materials, and axes. Windows files take axes too.
#include "support/packing.h"

#define POINTS "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0.25 0.75\n"
#define FACE(material) "usemtl " material "\nf 1/1 2/1 3/1\n"

TEST(materials_come_from_the_libraries)
{
    const ob_asset *asset = require_read(ZIP(
        TEXT_FILE("a.obj", POINTS FACE("red glass") FACE("map") FACE("ghost") FACE("solid")
                               FACE("lost") FACE("nameless") "mtllib my lib.mtl sub\\B.MTL\n"),
        TEXT_FILE("my lib.mtl",
                  "\xEF\xBB\xBFnewmtl red glass\r\nKd 1 0.2 0\r\nd 0.25\r\nTr 0.25\r\n"
                  "Ke 1\r\nnewmtl ghost\r\nTr 0.25\r\nKd spectral a.rfl\r\n"
                  "newmtl solid\r\nTr 1\r\nnewmtl lost\r\nKd 0 0 0\r\nmap_Kd x.png"),
        TEXT_FILE("sub/b.mtl", "newmtl map\nKd 0 0 0\nmap_d 1 skin.png\n"
                               "map_Kd -s 2 4 1 -mm 0 1 -o 0.5 0.25 -clamp on -bm 1 1 skin.png\n"),
        BINARY_FILE("sub/1 skin.png", clear_png)));
    const ob_model *model = asset->model;
    const ob_part *parts = model->parts;

    assert_vec3_near(parts[0].material.color, vec3(1, pow(0.255 / 1.055, 2.4), 0), 1e-6);
    assert_vec3_near(parts[0].material.emissive, vec3(1, 1, 1), 0);
    assert_near(parts[0].material.opacity, 0.25, 0);
    assert_near(parts[2].material.opacity, 0.75, 0);
    assert_near(parts[3].material.opacity, 1, 0);
    assert_above(parts[4].material.color.x, 0.5);

    const float *uv = model->vertices[model->triangles[1].vertices[0]].uv;

    assert_string_equal(parts[1].material.texture->name, "1 skin.png");
    assert_vec3_near(parts[1].material.color, vec3(1, 1, 1), 0);
    assert_int_equal(parts[1].material.wrap[1], OB_WRAP_CLAMP);
    assert_int_equal(parts[1].material.alpha, OB_ALPHA_BLENDS);
    assert_near(uv[0], 0.25 * 2 + 0.5, 0);
    assert_near(uv[1], 1 - (0.75 * 4 + 0.25), 0);

    assert_int_equal(asset->warning_count, 4);
    assert_warned(asset, "Line 8 of \"my lib.mtl\"");
    assert_warned(asset, "\"x.png\" is missing");
    assert_warned(asset, "no .mtl file defines are plain (1, first on line 16)");
    assert_warned(asset, "?axes= or --axes");
    ob_asset_release(asset);
}

// What our (1, 2, 3) is in each system.
static const struct {
    const char *name;
    ob_vec3 point;
} systems[] = {
    {"gltf", {1, 2, 3}},     {"unity", {-1, 2, 3}},     {"unreal", {100, 300, 200}},
    {"blender", {1, -3, 2}}, {"maya", {100, 200, 300}}, {"directx", {1, 2, -3}},
};

static const ob_asset *read_in(const char *axes, ob_buffer *text)
{
    ob_error error;
    const ob_asset *asset =
        ob_asset_read(text->data, text->size, &(ob_asset_options){.axes = axes}, &error);

    require_ok(asset != NULL, error);
    assert_int_equal(asset->warning_count, 0);
    ob_buffer_free(text);
    return asset;
}

TEST(an_obj_file_comes_from_any_axes_with_its_faces_outward)
{
    for (size_t i = 0; i < OB_COUNT_OF(systems); i++) {
        ob_vec3 p = systems[i].point;
        ob_buffer text = {0};

        // Two faces that look along p: one by its corners, and one by its normals.
        ob_vec3 a = ob_sideways(p);
        ob_vec3 b = ob_cross(p, a);
        ob_buffer_format(&text, "v %f %f %f\nv 0 0 0\nv %f %f %f\nv %f %f %f\nvn %f %f %f\n", p.x,
                         p.y, p.z, a.x, a.y, a.z, b.x, b.y, b.z, p.x, p.y, p.z);
        ob_buffer_text(&text, "f 2 3 4\nf 2//1 3//1 4//1\n");

        const ob_asset *asset = read_in(systems[i].name, &text);

        assert_vec3_near(ob_points_get(&asset->model->points, 0), vec3(1, 2, 3), 1e-6);
        for (uint32_t j = 0; j < asset->model->vertex_count; j++) {
            assert_vec3_near(ob_scale(asset->model->vertices[j].normal, sqrtf(14)), vec3(1, 2, 3),
                             1e-4);
        }
        ob_asset_release(asset);
    }
}

TEST(a_windows_file_comes_from_any_axes)
{
    for (size_t i = 0; i < OB_COUNT_OF(systems); i++) {
        ob_vec3 p = systems[i].point;
        ob_buffer text = {0};

        ob_buffer_format(&text,
                         "{\"a\": {\"center\": [%g, %g, %g], \"normal\": [%g, %g, %g], "
                         "\"vertices\": [[%g, %g, %g]]}}",
                         p.x, p.y, p.z, p.x, p.y, p.z, p.x, p.y, p.z);

        const ob_asset *asset = read_in(systems[i].name, &text);
        const ob_window *window = asset->windows->items;

        assert_vec3_near(window->center, vec3(1, 2, 3), 1e-6);
        assert_vec3_near(window->vertices[0], vec3(1, 2, 3), 1e-6);
        assert_vec3_near(ob_scale(window->normal, sqrtf(14)), vec3(1, 2, 3), 1e-5);
        ob_asset_release(asset);
    }
}

RUN_TESTS(CASE(materials_come_from_the_libraries),
          CASE(an_obj_file_comes_from_any_axes_with_its_faces_outward),
          CASE(a_windows_file_comes_from_any_axes))
