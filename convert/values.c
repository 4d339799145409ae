/* convert/values.c: numbers, lists, switches and axes. Each is read first by FreeDyn's rules, then as it was meant. */
#include <limits.h>
#include <string.h>

#include "base/number.h"
#include "convert/importer.h"

#define BLANKS " \t"

size_t fds_list_length(const char *text)
{
    size_t count = 0;
    for (text += strspn(text, ",;" BLANKS); *text; text += strspn(text, ",;" BLANKS)) {
        text += strcspn(text, ",;" BLANKS);
        count++;
    }
    return count;
}

bool fds_scan_list(const char *text, double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && *text++ != ',') return false;
        text += strspn(text, BLANKS);
        const size_t length = number_scan(text, &values[i]);
        if (length == 0 || !isfinite(values[i])) return false;
        text += length;
        text += strspn(text, BLANKS);
    }
    return *text == '\0';
}

bool fds_scan_meant_number(const char *text, size_t length, double *value)
{
    char copy[2 * NUMBER_TEXT_SIZE];
    if (length >= sizeof copy) return false;
    for (size_t i = 0; i < length; i++) {
        copy[i] = text[i];
        if (text[i] == ',') copy[i] = '.';
        if (text[i] == 'd' || text[i] == 'D') copy[i] = 'e';
    }
    copy[length] = '\0';
    return number_parse(copy, value);
}

static bool scan_separated(const char *text, const char *separators, double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        text += strspn(text, separators);
        const size_t length = strcspn(text, separators);
        if (!fds_scan_meant_number(text, length, &values[i])) return false;
        text += length;
    }
    return text[strspn(text, separators)] == '\0';
}

/* "1,500" is fifteen hundred to some, and one and a half to others. */
static bool may_group_thousands(const char *text)
{
    text += strspn(text, "+-");
    const size_t digits = strspn(text, "0123456789");
    return digits >= 1 && digits <= 3 && text[0] != '0' && text[digits] == ',' &&
           strspn(text + digits + 1, "0123456789") == 3 && text[digits + 4] == '\0';
}

static bool scan_meant_list(const char *text, double *values, size_t count)
{
    if (count == 1 && may_group_thousands(text)) return false;
    return scan_separated(text, ",;" BLANKS, values, count) || scan_separated(text, ";" BLANKS, values, count);
}

/* Reports a value that FreeDyn cannot read. `meant` is NULL unless it is evident. True: take what was meant. */
static bool settle(fds_importer *in, const fds_line *line, fds_need need, const char *expected, const char *meant)
{
    const char *problem = fds_text(in, "%s is not %s", fds_quote(in, line->text), expected);
    if (need == FDS_UNCHECKED) {
        const bool empty = !*line->value;
        fds_remark_at(in, line->number, empty ? FDS_HARMLESS : FDS_ANOTHER_MODEL,
                      fds_text(in, "%s, so FreeDyn takes the default", problem),
                      meant ? fds_text(in, "%s was meant", meant) : NULL);
        if (!in->author || empty) return false;
    } else if (meant) {
        fds_remark_at(in, line->number, FDS_REFUSED, fds_text(in, "%s, so FreeDyn refuses it", problem),
                      fds_text(in, "it is read as %s", meant));
    }
    if (!meant) fds_error(in, line->number, "have a value that cannot be read", problem, "correct the value");
    return meant != NULL;
}

static const char *list_text(fds_importer *in, const double *values, size_t count)
{
    enum { SHOWN = 9 };
    const char *text = "";
    for (size_t i = 0; i < count && i < SHOWN; i++)
        text = fds_text(in, "%s%s%s", text, i ? "," : "", number_exact(values[i]).text);
    return count > SHOWN ? fds_text(in, "%s,...", text) : text;
}

/* It may as well be a list where one number belongs, so only --reading author takes it for a decimal point. */
static bool refuses_decimal_comma(fds_importer *in, const fds_line *line, fds_need need, double meant)
{
    const char *comma = strchr(line->value, ',');
    if (!comma || !comma[1] || need == FDS_UNCHECKED || in->options->reading == FDS_READING_AUTHOR) return false;
    fds_error(in, line->number, "have a value that cannot be read",
              fds_text(in, "%s has a decimal comma, which FreeDyn refuses too", fds_quote(in, line->text)),
              fds_text(in, "write %s, or give --reading author", number_exact(meant).text));
    return true;
}

static bool read_numbers(fds_importer *in, const char *key, fds_need need, double *values, size_t count, bool whole)
{
    const fds_line *line = fds_find(in, key, need);
    double *read = line ? ARENA_NEW(in->arena, double, count) : NULL;
    if (!read) return false;
    if (!fds_scan_list(line->value, read, count) || (whole && strpbrk(line->value, ".eE"))) {
        bool evident = scan_meant_list(line->value, read, count);
        for (size_t i = 0; whole && i < count; i++)
            evident = evident && read[i] == floor(read[i]);
        if (evident && count == 1 && refuses_decimal_comma(in, line, need, read[0])) return false;
        const char *expected =
            count > 1 ? fds_text(in, "a list of %zu %snumbers with commas between them", count, whole ? "whole " : "")
            : whole   ? "a whole number"
                      : "a number such as 1.5 or 2e-3";
        if (!settle(in, line, need, expected, evident ? list_text(in, read, count) : NULL)) return false;
    }
    memcpy(values, read, count * sizeof *values);
    return true;
}

