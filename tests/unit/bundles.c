#include "support/packing.h"

#include "import/folder_bundle.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define TRIANGLE "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
#define SQUARE TRIANGLE "v 1 1 0\nf 2 4 3\n"
#define WINDOWS "{\"a\": {\"center\": [0, 2, 0], \"normal\": [0, 0, 1]}}"

// Whether a model in the folder "model" finds the entry by the path.
static bool finds(const char *path, const char *entry, bool by_guess)
{
    char library[256];

    snprintf(library, sizeof library, "newmtl a\nmap_Kd %s\n", path);

    const ob_asset *asset = require_read(
        ZIP(TEXT_FILE("model/", ""), TEXT_FILE("model/a.obj", "mtllib a.mtl\nusemtl a\n" TRIANGLE),
            TEXT_FILE("model/a.mtl", library), TEXT_FILE("x/twice.png", "?"),
            BINARY_FILE(entry, clear_png)));
    bool found = asset->model->parts[0].material.texture != NULL;

    assert_int_equal(asset->warning_count, found && !by_guess ? 1 : 2);
    ob_asset_release(asset);
    return found;
}

TEST(a_path_is_found_however_it_is_spelt)
{
    static const char *const cases[][2] = {
        {"maps/a.png", "model/maps/a.png"},
        {".\\Maps\\\\A.PNG", "MODEL\\maps\\a.png"},
        {"../shared/twice.png", "./shared/twice.png"},
        {"C:\\Users\\me\\maps\\twice.png", "model/maps/twice.png"},
        {"/home/me/twice.png", "model/twice.png"},
        {"../../../twice.png", "model/twice.png"},
        {"ÉЖ.png", "model/e\xCC\x81ж.png"},
        {"パズ.png", "model/ハ\xE3\x82\x9Aス\xE3\x82\x99.png"},
        {"ソ.png", "model/\x83\\.png"},
        {"\x83\\.png", "model/ソ.png"},
        {"脸.png", "model/\xC1\xB3.png"},
        {"t\xEAte.png", "model/t\x88te.png"},
    };

    for (size_t i = 0; i < OB_COUNT_OF(cases); i++) {
        require(finds(cases[i][0], cases[i][1], false), "case %zu", i);
    }
    assert_true(finds("a.png", "textures/a.png", true));
    assert_false(finds("twice.png", "y/twice.png", true));
    assert_false(finds("a.png", "__MACOSX/model/a.png", true));
    assert_false(finds("a.png", "model/b.png", true));
}

TEST(the_shallowest_model_is_read_and_named)
{
    const ob_asset *asset = require_read(
        ZIP(TEXT_FILE("__MACOSX/big.obj", SQUARE SQUARE), TEXT_FILE("._big.obj", SQUARE SQUARE),
            TEXT_FILE("readme.txt", "PMX model by me\nv 1.0 of the model\n"),
            TEXT_FILE("package.json", "{\"name\": \"x\"}"), TEXT_FILE("windows.json", WINDOWS),
            TEXT_FILE("a.fbx", "; FBX"), TEXT_FILE("m/old/a.obj", SQUARE SQUARE),
            TEXT_FILE("m/small.obj", TRIANGLE), TEXT_FILE("m/mesh", "\xEF\xBB\xBF" SQUARE)));

    assert_string_equal(asset->format, "obj");
    assert_int_equal(asset->model->triangle_count, 2);
    assert_warned(asset, "4 models, and \"m/mesh\" was read");
    ob_asset_release(asset);

    asset = require_read(ZIP(TEXT_FILE("windows.json", WINDOWS)));
    assert_string_equal(asset->format, "windows");
    ob_asset_release(asset);
}

TEST(a_zip_that_cannot_be_used_says_why)
{
    ob_buffer inner = ZIP(TEXT_FILE("a.obj", TRIANGLE));

    assert_refused(ZIP(BINARY_FILE("in.zip", inner)), OB_UNSUPPORTED_FORMAT, "zip, \"in.zip\"");
    assert_refused(ZIP(BINARY_FILE("a.png", clear_png)), OB_UNSUPPORTED_FORMAT, "no model");
    assert_refused(ZIP({0}), OB_UNSUPPORTED_FORMAT, "no model");
    assert_refused(ZIP(TEXT_FILE("a.usdc", "PXR-USDC")), OB_UNSUPPORTED_FORMAT, "USDZ");
    assert_refused(ZIP(BINARY_FILE("a.png", clear_png), TEXT_FILE("b", "; FBX")),
                   OB_UNSUPPORTED_FORMAT, "\"b\" in the zip is FBX");
    assert_refused(ZIP({.name = "a.obj", .bytes = TRIANGLE, .flags = 1}), OB_UNSUPPORTED_FORMAT,
                   "\"a.obj\" in the zip is encrypted");
    assert_refused(ZIP({.name = "a.obj", .bytes = TRIANGLE, .method = 9}), OB_UNSUPPORTED_FORMAT,
                   "compression");
    assert_refused(ZIP(TEXT_FILE("m/a.obj", TRIANGLE "f 1 2 9")), OB_BAD_FILE,
                   "In \"m/a.obj\": Line 5");

    for (size_t size = 4; size < inner.size; size++) {
        ob_error error;

        assert_null(unpack_bytes(inner.data, size, &error));
        assert_contains(error.detail, "cut off");
    }
    inner.data[inner.size - 22 - 5 - 46 + 16] ^= 1; // the checksum, in the directory
    assert_refused(inner, OB_BAD_FILE, "\"a.obj\" in the zip is damaged");
}

