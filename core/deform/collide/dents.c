#include "deform/collide/dents.h"

static ob_dent faded(ob_dent dent, float kept)
{
    bool shows =
        ob_max(ob_vec3_largest(dent.shift), fabsf(dent.swell)) > 1e-6f || dent.hold > 1e-3f;

    return shows ? (ob_dent){ob_scale(dent.shift, kept), dent.swell * kept, dent.hold * kept}
                 : (ob_dent){0};
}

static void survey(ob_dent_patch *patch)
{
    patch->any = false;
    patch->reach = 0;
    for (const ob_dent *dent = patch->dents; dent < patch->dents + OB_BATCH; dent++) {
        patch->any |= ob_is_dented(dent);
        patch->reach = ob_max(patch->reach, 2 * ob_vec3_largest(dent->shift) + fabsf(dent->swell));
    }
}

void ob_dents_fade(const ob_dent_patch *from, float kept, ob_dent_patch *to, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (from[i].any || to[i].any) {
            for (int k = 0; k < OB_BATCH; k++) {
                to[i].dents[k] = faded(from[i].dents[k], kept);
            }
            survey(&to[i]);
        }
    }
}

void ob_dents_copy(const ob_dent_patch *from, ob_dent_patch *to, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (from[i].any) {
            to[i] = from[i];
        }
    }
}

// Each word has a bit for each of 64 knots, and is followed by the dents of those that have one.
static void archive_patch(ob_dent_patch *patch, ob_archive *archive)
{
    for (ob_dent *dents = patch->dents; dents < patch->dents + OB_BATCH; dents += 64) {
        uint64_t dented = 0;

        for (int k = 0; k < 64; k++) {
            dented |= (uint64_t)ob_is_dented(&dents[k]) << k;
        }
        ob_archive_u64(archive, &dented);

        for (int k = 0; k < 64; k++) {
            if (dented >> k & 1) {
                ob_archive_vec3(archive, &dents[k].shift);
                ob_archive_float(archive, &dents[k].swell);
                ob_archive_float(archive, &dents[k].hold);
            }
        }
    }
}

void ob_dents_archive(ob_dent_patch *patches, uint32_t count, ob_archive *archive)
{
    for (uint32_t i = 0; i < count; i++) {
        ob_archive_bool(archive, &patches[i].any);
        if (patches[i].any) {
            archive_patch(&patches[i], archive);
        }
        if (archive->loading) {
            survey(&patches[i]);
        }
    }
}
