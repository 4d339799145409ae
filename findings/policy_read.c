/* findings/policy_read.c: one plumbline.yaml. Whatever is not understood is an error, since a line that was passed over
 * would have a model judged by other rules than its owner wrote. Each function returns false after its error. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/format.h"
#include "base/number.h"
#include "base/text.h"
#include "findings/policy.h"
#include "model/yaml.h"

#define UNUSABLE "have a " POLICY_FILE " that cannot be used"

typedef struct {
    arena *arena;
    const char *path;
    diag *diag;
} reader;

static bool refuse(const reader *r, const doc_node *at, const char *remedy, const char *format, ...) PRINTF_LIKE(4, 5);
static bool refuse(const reader *r, const doc_node *at, const char *remedy, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = format_new_list(format, arguments);
    va_end(arguments);
    diag_error(r->diag, at->where, "%s", message ? message : format);
    if (remedy) diag_remedy(r->diag, "%s", remedy);
    diag_cause(r->diag, UNUSABLE);
    free(message);
    return false;
}

/* The position of `word` among the choices; -1 after an error that suggests the nearest. */
static int choose(const reader *r, const doc_node *at, const char *word, const char *noun, const char *const *choices,
                  size_t count)
{
    const char *all = "the choices are";
    for (size_t i = 0; i < count; i++) {
        if (text_equal(word, choices[i])) return (int)i;
        if (all) all = arena_format(r->arena, "%s%s %s", all, i ? "," : "", choices[i]);
    }
    const char *closest = word ? text_closest(word, choices, count) : NULL;
    refuse(r, at, closest ? arena_format(r->arena, "did you mean \"%s\"?", closest) : all, "there is no %s \"%s\"",
           noun, word ? word : "");
    return -1;
}

/* An empty value counts as a map without entries. */
static bool has_only(const reader *r, const doc_node *map, const char *noun, const char *const *keys, size_t count)
{
    if (map->kind != DOC_MAP && map->kind != DOC_NULL)
        return refuse(r, map, arena_format(r->arena, "write lines such as \"%s: ...\", indented below it", keys[0]),
                      "%s must hold keys with their values", map->key ? map->key : "a waiver");
    for (size_t i = 0; i < map->children.count; i++)
        if (choose(r, map->children.items[i], map->children.items[i]->key, noun, keys, count) < 0) return false;
    return true;
}

/* Values, unlike keys, may have any letter case: "FreeDyn". */
static int choose_value(const reader *r, const doc_node *node, const char *const *choices, size_t count)
{
    for (size_t i = 0; node->text && i < count; i++)
        if (text_equal_any_case(node->text, choices[i])) return (int)i;
    return choose(r, node, node->text, node->key, choices, count);
}

static bool read_positive(const reader *r, const doc_node *node, double *out)
{
    *out = node->number;
    const bool is_number = node->kind == DOC_NUMBER || (node->kind == DOC_TEXT && number_parse(node->text, out));
    if (is_number && *out > 0 && isfinite(*out)) return true;
    return refuse(r, node, "write it with a decimal point and without a unit, as 0.02 or 2e-3",
                  "%s must be a number above 0, not \"%s\"", node->key, node->text ? node->text : "");
}

/* An absent node leaves *out as it is. */
static bool read_text(const reader *r, const doc_node *node, const char **out)
{
    if (!node) return true;
    char *text = node->kind == DOC_NULL ? NULL : arena_text(r->arena, node->text);
    *out = text ? text_trim(text) : NULL;
    return (*out && **out) || refuse(r, node, "write it after the colon", "%s must be a text", node->key);
}

static bool read_limits(const reader *r, const doc_node *map, check_limits *out)
{
    const char *names[LIMIT_COUNT];
    for (size_t i = 0; i < LIMIT_COUNT; i++)
        names[i] = limit_name((limit_id)i);
    if (!has_only(r, map, "limit", names, LIMIT_COUNT)) return false;
    for (size_t i = 0; i < LIMIT_COUNT; i++) {
        const doc_node *node = doc_get(map, names[i]);
        if (node && !read_positive(r, node, &out->of[i])) return false;
    }
    return true;
}

static bool read_units(const reader *r, const doc_node *map, record_units *out)
{
    static const char *const keys[] = {"length", "mass", "time"};
    return has_only(r, map, "unit label", keys, COUNT_OF(keys)) && read_text(r, doc_get(map, "length"), &out->length) &&
           read_text(r, doc_get(map, "mass"), &out->mass) && read_text(r, doc_get(map, "time"), &out->time);
}

static bool read_reading(const reader *r, const doc_node *node, policy_reading *out)
{
    static const char *const readings[] = {"freedyn", "author"};
    const int chosen = choose_value(r, node, readings, COUNT_OF(readings));
    *out = chosen == 0 ? POLICY_READING_FREEDYN : POLICY_READING_AUTHOR;
    return chosen >= 0;
}

static bool read_date(const reader *r, const doc_node *node, const char **out)
{
    time_t day;
    if (!read_text(r, node, out)) return false;
    return (clock_read(*out, &day) && text_equal(clock_date(day).text, *out)) ||
           refuse(r, node, "write year, month and day, as 2031-01-31", "\"%s\" is no date that can be read", *out);
}

