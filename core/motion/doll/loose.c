// Which joints are hair, cloth or a tail.
#include "motion/doll/makers.h"

#include "base/text.h"

static const char *const loose_words[] = {
    "hair",   "tail", "ponytail", "pigtail",  "twintail", "braid",   "skirt",
    "scarf",  "cape", "cloak",    "ribbon",   "antenna",  "earring", "髪",
    "アホ毛", "尻尾", "しっぽ",   "スカート", "リボン",   "マント",
};

static bool is_small(char letter)
{
    return letter >= 'a' && letter <= 'z';
}

static bool is_capital(char letter)
{
    return letter >= 'A' && letter <= 'Z';
}

// Only as a whole word: "b_Tail01" and "BackHair" have one, but "detail" and "chair" do not.
static bool has_word_at(const char *name, size_t start, const char *word)
{
    size_t end = start;

    for (; *word != '\0'; word++, end++) {
        if ((is_capital(name[end]) ? name[end] - 'A' + 'a' : name[end]) != *word) {
            return false;
        }
    }

    bool continues = start > 0 && is_small(name[start]) &&
                     (is_small(name[start - 1]) || is_capital(name[start - 1]));
    return !continues && !is_small(name[end + (name[end] == 's')]);
}

static bool is_named_loose(const char *name)
{
    for (size_t start = 0; name[start] != '\0'; start++) {
        for (size_t i = 0; i < OB_COUNT_OF(loose_words); i++) {
            if (has_word_at(name, start, loose_words[i])) {
                return true;
            }
        }
    }
    return false;
}

void ob_sketch_spread(const ob_sketch *sketch, bool *marks)
{
    for (uint32_t i = 0; i < sketch->joint_count; i++) {
        marks[i] |= sketch->joints[i].parent != OB_NONE && marks[sketch->joints[i].parent];
    }
}

bool ob_sketch_mark_own(const ob_sketch *sketch, bool *marks)
{
    const ob_physique *own = &sketch->model->physique;
    bool any = own->spring_count > 0;

    for (uint32_t i = 0; i < own->spring_count; i++) {
        marks[own->springs[i].joint] = true;
    }
    for (uint32_t i = 0; i < own->body_count; i++) {
        if (ob_body_is_simulated(&own->bodies[i]) && own->bodies[i].joint != OB_NONE) {
            marks[own->bodies[i].joint] = true;
            any = true;
        }
    }
    return any;
}

bool ob_sketch_find_loose(ob_sketch *sketch)
{
    bool has_own = ob_sketch_mark_own(sketch, sketch->loose);

    for (uint32_t i = 0; !has_own && i < sketch->joint_count; i++) {
        sketch->loose[i] = is_named_loose(sketch->joints[i].name);
    }
    ob_sketch_spread(sketch, sketch->loose);
    return has_own;
}
