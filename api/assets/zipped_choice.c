#include "assets/zipped_choice.h"

#include "assets/recognize.h"
#include "base/text.h"
#include "formats/windows/file.h"
#include "import/words.h"
#include "json/unicode.h"

#include <string.h>

enum {
    HEAD_SIZE = 16 * 1024 // is enough to tell most formats
};

// The best first.
static const char *const ranking[] = {"glb", "gltf", "pmx", "pmd", "collada", "obj", "windows"};

typedef struct candidate {
    ob_zip_entry *entry;
    const ob_format *format;
} candidate;

typedef struct survey {
    ob_zip_archive *archive;
    candidate best, other;
    size_t model_count;
    candidate foreign; // the first model or archive that cannot be read
    ob_error damage;   // of the first entry that cannot be unpacked
} survey;

static bool has_name(const ob_format *format, const char *name)
{
    return format->name != NULL && strcmp(format->name, name) == 0;
}

static bool has_ending(const char *path, const char *ending)
{
    const char *dot = strrchr(path, '.');

    return dot != NULL && ob_word_is((ob_word){dot, dot + strlen(dot)}, ending);
}

static bool contains(const char *bytes, size_t size, const char *part)
{
    size_t length = strlen(part);

    for (size_t at = 0; at + length <= size; at++) {
        if (bytes[at] == part[0] && memcmp(bytes + at, part, length) == 0) {
            return true;
        }
    }
    return false;
}

// Any JSON passes for a windows file, and a line of a readme may well start as OBJ's do.
static bool is_convincing(const candidate *found, const char *bytes, size_t size)
{
    if (has_name(found->format, "windows")) {
        return contains(bytes, size, "\"normal\"") && contains(bytes, size, "[");
    }
    if (has_name(found->format, "obj") && !has_ending(found->entry->path, ".obj")) {
        bool has_more = found->entry->size > HEAD_SIZE;

        return contains(bytes, size, "\nv ") && (has_more || contains(bytes, size, "\nf "));
    }
    return true;
}

// What looks like a windows file beside a model is more likely to be that model's settings.
static size_t depth_of(const candidate *model)
{
    size_t depth = has_name(model->format, "windows") ? SIZE_MAX / 2 : 0;

    for (const char *at = model->entry->path; *at != '\0'; at++) {
        depth += *at == '/';
    }
    return depth;
}

static size_t rank_of(const candidate *model)
{
    size_t rank = 0;

    while (rank < OB_COUNT_OF(ranking) && !has_name(model->format, ranking[rank])) {
        rank++;
    }
    return rank;
}

static bool is_better(const candidate *a, const candidate *b)
{
    if (depth_of(a) != depth_of(b)) {
        return depth_of(a) < depth_of(b);
    }
    if (rank_of(a) != rank_of(b)) {
        return rank_of(a) < rank_of(b);
    }
    if (a->entry->size != b->entry->size) {
        return a->entry->size > b->entry->size;
    }
    return strcmp(a->entry->path, b->entry->path) < 0;
}

static void consider(survey *self, ob_zip_entry *entry, const char *bytes, size_t size)
{
    candidate found = {entry, ob_recognize(bytes, size)};

    if (has_name(found.format, "zip") || found.format->is_foreign) {
        self->foreign = self->foreign.entry == NULL ? found : self->foreign;
    } else if (found.format->read != NULL && is_convincing(&found, bytes, size)) {
        bool wins = self->model_count++ == 0 || is_better(&found, &self->best);

        self->other = wins ? self->best : found;
        self->best = wins ? found : self->best;
    }
}

// JSON may say what it is at its very end, binary STL is told by its size, and text may open with
// any amount of comment.
static bool needs_whole(const ob_zip_entry *entry, const char *head, size_t size)
{
    return ob_is_json(head, size) || has_ending(entry->path, ".gltf") ||
           has_ending(entry->path, ".stl") || has_ending(entry->path, ".obj") ||
           has_ending(entry->path, ".dae");
}

static bool examine(survey *self, ob_zip_entry *entry, ob_error *error)
{
    char head[HEAD_SIZE];
    const char *bytes = head;
    size_t size = entry->size < sizeof head ? entry->size : sizeof head;

    if (!ob_zip_peek(self->archive, entry, head, size, error)) {
        return false;
    }
    if (size < entry->size && needs_whole(entry, head, size)) {
        if (!ob_zip_unpack(self->archive, entry, error)) {
            return false;
        }
        bytes = entry->bytes;
        size = entry->size;
    }

    // What starts like UTF-16 and is not, such as a buffer of numbers, is no model either.
    ob_buffer converted = {0};
    bool ok = ob_text_to_utf8(&bytes, &size, &converted, error);

    if (ok) {
        consider(self, entry, bytes, size);
    }
    ob_buffer_free(&converted);
    return ok || error->code == OB_BAD_FILE;
}

static void explain_absence(const survey *self, ob_error *error)
{
    const candidate *foreign = &self->foreign;

    if (self->damage.code != OB_OK) {
        *error = self->damage;
    } else if (foreign->entry == NULL) {
        ob_error_set(error, OB_UNSUPPORTED_FORMAT,
                     "The zip holds no model. obake reads " OB_FORMATS_READ ".");
    } else if (has_name(foreign->format, "zip")) {
        ob_error_set(error, OB_UNSUPPORTED_FORMAT,
                     "The zip holds no model, but another zip, \"%.255s\". Unpack it, and upload "
                     "that one.",
                     foreign->entry->path);
    } else {
        bool is_usdz = foreign->entry->index == 0 && strcmp(foreign->format->title, "USD") == 0;

        ob_error_set(error, OB_UNSUPPORTED_FORMAT,
                     "%s\"%.255s\" in the zip is %s, which obake does not read. %s",
                     is_usdz ? "This is USDZ: " : "", foreign->entry->path, foreign->format->title,
                     foreign->format->advice);
    }
}

ob_zip_entry *ob_zip_choose(ob_zip_archive *archive, ob_error *error)
{
    survey self = {.archive = archive};

    for (size_t i = 0; i < archive->count; i++) {
        if (examine(&self, &archive->entries[i], error)) {
            continue;
        }
        if (error->code == OB_OUT_OF_MEMORY || error->code == OB_LIMIT) {
            return NULL;
        }
        self.damage = self.damage.code == OB_OK ? *error : self.damage;
    }
    if (self.best.entry == NULL) {
        explain_absence(&self, error);
        return NULL;
    }
    if (self.other.entry != NULL) {
        ob_import_warn(archive->import,
                       "The zip holds %zu models, and \"%.200s\" was read. To have another, such "
                       "as \"%.200s\", leave the rest out.",
                       self.model_count, self.best.entry->path, self.other.entry->path);
    }
    if (self.damage.code != OB_OK) {
        ob_import_warn(archive->import, "%s", self.damage.detail);
    }
    return self.best.entry;
}