static bool read_check(const reader *r, const doc_node *node, check_id *out)
{
    const char *names[CHECK_COUNT];
    for (size_t i = 0; i < CHECK_COUNT; i++)
        names[i] = check_name((check_id)i);
    const int chosen = choose_value(r, node, names, CHECK_COUNT);
    if (chosen < 0) return false;
    *out = (check_id)chosen;
    if (*out == CHECK_BASELINE)
        return refuse(r, node, "accept the new results, or change the limit \"baseline\"",
                      "a drift from the baseline cannot be waived");
    if (*out == CHECK_RUN || *out == CHECK_CONVERSION)
        return refuse(r, node, "mend the model", "\"%s\" has no figure, so it cannot be waived", node->text);
    return true;
}

static bool read_waiver(const reader *r, const doc_node *map, waiver_list *list)
{
    enum { REQUIRED = 4 };
    static const char *const keys[] = {"check", "reason", "ceiling", "expires", "part", "element"};
    if (!has_only(r, map, "key", keys, COUNT_OF(keys))) return false;
    for (size_t i = 0; i < REQUIRED; i++)
        if (!doc_get(map, keys[i]))
            return refuse(r, map, "a waiver needs check, reason, ceiling and expires", "this waiver lacks \"%s\"",
                          keys[i]);
    waiver *out = ARENA_PUSH(r->arena, *list);
    if (!out) return false;
    out->where = (diag_place){r->path, map->where.line};
    return read_check(r, doc_get(map, "check"), &out->check) && read_text(r, doc_get(map, "reason"), &out->reason) &&
           read_positive(r, doc_get(map, "ceiling"), &out->ceiling) &&
           read_date(r, doc_get(map, "expires"), &out->expires) && read_text(r, doc_get(map, "part"), &out->part) &&
           read_text(r, doc_get(map, "element"), &out->element);
}

static bool read_waivers(const reader *r, const doc_node *node, waiver_list *out)
{
    if (node->kind != DOC_LIST && node->kind != DOC_NULL)
        return refuse(r, node, "begin each waiver with a dash: \"- check: energy\"", "waivers must be a list");
    for (size_t i = 0; i < node->children.count; i++)
        if (!read_waiver(r, node->children.items[i], out)) return false;
    return true;
}

/* As paths are written on Windows too, and with "./" before or a slash after. */
static const char *plain_pattern(arena *a, const char *key)
{
    char *pattern = arena_text(a, key);
    if (!pattern) return NULL;
    for (char *c = strchr(pattern, '\\'); c; c = strchr(c, '\\'))
        *c = '/';
    while (text_starts_with(pattern, "./"))
        pattern += strlen("./");
    if (text_ends_with(pattern, "/")) pattern[strlen(pattern) - 1] = '\0';
    return pattern;
}

static bool read_section(const reader *r, const doc_node *map, bool is_top, policy_sections *list)
{
    enum { ONLY_AT_TOP = 2 };
    static const char *const keys[] = {"limits", "units", "reading", "waivers", "models", "format"};
    policy_section *out = ARENA_PUSH(r->arena, *list);
    if (!out || !has_only(r, map, "key", keys, COUNT_OF(keys) - (is_top ? 0 : ONLY_AT_TOP))) return false;
    out->pattern = is_top ? NULL : plain_pattern(r->arena, map->key);
    out->where = (diag_place){r->path, map->where.line};
    if (out->pattern && (!*out->pattern || strchr("./", *out->pattern) || strstr(out->pattern, "/.")))
        return refuse(r, map, "give the model's path from the folder of this file, as rigs/crank",
                      "\"%s\" is no path below this folder", map->key);
    const doc_node *limits = doc_get(map, "limits"), *units = doc_get(map, "units");
    const doc_node *reading = doc_get(map, "reading"), *waivers = doc_get(map, "waivers");
    return (!limits || read_limits(r, limits, &out->limits)) && (!units || read_units(r, units, &out->units)) &&
           (!reading || read_reading(r, reading, &out->reading)) &&
           (!waivers || read_waivers(r, waivers, &out->waivers));
}

static bool read_file(const reader *r, const doc_node *root, policy_sections *out)
{
    const doc_node *format = doc_get(root, "format"), *models = doc_get(root, "models");
    if (format && format->kind != DOC_NUMBER) return refuse(r, format, "write format: 1", "format must be a number");
    if (format && format->number != POLICY_FORMAT)
        return refuse(r, format, "use the plumbline that it was written for", "this plumbline reads only format %d",
                      POLICY_FORMAT);
    if (!read_section(r, root, true, out)) return false;
    if (models && models->kind != DOC_MAP && models->kind != DOC_NULL)
        return refuse(r, models, "write a line such as \"rigs/crank:\" for each, without a dash",
                      "models must hold the models' paths as keys");
    for (size_t i = 0; models && i < models->children.count; i++)
        if (!read_section(r, models->children.items[i], false, out)) return false;
    return true;
}

mb_status policy_read(arena *a, const char *path, policy_sections *out, diag *d)
{
    const reader r = {a, arena_text(a, path), d};
    doc *tree = NULL;
    mb_status status = doc_read_yaml(path, &tree, d);
    if (status != MB_OK) diag_cause(d, UNUSABLE);
    if (status == MB_OK && !read_file(&r, tree->root, out)) status = MB_BAD_INPUT;
    doc_free(tree);
    return a->failed ? diag_no_memory(d) : status;
}
