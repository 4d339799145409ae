#include "tests/support/bare_hht.h"

#include "tests/support/testing.h"

void bare_hht_open(bare_hht *out, mb_model *model)
{
    *out = (bare_hht){.model = model, .course = {.settings = model->settings}};
    mb_course *c = &out->course;
    const mb_body_kind kind = model->euler_parameters ? MB_EULER_BODIES : MB_LIE_BODIES;
    assert_ok(mb_system_create(model, kind, mb_settings_are_legacy(&c->settings), &c->system, NULL), NULL);
    c->layout = mb_system_layout(c->system);
    assert_ok(mb_saddle_create(c->system, &c->saddle, NULL), NULL);
    assert_true(mb_motion_allocate(&c->arena, c->layout, &c->now));
    assert_ok(mb_initial_motion(c->saddle, &c->settings, &c->now, NULL, NULL), NULL);
    c->schedule = mb_schedule_start(&c->settings, &c->options, 0);
    assert_ok(mb_hht_integrator.create(c, &out->method, NULL), NULL);
}

void bare_hht_step(bare_hht *hht, double stop)
{
    assert_ok(mb_hht_integrator.step(hht->method, stop, NULL), NULL);
}

void bare_hht_close(bare_hht *hht)
{
    mb_hht_integrator.free(hht->method);
    mb_saddle_free(hht->course.saddle);
    mb_system_free(hht->course.system);
    arena_free(&hht->course.arena);
    mb_model_free(hht->model);
}
