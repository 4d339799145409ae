/* bench/engines/mujoco.cpp: MuJoCo as an engine, through the library inside its Python package, so that no Python runs.
 * The model's first keyframe holds the start, and its one custom number a torque on the first hinge. */
#include <cmath>
#include <cstdio>
#include <vector>

#include <mujoco/mujoco.h>

#include "bench/engines/engine.h"

struct engine {
    mjModel *model;
    long steps_per_sample;
    std::vector<std::vector<mjtNum>> positions, velocities;
};

engine *engine_open(const char *path, size_t samples, double interval)
{
    char message[1000];
    mjModel *m = mj_loadXML(path, nullptr, message, sizeof message);
    if (!m) {
        std::fprintf(stderr, "%s: %s\n", path, message);
        return nullptr;
    }
    mju_user_warning = [](const char *) {}; // An unstable step is a usual outcome of the search.
    return new engine{m,
                      std::lround(interval / m->opt.timestep),
                      {samples, std::vector<mjtNum>(m->nq)},
                      {samples, std::vector<mjtNum>(m->nv)}};
}

static bool is_stable(const mjData *d)
{
    return !d->warning[mjWARN_BADQPOS].number && !d->warning[mjWARN_BADQVEL].number &&
           !d->warning[mjWARN_BADQACC].number;
}

bool engine_run(engine *e)
{
    const mjModel *m = e->model;
    mjData *d = mj_makeData(m);
    mju_copy(d->qvel, m->key_qvel, m->nv);
    d->qfrc_applied[0] = m->numeric_data[0];
    for (size_t sample = 0; sample < e->positions.size() && is_stable(d); sample++) {
        for (long step = 0; step < e->steps_per_sample; step++)
            mj_step(m, d);
        mju_copy(e->positions[sample].data(), d->qpos, m->nq);
        mju_copy(e->velocities[sample].data(), d->qvel, m->nv);
    }
    const bool solved = is_stable(d);
    mj_deleteData(d);
    return solved;
}

size_t engine_body_count(const engine *e)
{
    return e->model->nbody - 1;
}

/* MuJoCo numbers bodies depth first, so they are found by their names, b0, b1 and so on. */
void engine_sample(engine *e, size_t sample, double *numbers)
{
    const mjModel *m = e->model;
    mjData *d = mj_makeData(m);
    mju_copy(d->qpos, e->positions[sample].data(), m->nq);
    mju_copy(d->qvel, e->velocities[sample].data(), m->nv);
    mj_kinematics(m, d);
    mj_comPos(m, d);
    mj_comVel(m, d);
    for (size_t i = 0; i < engine_body_count(e); i++, numbers += BODY_NUMBERS) {
        char name[32];
        std::snprintf(name, sizeof name, "b%zu", i);
        const int body = mj_name2id(m, mjOBJ_BODY, name);
        mjtNum global[6], local[6]; // angular, then linear
        mj_objectVelocity(m, d, mjOBJ_XBODY, body, global, 0);
        mj_objectVelocity(m, d, mjOBJ_XBODY, body, local, 1);
        mju_copy3(numbers, d->xpos + 3 * body);
        mju_copy4(numbers + 3, d->xquat + 4 * body);
        mju_copy3(numbers + POSE_NUMBERS, global + 3);
        mju_copy3(numbers + POSE_NUMBERS + 3, local);
    }
    mj_deleteData(d);
}

void engine_close(engine *e)
{
    mj_deleteModel(e->model);
    delete e;
}
