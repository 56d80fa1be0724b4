// Roles by name. A name is cut into words, its side is taken out, and what is left must end in a
// known term. So any prefix will do, and "upperarm_twist_01_l" is no upper arm.
#include "model/role_search.h"

#include "base/text.h"

#include <string.h>

typedef enum side {
    CENTRE,
    LEFT,
    RIGHT
} side;

typedef struct label {
    const char *term; // or NULL
    side side;
    bool declared; // by the file's own map of roles
} label;

enum {
    TERM_LIMIT = 8
};

// The surest first. "leg" is the shin in Mixamo and the thigh elsewhere, and "shoulder" is mostly
// the clavicle, so a joint's place in its chain has the last word.
static const char *const terms[][TERM_LIMIT] = {
    {"upperarm", "uparm", "armupper", "arm", "腕", "shldr", "shoulder"},
    {"lowerarm", "forearm", "armlower", "elbow", "ひじ", "肘"},
    {"hand", "wrist", "手首"},
    {"upperleg", "upleg", "legupper", "thigh", "足", "足d", "leg", "hip"},
    {"lowerleg", "calf", "shin", "knee", "ひざ", "ひざd", "膝", "leg"},
    {"foot", "ankle", "足首", "足首d"},
    {"hips", "pelvis", "下半身", "hip"},
    {"head", "頭"},
};

enum {
    ARM_TERMS = 0,
    LEG_TERMS = OB_LIMB_PARTS,
    PELVIS_TERMS = 2 * OB_LIMB_PARTS,
    HEAD_TERMS
};

// A name's words in lower case, run together, without its side, numbers and punctuation.
typedef struct words {
    char text[OB_NAME_LIMIT + 1];
    bool starts[OB_NAME_LIMIT + 1];
    size_t length;
    side side;
} words;

static bool is_upper(char c)
{
    return c >= 'A' && c <= 'Z';
}

static bool is_lower(char c)
{
    return c >= 'a' && c <= 'z';
}

static bool is_letter(char c)
{
    return is_upper(c) || is_lower(c) || (unsigned char)c >= 0x80;
}

// A capital starts a word in "LeftArm" and in "LArm", but not in "DEF".
static size_t word_length(const char *name)
{
    size_t length = 1;

    if (strncmp(name, "左", strlen("左")) == 0 || strncmp(name, "右", strlen("右")) == 0) {
        return strlen("左");
    }
    while (is_letter(name[length]) && !(is_upper(name[length]) && (is_lower(name[length - 1]) ||
                                                                   is_lower(name[length + 1])))) {
        length++;
    }
    return length;
}

static bool is_one_of(const char *word, const char *a, const char *b, const char *c)
{
    return strcmp(word, a) == 0 || strcmp(word, b) == 0 || strcmp(word, c) == 0;
}

static void add_word(words *self, const char *letters, size_t length)
{
    char *word = self->text + self->length;

    for (size_t i = 0; i < length; i++) {
        word[i] = is_upper(letters[i]) ? letters[i] - 'A' + 'a' : letters[i];
    }
    word[length] = '\0';

    if (is_one_of(word, "l", "left", "左")) {
        self->side = LEFT;
    } else if (is_one_of(word, "r", "right", "右")) {
        self->side = RIGHT;
    } else if (!is_one_of(word, "joint", "jnt", "bone")) {
        self->starts[self->length] = true;
        self->length += length;
    }
    self->text[self->length] = '\0';
}

static words words_of(const ob_joint *joint)
{
    const char *name = joint->role != NULL ? joint->role : joint->name;
    words self = {.side = CENTRE};

    while (*name != '\0') {
        size_t length = is_letter(*name) ? word_length(name) : 1;

        if (is_letter(*name) && self.length + length <= OB_NAME_LIMIT) {
            add_word(&self, name, length);
        }
        name += length;
    }
    return self;
}

static bool ends_with(const words *self, const char *term)
{
    size_t length = strlen(term);

    return length <= self->length && self->starts[self->length - length] &&
           strcmp(self->text + self->length - length, term) == 0;
}

// By the longest term that fits, so that a "lower_arm" is not an "arm".
static label label_of(const ob_joint *joint)
{
    words name = words_of(joint);
    label best = {.side = name.side, .declared = joint->role != NULL};

    for (size_t role = 0; role < OB_COUNT_OF(terms); role++) {
        for (size_t i = 0; i < TERM_LIMIT && terms[role][i] != NULL; i++) {
            const char *term = terms[role][i];

            if (ends_with(&name, term) && (best.term == NULL || strlen(term) > strlen(best.term))) {
                best.term = term;
            }
        }
    }
    return best;
}