bool fds_reals(fds_importer *in, const char *key, fds_need need, double *values, size_t count)
{
    return read_numbers(in, key, need, values, count, false);
}

bool fds_integers(fds_importer *in, const char *key, fds_need need, int *values, size_t count)
{
    double *read = ARENA_NEW(in->arena, double, count);
    if (!read || !read_numbers(in, key, need, read, count, true)) return false;
    for (size_t i = 0; i < count; i++) {
        if (read[i] < 0 || read[i] > INT_MAX) {
            fds_error(in, fds_line_of(in, key), "have a value that cannot be read",
                      fds_text(in, "%s cannot be %s", key, number_exact(read[i]).text), "give a count, from 0");
            return false;
        }
        values[i] = (int)read[i];
    }
    return true;
}

double fds_real(fds_importer *in, const char *key, fds_need need, double fallback)
{
    fds_reals(in, key, need, &fallback, 1);
    return fallback;
}

mb_vec3 fds_vector(fds_importer *in, const char *key, fds_need need)
{
    double values[3] = {0};
    fds_reals(in, key, need, values, 3);
    return mb_vec3_load(values);
}

bool fds_flag(fds_importer *in, const char *key, fds_need need, bool fallback)
{
    static const char *const words[] = {"no", "yes", "false", "true", "0", "1", "off", "on", "n", "y", "nein", "ja"};
    const fds_line *line = fds_find(in, key, need);
    if (!line) return fallback;
    size_t i = 0;
    while (i < COUNT_OF(words) && !text_equal_any_case(line->value, words[i]))
        i++;
    if (i < 2 || settle(in, line, need, "yes or no", i < COUNT_OF(words) ? words[i % 2] : NULL)) return i % 2 == 1;
    return fallback;
}

int fds_choice(fds_importer *in, const char *key, const char *const *words)
{
    const fds_line *line = fds_find(in, key, FDS_REQUIRED);
    if (!line) return -1;
    const char *expected = "";
    int meant = -1;
    for (int i = 0; words[i]; i++) {
        if (text_equal(line->value, words[i])) return i;
        if (text_equal_any_case(line->value, words[i])) meant = i;
    }
    for (int i = 0; words[i]; i++)
        expected = fds_text(in, "%s%s%s", expected, i == 0 ? "" : words[i + 1] ? ", " : " or ", words[i]);
    settle(in, line, FDS_REQUIRED, expected, meant < 0 ? NULL : words[meant]);
    return meant;
}

/* Gram-Schmidt in the order x, y, z. */
bool fds_orthonormalise(const double columns[9], mb_mat3 *axes)
{
    const double dependent = 1e-12;
    mb_vec3 unit[3];
    for (size_t i = 0; i < 3; i++) {
        const mb_vec3 given = mb_vec3_load(columns + 3 * i);
        mb_vec3 rest = given;
        for (size_t k = 0; k < i; k++)
            rest = mb_add_scaled(rest, -mb_inner(unit[k], given), unit[k]);
        if (!(mb_norm(rest) > dependent * mb_norm(given))) return false;
        unit[i] = mb_unit(rest);
    }
    *axes = (mb_mat3){unit[0], unit[1], unit[2]};
    return true;
}

bool fds_make_right_handed(mb_mat3 *axes)
{
    const bool left_handed = mb_inner(mb_cross(axes->x, axes->y), axes->z) < 0;
    if (left_handed) axes->z = mb_scale(-1, axes->z);
    return left_handed;
}

bool fds_axes(fds_importer *in, const char *key, fds_need need, mb_mat3 *axes)
{
    const double noticeable = 1e-3; /* well above the six decimals of a file */
    double columns[9];
    *axes = mb_rotation(MB_NO_ROTATION);
    if (!fds_reals(in, key, need, columns, 9)) return false;
    if (!fds_orthonormalise(columns, axes)) {
        fds_error(in, fds_line_of(in, key), "have axes that are no frame",
                  fds_text(in, "the three axes of %s lie in one plane, or one is zero", key),
                  "give the x, y and z axis one after another");
        return false;
    }
    const double turn = fmax(mb_norm(mb_sub(axes->y, mb_unit(mb_vec3_load(columns + 3)))),
                             mb_norm(mb_sub(axes->z, mb_unit(mb_vec3_load(columns + 6)))));
    if (turn > noticeable)
        fds_remark_at(
            in, fds_line_of(in, key), FDS_CONVENTION,
            fds_text(in,
                     "the axes of %s are not at right angles; FreeDyn keeps x and turns the others by up to %s degrees",
                     key, number_rounded(2 * asin(turn / 2) * 180 / M_PI, 2).text),
            NULL);
    return true;
}
