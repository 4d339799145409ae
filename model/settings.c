#include "model/settings.h"

#include "base/number.h"
#include "base/text.h"

bool mb_settings_are_static(const mb_settings *s)
{
    return text_equal(s->type, "static");
}

const char *mb_settings_profile(const mb_settings *s)
{
    if (mb_settings_are_legacy(s)) return "legacy";
    return !s->keep_order && (s->controller == MB_CONTROLLER_LEGACY || !s->adaptive) ? "v2" : "modern";
}

static void add_figure(text_buffer *line, const char *label, double value)
{
    text_format(line, ", %s %s", label, number_rounded(value, 6).text);
}

static void describe_hht(text_buffer *line, const mb_settings *s)
{
    if (s->form == MB_FORM_NEGRUT) text_add(line, " in Negrut's form");
    if (s->rho_inf >= 0)
        add_figure(line, "rho_inf", s->rho_inf);
    else
        add_figure(line, "alpha", s->alpha);
    if (s->adaptive) add_figure(line, "tolerance", s->eps);
}

static void describe_acceleration_form(text_buffer *line, const mb_settings *s)
{
    if (s->rtol > 0) add_figure(line, "rtol", s->rtol);
    if (s->rtol > 0) add_figure(line, "atol", s->atol);
    if (s->energy_tol > 0) add_figure(line, "energy_tol", s->energy_tol);
    if (mb_settings_use_baumgarte(s)) add_figure(line, "Baumgarte", s->baumgarte_alpha);
    if (s->baumgarte_beta != s->baumgarte_alpha)
        text_format(line, " and %s", number_rounded(s->baumgarte_beta, 6).text);
    if (s->compliance > 0) add_figure(line, "compliance", s->compliance);
}

const char *mb_settings_describe(arena *a, const mb_settings *s)
{
    text_buffer line = {0};
    text_add(&line, s->type);
    (text_equal(s->type, "HHT") ? describe_hht : describe_acceleration_form)(&line, s);
    const char *fixed = mb_settings_are_static(s) ? "load step" : "fixed step";
    if (!s->adaptive || s->step < s->end_time) add_figure(&line, s->adaptive ? "steps up to" : fixed, s->step);
    if (s->newton == MB_NEWTON_FIXED) add_figure(&line, "Newton corrections per step:", s->newton_iterations);
    if (s->statics) text_add(&line, ", from equilibrium");
    add_figure(&line, "to t =", s->end_time);
    const char *result = line.failed ? NULL : arena_text(a, text_view(&line));
    text_free(&line);
    return result;
}
