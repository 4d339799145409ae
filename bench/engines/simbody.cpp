/* bench/engines/simbody.cpp: Simbody as an engine. It has no model format, so this reads the lines that simbody.py
 * writes. Points are global at the start, and body 0 is the ground. */
#include <fstream>
#include <iostream>
#include <map>
#include <memory>

#include <Simbody.h>

#include "bench/engines/engine.h"

using namespace SimTK;

struct engine {
    MultibodySystem system;
    SimbodyMatterSubsystem matter{system};
    GeneralForceSubsystem forces{system};
    std::vector<MobilizedBody> bodies{matter.Ground()};
    std::vector<Transform> poses{Transform()};
    std::vector<Vec3> spins{Vec3(0)}; // against the parent, in the body's axes
    std::map<std::string, std::string> settings;
    State start;
    double interval;
    std::vector<Vector> samples;

    bool has(const std::string &key) const
    {
        return settings.count(key);
    }
    bool is(const std::string &key, const char *value) const
    {
        return has(key) && settings.at(key) == value;
    }
    double number(const std::string &key) const
    {
        return std::stod(settings.at(key));
    }
    Vec3 local(int body, const Vec3 &point) const
    {
        return ~poses.at(body) * point;
    }
};

static Vec3 read_vector(std::istream &in)
{
    Vec3 v;
    in >> v[0] >> v[1] >> v[2];
    return v;
}

static void read_body(engine &e, std::istream &in)
{
    std::string joint;
    int parent;
    double mass, angle;
    in >> joint >> parent >> mass >> angle;
    const Vec3 moments = read_vector(in), centre = read_vector(in), pivot = read_vector(in);
    e.spins.push_back(read_vector(in));
    const Transform pose(Rotation(angle, ZAxis), centre);
    const Transform on_parent = ~e.poses.at(parent) * Transform(pose.R(), pivot);
    // Simbody skips work for a body whose origin is its joint, so the centre of mass is offset instead.
    const Vec3 offset = ~pose.R() * (centre - pivot);
    const Body::Rigid body(MassProperties(mass, offset, Inertia(moments).shiftFromMassCenter(-offset, mass)));
    if (joint == "hinge")
        e.bodies.push_back(MobilizedBody::Pin(e.bodies.at(parent), on_parent, body, Transform()));
    else if (e.is("ball", "gimbal"))
        e.bodies.push_back(MobilizedBody::Gimbal(e.bodies.at(parent), on_parent, body, Transform()));
    else
        e.bodies.push_back(MobilizedBody::Ball(e.bodies.at(parent), on_parent, body, Transform()));
    e.poses.emplace_back(pose.R(), pivot);
}

static void read_pin(engine &e, std::istream &in)
{
    int a, b;
    in >> a >> b;
    const Vec3 point = read_vector(in), on_a = e.local(a, point), on_b = e.local(b, point);
    if (e.is("pin", "ball")) {
        Constraint::Ball(e.bodies.at(a), on_a, e.bodies.at(b), on_b);
        return;
    }
    Constraint::PointInPlane(e.bodies.at(a), UnitVec3(XAxis), on_a[0], e.bodies.at(b), on_b);
    Constraint::PointInPlane(e.bodies.at(a), UnitVec3(YAxis), on_a[1], e.bodies.at(b), on_b);
}

static void read_spring(engine &e, std::istream &in)
{
    int body;
    double stiffness, length;
    in >> body >> stiffness >> length;
    const Vec3 point = read_vector(in), anchor = read_vector(in);
    Force::TwoPointLinearSpring(e.forces, e.bodies.at(body), e.local(body, point), e.bodies[0], anchor, stiffness,
                                length);
}

static void read_model(engine &e, std::istream &in)
{
    for (std::string word; in >> word;) {
        if (word == "body")
            read_body(e, in);
        else if (word == "loop")
            read_pin(e, in);
        else if (word == "spring")
            read_spring(e, in);
        else if (word == "gravity")
            Force::UniformGravity(e.forces, e.matter, read_vector(in));
        else if (word == "torque")
            Force::ConstantTorque(e.forces, e.bodies.at(1), read_vector(in));
        else
            in >> e.settings[word];
    }
}

engine *engine_open(const char *path, size_t samples, double interval)
try {
    auto e = std::make_unique<engine>();
    std::ifstream in(path);
    read_model(*e, in);
    e->forces.setNumberOfThreads(1);
    e->start = e->system.realizeTopology();
    e->system.realizeModel(e->start);
    for (size_t i = 1; i < e->bodies.size(); i++)
        e->bodies[i].setUToFitAngularVelocity(e->start, e->spins[i]);
    e->interval = interval;
    e->samples.resize(samples);
    return e.release();
} catch (const std::exception &error) {
    std::cerr << path << ": " << error.what() << '\n';
    return nullptr;
}

static Integrator *new_integrator(const engine &e)
{
    const std::string &name = e.settings.at("method");
    if (name == "Merson") return new RungeKuttaMersonIntegrator(e.system);
    if (name == "Feldberg") return new RungeKuttaFeldbergIntegrator(e.system);
    if (name == "RK3") return new RungeKutta3Integrator(e.system);
    if (name == "RK2") return new RungeKutta2Integrator(e.system);
    if (name == "Verlet") return new VerletIntegrator(e.system);
    if (name == "SemiExplicitEuler2") return new SemiExplicitEuler2Integrator(e.system);
    if (name == "Adams") return new CPodesIntegrator(e.system, CPodes::Adams, CPodes::Functional);
    return new CPodesIntegrator(e.system, CPodes::BDF, CPodes::Newton);
}

bool engine_run(engine *e)
try {
    const std::unique_ptr<Integrator> integrator(new_integrator(*e));
    if (e->has("step")) integrator->setFixedStepSize(e->number("step"));
    if (e->has("tolerance")) integrator->setAccuracy(e->number("tolerance"));
    if (e->has("constraints")) integrator->setConstraintTolerance(e->number("constraints"));
    integrator->setUseInfinityNorm(e->is("norm", "infinity"));
    integrator->setAllowInterpolation(!e->is("samples", "stepped"));
    integrator->setProjectInterpolatedStates(!e->is("samples", "unprojected"));
    integrator->initialize(e->start);
    for (size_t sample = 0; sample < e->samples.size(); sample++) {
        const double t = e->interval * double(sample + 1);
        while (integrator->getTime() < t)
            integrator->stepTo(t);
        e->samples[sample] = integrator->getState().getY();
    }
    return true;
} catch (const std::exception &) {
    return false;
}

size_t engine_body_count(const engine *e)
{
    return e->bodies.size() - 1;
}

void engine_sample(engine *e, size_t sample, double *numbers)
try {
    State state = e->start;
    state.updY() = e->samples[sample];
    e->system.realize(state, Stage::Velocity);
    for (size_t i = 1; i < e->bodies.size(); i++, numbers += BODY_NUMBERS) {
        const MobilizedBody &body = e->bodies[i];
        const Vec3 centre = body.getBodyMassCenterStation(state);
        const Rotation &axes = body.getBodyRotation(state);
        Vec3::updAs(numbers) = body.findStationLocationInGround(state, centre);
        Vec4::updAs(numbers + 3) = axes.convertRotationToQuaternion().asVec4();
        Vec3::updAs(numbers + POSE_NUMBERS) = body.findStationVelocityInGround(state, centre);
        Vec3::updAs(numbers + POSE_NUMBERS + 3) = ~axes * body.getBodyAngularVelocity(state);
    }
} catch (const std::exception &) {
    numbers[0] = NaN; // The run has blown up.
}

void engine_close(engine *e)
{
    delete e;
}
