#include "formats/collada/numbers.h"

#include "base/text.h"
#include "import/words.h"

#include <string.h>

// Products of three such numbers still fit a float.
#define LARGEST 1e12

static bool is_blank(char letter)
{
    return (unsigned char)letter <= ' ';
}

static size_t count_words(const ob_xml *element)
{
    size_t count = element->text_size > 0;

    for (size_t i = 1; i < element->text_size; i++) {
        count += is_blank(element->text[i - 1]) && !is_blank(element->text[i]);
    }
    return count;
}

// There must be one.
static ob_word next_word(const char *at)
{
    while (is_blank(*at)) {
        at++;
    }

    ob_word word = {at, at};
    while (!is_blank(*word.end)) {
        word.end++;
    }
    return word;
}

// As C libraries print them: NaN, -inf, -nan(ind), 1.#QNAN0 and -1.#IND00.
static bool is_not_finite(ob_word word)
{
    word.start += *word.start == '-' || *word.start == '+';
    if (word.end - word.start < 3) {
        return false;
    }
    word.end = word.start + 3;
    return ob_word_is(word, "nan") || ob_word_is(word, "inf") || ob_word_is(word, "1.#") ||
           ob_word_is(word, "1,#");
}

static bool parse_float(ob_word word, float *value, bool *comma)
{
    double exact = NAN;
    bool ok = ob_word_number(word, &exact, comma) || is_not_finite(word);

    *value = fabs(exact) <= LARGEST ? (float)exact : NAN;
    return ok;
}

static bool parse_integer(ob_word word, int32_t *value)
{
    const char *at = word.start;
    int32_t plain = 0;

    for (; at < word.end && at - word.start < 9 && *at >= '0' && *at <= '9'; at++) {
        plain = 10 * plain + (*at - '0');
    }
    *value = plain;
    if (at == word.end) {
        return true;
    }

    // An exporter that prints indices as unsigned gives -1 as the largest.
    double exact;
    bool comma = false;
    if (!ob_word_number(word, &exact, &comma) || comma || exact != floor(exact) ||
        (fabs(exact) > INT32_MAX && exact != UINT32_MAX)) {
        return false;
    }
    *value = exact == UINT32_MAX ? -1 : (int32_t)exact;
    return true;
}

static bool fail_word(ob_collada *dae, const ob_xml *element, const char *wanted, size_t index,
                      ob_word word)
{
    return ob_collada_fail(dae, element, "value %zu should be %s, but is \"%.*s\".", index + 1,
                           wanted, OB_WORD_SHOWN(word));
}

static void note_commas(ob_collada *dae, bool commas)
{
    if (commas) {
        ob_import_warn(dae->import, "Commas in numbers were read as decimal points.");
    }
}

static bool fill_floats(ob_collada *dae, const ob_xml *element, ob_collada_list *list)
{
    ob_word word = {.end = element->text};
    bool commas = false;

    list->floats = OB_COLLADA_NEW(dae, float, list->count);
    for (size_t i = 0; list->floats != NULL && i < list->count; i++) {
        word = next_word(word.end);
        if (!parse_float(word, &list->floats[i], &commas)) {
            return fail_word(dae, element, "a number", i, word);
        }
    }
    note_commas(dae, commas);
    return list->floats != NULL;
}

static bool fill_integers(ob_collada *dae, const ob_xml *element, ob_collada_list *list)
{
    ob_word word = {.end = element->text};

    list->integers = OB_COLLADA_NEW(dae, int32_t, list->count);
    for (size_t i = 0; list->integers != NULL && i < list->count; i++) {
        word = next_word(word.end);
        if (!parse_integer(word, &list->integers[i])) {
            return fail_word(dae, element, "a whole number", i, word);
        }
    }
    return list->integers != NULL;
}

static bool fill_names(ob_collada *dae, const ob_xml *element, ob_collada_list *list)
{
    ob_word word = {.end = element->text};
    char *copy = OB_COLLADA_NEW(dae, char, element->text_size + 1);

    list->names = copy != NULL ? OB_COLLADA_NEW(dae, const char *, list->count) : NULL;
    for (size_t i = 0; list->names != NULL && i < list->count; i++) {
        word = next_word(word.end);
        list->names[i] = memcpy(copy, word.start, (size_t)(word.end - word.start));
        copy += word.end - word.start + 1;
    }
    return list->names != NULL;
}

static const ob_collada_list *read_list(ob_collada *dae, ob_xml *element,
                                        bool (*fill)(ob_collada *, const ob_xml *,
                                                     ob_collada_list *))
{
    if (element->memo != NULL) {
        return element->memo;
    }

    ob_collada_list *list = OB_COLLADA_NEW(dae, ob_collada_list, 1);
    if (list != NULL) {
        list->count = count_words(element);
        element->memo = fill(dae, element, list) ? list : NULL;
    }
    return element->memo;
}

const ob_collada_list *ob_collada_floats(ob_collada *dae, ob_xml *element)
{
    return read_list(dae, element, fill_floats);
}

const ob_collada_list *ob_collada_integers(ob_collada *dae, ob_xml *element)
{
    return read_list(dae, element, fill_integers);
}

const ob_collada_list *ob_collada_names(ob_collada *dae, ob_xml *element)
{
    return read_list(dae, element, fill_names);
}

bool ob_collada_values(ob_collada *dae, ob_xml *element, float *values, size_t count)
{
    const ob_collada_list *list = ob_collada_floats(dae, element);

    if (list == NULL) {
        return false;
    }
    if (list->count != count) {
        return ob_collada_fail(dae, element, "expected %zu numbers, but found %zu.", count,
                               list->count);
    }
    memcpy(values, list->floats, count * sizeof *values);
    return ob_collada_finite(values, count) ||
           ob_collada_fail(dae, element, "a number is not finite, or is too large.");
}

bool ob_collada_number(ob_collada *dae, const ob_xml *element, const char *attribute, float *value)
{
    const char *text = ob_xml_attribute(element, attribute);
    ob_word word = {text, text + strlen(text)};
    bool comma = false;

    if (*text != '\0' && (!parse_float(word, value, &comma) || isnan(*value))) {
        return ob_collada_fail(dae, element, "its %s should be a number, but is \"%.64s\".",
                               attribute, text);
    }
    note_commas(dae, comma);
    return true;
}

bool ob_collada_count(ob_collada *dae, const ob_xml *element, const char *attribute,
                      uint32_t *value)
{
    const char *text = ob_xml_attribute(element, attribute);
    int32_t count;

    if (*text == '\0') {
        return true;
    }
    if (!parse_integer((ob_word){text, text + strlen(text)}, &count) || count < 0) {
        return ob_collada_fail(dae, element, "its %s should be a whole number, but is \"%.64s\".",
                               attribute, text);
    }
    *value = (uint32_t)count;
    return true;
}

ob_matrix ob_collada_matrix(const float *values)
{
    ob_matrix matrix;

    memcpy(matrix.m, values, sizeof matrix.m);
    return matrix;
}

bool ob_collada_finite(const float *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(values[i])) {
            return false;
        }
    }
    return true;
}