TEST(the_limits_hold_whatever_the_headers_claim)
{
    static packed_file files[10002];
    static char names[10001][8];

    assert_refused(ZIP({.name = "a.obj", .bytes = SQUARE, .stated_size = sizeof TRIANGLE - 1}),
                   OB_BAD_FILE, "damaged");
    assert_refused(ZIP({.name = "a.obj", .bytes = SQUARE, .stated_size = 1000}), OB_BAD_FILE,
                   "damaged");
    assert_refused(ZIP({.name = "a", .bytes = "a", .stated_size = 1 << 30}, TEXT_FILE("b", "b")),
                   OB_LIMIT, "1 GiB");

    for (size_t i = 0; i < OB_COUNT_OF(names); i++) {
        snprintf(names[i], sizeof names[i], "%zu", i);
        files[i] = TEXT_FILE(names[i], "");
    }
    assert_refused(pack_zip(files), OB_LIMIT, "10000 files");
}

TEST(damage_and_want_of_memory_are_errors)
{
    assert_survives_mistreatment(ZIP(TEXT_FILE("a.obj", "mtllib a.mtl\nusemtl a\n" TRIANGLE),
                                     TEXT_FILE("a.mtl", "newmtl a\nmap_Kd \x83\\.png"),
                                     BINARY_FILE("\x83\\.png", clear_png)));
}

static void write_file(const char *path)
{
    FILE *file = fopen(path, "w");

    require(file != NULL, "cannot write %s", path);
    fputs(path, file);
    fclose(file);
}

// Each file holds its own path.
static void assert_opens(ob_bundle *bundle, const char *path, const char *expected)
{
    const char *bytes = NULL;
    size_t size = 0;
    ob_error error = {0};

    if (expected == NULL) {
        require(!bundle->open(bundle, path, &bytes, &size, &error), "%s was opened", path);
        assert_int_equal(error.code, OB_NOT_FOUND);
        return;
    }
    require_ok(bundle->open(bundle, path, &bytes, &size, &error), error);
    assert_int_equal(size, strlen(expected));
    assert_memory_equal(bytes, expected, size);
}

TEST(a_folder_is_searched_but_never_left)
{
    static const char *const made[] = {"m/Maps/a.png", "m/Maps", "m/in",     "m/out", "m/up",
                                       "m/pipe",       "m",      "m2/other", "m2"};
    char top[] = "/tmp/obake-folder-XXXXXX";
    char absolute[64];
    ob_error error;

    require(mkdtemp(top) != NULL && chdir(top) == 0, "no folder");
    assert_int_equal(mkdir("m", 0700) | mkdir("m2", 0700), 0);
    assert_int_equal(mkdir("m/Maps", 0700) | mkfifo("m/pipe", 0600), 0);
    assert_int_equal(
        symlink("Maps/a.png", "m/in") | symlink("../m2/other", "m/out") | symlink("..", "m/up"), 0);
    write_file("m/Maps/a.png");
    write_file("m2/other");
    snprintf(absolute, sizeof absolute, "%s/m2/other", top);

    ob_bundle *bundle = ob_folder_bundle_open("m/model.obj", &error);

    require_ok(bundle != NULL, error);
    assert_opens(bundle, "maps\\A.PNG", "m/Maps/a.png");
    assert_opens(bundle, "D:\\art\\maps\\a.png", "m/Maps/a.png");
    assert_opens(bundle, "in", "m/Maps/a.png");
    assert_opens(bundle, "../m2/other", NULL);
    assert_opens(bundle, absolute, NULL);
    assert_opens(bundle, "out", NULL);
    assert_opens(bundle, "up/m2/other", NULL);
    assert_opens(bundle, "pipe", NULL);
    assert_opens(bundle, "Maps", NULL);
    ob_folder_bundle_close(bundle);
    assert_null(ob_folder_bundle_open("nowhere/model.obj", &error));

    for (size_t i = 0; i < OB_COUNT_OF(made); i++) {
        assert_int_equal(remove(made[i]), 0);
    }
    assert_int_equal(chdir("/") | rmdir(top), 0);
}

RUN_TESTS(CASE(a_path_is_found_however_it_is_spelt), CASE(the_shallowest_model_is_read_and_named),
          CASE(a_zip_that_cannot_be_used_says_why),
          CASE(the_limits_hold_whatever_the_headers_claim),
          CASE(damage_and_want_of_memory_are_errors), CASE(a_folder_is_searched_but_never_left))