// How well a label fits a role: 0 for not at all.
static int fitness(const label *self, int role, side wanted)
{
    for (int i = 0; self->term != NULL && i < TERM_LIMIT && terms[role][i] != NULL; i++) {
        if (self->side == wanted && strcmp(self->term, terms[role][i]) == 0) {
            return (self->declared ? 2 * TERM_LIMIT : TERM_LIMIT) - i;
        }
    }
    return 0;
}

// Of equals the highest, since Rigify cuts each bone in two of the same name.
static uint32_t best_above(const ob_role_search *search, const label *labels, uint32_t below,
                           int role, side wanted)
{
    uint32_t best = OB_NONE;
    int best_fitness = 1;

    for (uint32_t i = below; i != OB_NONE && search->joints[i].parent != OB_NONE;) {
        i = search->joints[i].parent;
        if (fitness(&labels[i], role, wanted) >= best_fitness) {
            best = i;
            best_fitness = fitness(&labels[i], role, wanted);
        }
    }
    return best;
}

// Many rigs have a second set of bones to animate with. The one that moves the skin is wanted.
static bool is_better(const ob_role_search *search, const label *labels, uint32_t joint,
                      uint32_t best)
{
    if (best == OB_NONE || labels[joint].declared != labels[best].declared) {
        return best == OB_NONE || labels[joint].declared;
    }
    return search->carried[joint] > search->carried[best];
}

static uint32_t best_under(const ob_role_search *search, const label *labels, uint32_t top,
                           int role, side wanted)
{
    uint32_t best = OB_NONE;

    for (uint32_t i = 0; i < search->count; i++) {
        if (fitness(&labels[i], role, wanted) > 0 && is_better(search, labels, i, best) &&
            (top == OB_NONE || (i != top && ob_joint_is_under(search->joints, i, top)))) {
            best = i;
        }
    }
    return best;
}

static void find_limb(ob_role_search *search, const label *labels, ob_limb limb)
{
    uint32_t *found = ob_found_limb(search, limb);
    int first = ob_limb_is_arm(limb) ? ARM_TERMS : LEG_TERMS;
    side wanted = limb == OB_LEFT_ARM || limb == OB_LEFT_LEG ? LEFT : RIGHT;
    uint32_t top = found[OB_LIMB_MIDDLE] != OB_NONE ? found[OB_LIMB_MIDDLE] : found[OB_LIMB_ROOT];

    if (found[OB_LIMB_END] == OB_NONE) {
        found[OB_LIMB_END] = best_under(search, labels, top, first + OB_LIMB_END, wanted);
    }
    for (int part = OB_LIMB_MIDDLE; part >= OB_LIMB_ROOT; part--) {
        if (found[part] == OB_NONE) {
            found[part] = best_above(search, labels, found[part + 1], first + part, wanted);
        }
    }
}

static void find_central(ob_role_search *search, const label *labels, int role, int row)
{
    uint32_t joint = best_under(search, labels, OB_NONE, row, CENTRE);

    if (search->found[role] == OB_NONE && joint != OB_NONE && search->carried[joint] > 0) {
        search->found[role] = joint;
    }
}

bool ob_roles_by_name(ob_role_search *search, ob_arena *arena)
{
    label *labels = OB_ARENA_NEW(arena, label, search->count);

    if (labels == NULL) {
        return false;
    }
    for (uint32_t i = 0; i < search->count; i++) {
        labels[i] = label_of(&search->joints[i]);
    }
    for (ob_limb limb = 0; limb < OB_LIMB_COUNT; limb++) {
        find_limb(search, labels, limb);
    }
    find_central(search, labels, OB_ROLE_PELVIS, PELVIS_TERMS);
    find_central(search, labels, OB_ROLE_HEAD, HEAD_TERMS);
    return true;
}

uint32_t ob_digit_by_name(const ob_joint *joint)
{
    static const char *const digits[OB_DIGITS][4] = {
        {"thumb", "親指"}, {"index", "人指", "人差指"}, {"middle", "中指"},
        {"ring", "薬指"},  {"pinky", "little", "小指"},
    };
    words name = words_of(joint);

    // Only the thumb's bone in the palm moves.
    for (uint32_t digit = 0; digit < OB_DIGITS; digit++) {
        for (size_t i = 0; digits[digit][i] != NULL; i++) {
            if (strstr(name.text, digits[digit][i]) != NULL) {
                return digit == 0 || strstr(name.text, "metacarpal") == NULL ? digit : OB_NONE;
            }
        }
    }
    return OB_NONE;
}
