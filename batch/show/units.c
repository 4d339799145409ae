#include "batch/show/units.h"

#include <string.h>

#include "base/text.h"

typedef struct {
    const char *stem;
    const char *form; /* with L, M and T for the labels of length, mass and time */
} channel_unit;

static const channel_unit of_bodies[] = {{"R", "L"},
                                         {"Rdot", "L/T"},
                                         {"Rddot", "L/T²"},
                                         {"omega", "rad/T"},
                                         {"omega_body", "rad/T"},
                                         {"omegadot", "rad/T²"},
                                         {"omegadot_body", "rad/T²"},
                                         {"yaw", "rad"},
                                         {"pitch", "rad"},
                                         {"roll", "rad"},
                                         {"T", "M L²/T²"},
                                         {"V", "M L²/T²"},
                                         {"E", "M L²/T²"},
                                         {"H", "M L²/T"},
                                         {0}};
/* A plain `force` or `torque` is left out: that of a driver or a stop may be either. */
static const channel_unit of_elements[] = {{"body1_force", "M L/T²"},
                                           {"body2_force", "M L/T²"},
                                           {"body1_moment", "M L²/T²"},
                                           {"body2_moment", "M L²/T²"},
                                           {0}};

static const char *fill_in(arena *a, const char *form, const record_units *units)
{
    const char *unit = "";
    for (const char *at = form; unit && *at; at++) {
        const char letter[] = {*at, '\0'};
        const char *piece = *at == 'L' ? units->length : *at == 'M' ? units->mass : *at == 'T' ? units->time : letter;
        unit = piece ? arena_format(a, "%s%s", unit, piece) : NULL;
    }
    return unit;
}

static bool is_body(const frame_layout *layout, const char *name)
{
    for (size_t i = 0; i < layout->body_count; i++)
        if (text_equal(layout->bodies[i].name, name)) return true;
    return false;
}

const char *units_of_channel(arena *a, const record_units *units, const frame_layout *layout, const char *channel)
{
    const char *dot = strrchr(channel, '.');
    if (!dot) return NULL;
    const bool has_axis = text_ends_with(dot, "_x") || text_ends_with(dot, "_y") || text_ends_with(dot, "_z");
    const char *owner = arena_slice(a, channel, (size_t)(dot - channel));
    const char *stem = arena_slice(a, dot + 1, strlen(dot + 1) - (has_axis ? strlen("_x") : 0));
    for (const channel_unit *known = is_body(layout, owner) ? of_bodies : of_elements; known->stem; known++)
        if (text_equal(known->stem, stem)) return fill_in(a, known->form, units);
    return NULL;
}
