/* tools/schemas/tables.c: prints the tables by which the program reads its files, as JSON. */
#include <json-c/json.h>
#include <stdio.h>

#include "base/number.h"
#include "findings/limits.h"
#include "model/load/tables.h"
#include "model/model.h"

#define NAMED(value) [value] = #value
static const char *const kinds[MB_OTHER + 1] = {NAMED(MB_REAL),           NAMED(MB_NONNEGATIVE),    NAMED(MB_POSITIVE),
                                                NAMED(MB_COUNT),          NAMED(MB_FLAG),           NAMED(MB_CHOICE),
                                                NAMED(MB_CHOICES),        NAMED(MB_VECTOR),         NAMED(MB_PER_AXIS),
                                                NAMED(MB_LOCATION),       NAMED(MB_ORIENTATION),    NAMED(MB_BODY),
                                                NAMED(MB_BODY_OR_GROUND), NAMED(MB_SPLINE),         NAMED(MB_MEASURE),
                                                NAMED(MB_JOINT),          NAMED(MB_CHARACTERISTIC), NAMED(MB_LAW),
                                                NAMED(MB_FILE),           NAMED(MB_SURFACE),        NAMED(MB_OTHER)};
static const char *const sections[MB_SECTIONS] = {NAMED(MB_MEASURES), NAMED(MB_JOINTS),  NAMED(MB_FORCES),
                                                  NAMED(MB_SENSORS),  NAMED(MB_DRIVERS), NAMED(MB_GEARS),
                                                  NAMED(MB_OUTPUTS)};

/* Under `key`, or at the end of a list if that is NULL. */
static json_object *put(json_object *parent, const char *key, json_object *value)
{
    if (key)
        json_object_object_add(parent, key, value);
    else
        json_object_array_add(parent, value);
    return value;
}

static void put_text(json_object *parent, const char *key, const char *text)
{
    put(parent, key, text ? json_object_new_string(text) : NULL);
}

static void put_number(json_object *parent, const char *key, double value)
{
    put(parent, key, isfinite(value) ? json_object_new_double_s(value, number_exact(value).text) : NULL);
}

static void put_fields(json_object *parent, const char *key, const mb_field *fields)
{
    json_object *list = put(parent, key, json_object_new_array());
    for (const mb_field *field = fields; field->key; field++) {
        json_object *entry = put(list, NULL, json_object_new_object());
        put_text(entry, "key", field->key);
        put_text(entry, "kind", kinds[field->kind]);
        put_text(entry, "help", field->help);
        put(entry, "required", json_object_new_boolean(field->required));
        json_object *choices = put(entry, "choices", json_object_new_array());
        for (const char *const *choice = field->choices; choice && *choice; choice++)
            put_text(choices, NULL, *choice);
    }
}

static void put_model(json_object *root)
{
    put_fields(root, "body", load_body_fields);
    put_fields(root, "flex", load_flexible_fields);
    put_fields(root, "shape", load_shape_fields);
    put_fields(root, "surface", load_surface_fields);
    put_fields(root, "spline", load_spline_fields);
    put_fields(root, "mass_check", load_check_fields[MB_EXPECT_MASS]);
    put_fields(root, "value_check", load_check_fields[MB_EXPECT_VALUE]);
    put_fields(root, "curve_check", load_check_fields[MB_EXPECT_CURVE]);
    put_fields(root, "solver", load_solver_fields);
    json_object *methods = put(root, "methods", json_object_new_object());
    for (size_t i = 0; load_method_at(i); i++) {
        json_object *entry = put(methods, load_method_at(i)->name, json_object_new_object());
        put(entry, "adapts", json_object_new_boolean(load_method_at(i)->adapts));
        put_fields(entry, "fields", load_method_at(i)->fields);
    }
    json_object *elements = put(root, "elements", json_object_new_array());
    for (const mb_element_type *const *type = mb_element_types; *type; type++) {
        json_object *entry = put(elements, NULL, json_object_new_object());
        put_text(entry, "name", (*type)->name);
        put_text(entry, "section", sections[(*type)->section]);
        put_text(entry, "help", (*type)->help);
        put_fields(entry, "fields", (*type)->fields);
    }
}

int main(void)
{
    json_object *root = json_object_new_object();
    put_model(root);
    json_object *checks = put(root, "checks", json_object_new_array());
    for (check_id check = 0; check < CHECK_COUNT; check++)
        put_text(checks, NULL, check_name(check));
    json_object *limits = put(root, "limits", json_object_new_object());
    for (limit_id limit = 0; limit < LIMIT_COUNT; limit++)
        put_number(limits, limit_name(limit), limits_default().of[limit]);
    const bool failed = puts(json_object_to_json_string(root)) < 0;
    json_object_put(root);
    return failed;
}
