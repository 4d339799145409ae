/* Laws in the variables x and y and the spline `table`, from their text to the values of a tape. */
#include "base/text.h"
#include "model/expr/parse.h"
#include "model/expr/tape_lanes.h"
#include "tests/support/testing.h"

typedef struct {
    expr_graph *graph;
    arena arena;
    spline table;
} fixture;

static int set_up(void **state)
{
    fixture *f = test_calloc(1, sizeof *f);
    *state = f;
    f->graph = expr_graph_create();
    return !spline_fit(&f->arena, SPLINE_ZERO_CLAMPED, (double[]){0, 1, 2, 4, 5}, (double[]){0, 2, 1, 5, 4}, 5,
                       &f->table);
}

static int tear_down(void **state)
{
    fixture *f = *state;
    expr_graph_free(f->graph);
    arena_free(&f->arena);
    test_free(f);
    return 0;
}

static bool find_value(void *context, const char *name, expr *out)
{
    *out = expr_variable(((fixture *)context)->graph, *name == 'y');
    return text_equal(name, "x") || text_equal(name, "y");
}

static const spline *find_curve(void *context, const char *name)
{
    return text_equal(name, "table") ? &((fixture *)context)->table : NULL;
}

static mb_status try_parse(fixture *f, const char *text, expr *out, diag *d)
{
    const expr_scope scope = {.context = f, .value = find_value, .curve = find_curve, .allowed = "x and y"};
    return expr_parse(f->graph, text, &scope, (diag_place){"model.yaml", 7}, out, d);
}

static expr parse(fixture *f, const char *text)
{
    diag d = {0};
    expr result;
    assert_ok(try_parse(f, text, &result, &d), &d);
    return result;
}

static double value_at(expr of, double x, double y)
{
    arena a = {0};
    expr_tape tape;
    assert_true(expr_tape_compile(&a, &of, 1, &tape));
    for (size_t i = 0; i < tape.variable_count; i++)
        tape.values[i] = tape.variables[i] == 0 ? x : y;
    expr_tape_run(&tape);
    const double value = tape.values[tape.results[0]];
    arena_free(&a);
    return value;
}

/* At x = 0.5, y = 2: by hand, from tables of the functions, or for grads from FreeDyn. */
static const struct {
    const char *text;
    double value;
} laws[] = {
    {"-y^2", -4},
    {"y^3^2", 512},
    {"y**-2", 0.25},
    {"y^-y^2", 0.0625},
    {"y^-3*2", 0.25},
    {"12/-y*3", -18},
    {"--y", 2},
    {"1 - y - 3", -4},
    {"8 / y / y", 2},
    {"+y * (1 + x)", 3},
    {"1_000 * x + .5e1 + 3. + 00", 508},
    {"-x - y", -2.5},
    {"-x + -y", -2.5},
    {"-x + y", 1.5},
    {"x - -y", 2.5},
    {"-x * -y", 1},
    {"-x / y", -0.25},
    {"x < y", 1},
    {"y <= 1", 0},
    {"x > y", 0},
    {"y + 1 >= x", 1},
    {"x == y", 0},
    {"x != y", 1},
    {"y^x", M_SQRT2},
    {"sin(pi * x / 3)", 0.5},
    {"cos(pi * x / 1.5)", 0.5},
    {"tan(pi * x / 2)", 1},
    {"cot(x)", 1.830487721712452},
    {"sec(pi * x / 1.5)", 2},
    {"csc(pi * x / 3)", 2},
    {"asin(x)", M_PI / 6},
    {"acos(x)", M_PI / 3},
    {"atan(x * y)", M_PI / 4},
    {"atan2(y, -4 * x)", 0.75 * M_PI},
    {"sinh(log(y))", 0.75},
    {"cosh(log(y))", 1.25},
    {"tanh(log(y))", 0.6},
    {"asinh(1.5 * x)", M_LN2},
    {"acosh(2.5 * x)", M_LN2},
    {"atanh(1.2 * x)", M_LN2},
    {"sinc(pi * x)", M_2_PI},
    {"sinc(x)", 0.958851077208406},
    {"exp(x * y)", M_E},
    {"expm1(x * y)", M_E - 1},
    {"log10(50 * y)", 2},
    {"log2(x)", -1},
    {"log1p(x * y)", M_LN2},
    {"logn(16 * x, y)", 3},
    {"sqrt(y)", M_SQRT2},
    {"pow(y, 6 * x)", 8},
    {"root(4 * y, 3)", 2},
    {"hypot(6 * x, 2 * y)", 5},
    {"abs(x - y)", 1.5},
    {"sign(x - y)", -1},
    {"floor(-x)", -1},
    {"ceil(x)", 1},
    {"trunc(-3 * x)", -1},
    {"frac(-3 * x)", -0.5},
    {"round(-1.7 * x)", -1},
    {"roundn(y / 3, 2)", 0.67},
    {"mod(-14 * x, 1.5 * y)", -1},
    {"min(y, x, 1)", 0.5},
    {"max(x, y)", 2},
    {"sum(x, y, 1)", 3.5},
    {"mul(x, y, 3)", 3},
    {"avg(x, y, 5)", 2.5},
    {"clamp(1, x, y)", 1},
    {"clamp(0, y, x)", 0.5},
    {"clamp(0, x, y)", 0.5},
    {"inrange(0, x, y)", 1},
    {"inrange(0, y, x)", 0},
    {"iclamp(0, x, y)", 0},
    {"iclamp(-5, x, y)", 2},
    {"iclamp(1, x, y)", 0.5},
    {"if_else(x < y, x, log(-y))", 0.5},
    {"not(x)", 0},
    {"equal(x, x + 1e-12)", 1},
    {"not_equal(x, y)", 1},
    {"erf(x)", 0.5204998778130465},
    {"erfc(x)", 0.4795001221869535},
    {"ncdf(y)", 0.9772498680518208},
    {"deg2rad(90 * y)", M_PI},
    {"rad2deg(pi * x)", 90},
    {"deg2grad(45 * y)", 200},
    {"grad2deg(50 * y)", 45},
    {"shl(x, 3)", 4},
    {"shr(y, 2)", 0.5},
    {"table(x)", 0.8974609375},
    {"step(x, 0, 0, y, 1)", 0.04892730712890625},
    {"step(x, 0, 0, y, 1, 'cosine')", 0.1464466094067262},
    {"step(x, 0, 1, y, 3, \"cubic\")", 1.3125},
    {"step(x, 0, 1, y, 3, 'hard')", 3},
    {"step(x, 1, y, 2, 3)", 2},
    {"step(y, 0, 1, 1, x)", 0.5},
};

static void laws_have_their_values(void **state)
{
    for (size_t i = 0; i < COUNT_OF(laws); i++)
        testing_near(value_at(parse(*state, laws[i].text), 0.5, 2), laws[i].value, 2e-15 * fmax(1, fabs(laws[i].value)),
                     laws[i].text, __FILE__, __LINE__);
}

static void values_at_jumps_are_freedyns(void **state)
{
    assert_near(value_at(parse(*state, "round(-5 * x)"), 0.5, 0), -3, 0);
    assert_near(value_at(parse(*state, "sign(x) + x^y"), 0, 0), 1, 0);
    assert_near(value_at(parse(*state, "step(x, 1, 5, 2, 7, 'hard') + inrange(1, x, 1)"), 1, 0), 8, 0);
}

/* Against a central difference of fourth order, whose error at this step is below 1e-9 of the values. */
static void assert_derivatives(expr of, double x, double y, int orders, const char *text)
{
    for (int32_t variable = 0; variable < 2 && orders > 0; variable++) {
        const double h = 1e-4, dx = variable == 0 ? h : 0, dy = h - dx;
        const double near = value_at(of, x + dx, y + dy) - value_at(of, x - dx, y - dy);
        const double far = value_at(of, x + 2 * dx, y + 2 * dy) - value_at(of, x - 2 * dx, y - 2 * dy);
        const double expected = (8 * near - far) / (12 * h);
        const expr derivative = expr_derivative(of, variable);
        testing_near(value_at(derivative, x, y), expected, 1e-8 * (1 + fabs(expected) + fabs(value_at(of, x, y))), text,
                     __FILE__, __LINE__);
        assert_derivatives(derivative, x, y, orders - 1, text);
    }
}

static void three_derivatives_of_every_function_equal_differences(void **state)
{
    for (size_t i = 0; i < COUNT_OF(laws); i++)
        assert_derivatives(parse(*state, laws[i].text), 0.5, 2, 3, laws[i].text);
}

static void write_random_law(text_buffer *b, random_state *r, int depth)
{
    static const char *const leaves[] = {"x", "y", "-x", "0", "1", "-1", "0.7", "x * y"};
    static const char *const shapes[] = {"@ + @",
                                         "@ - @",
                                         "@ * @",
                                         "-@",
                                         "@ / (2 + sin(@))",
                                         "atan(@)",
                                         "sin(@)^3",
                                         "hypot(1, @)",
                                         "atan2(@, 2 + cos(@))",
                                         "(2 + cos(@))^sin(@)",
                                         "sinc(@)"};
    if (depth == 0) {
        text_add(b, leaves[random_integer(r, 0, COUNT_OF(leaves) - 1)]);
        return;
    }
    text_add_char(b, '(');
    for (const char *c = shapes[random_integer(r, 0, COUNT_OF(shapes) - 1)]; *c; c++)
        if (*c == '@')
            write_random_law(b, r, depth - 1);
        else
            text_add_char(b, *c);
    text_add_char(b, ')');
}

static void derivatives_of_random_laws_equal_differences(void **state)
{
    random_state r = {11};
    for (int i = 0; i < 200; i++) {
        text_buffer law = {0};
        write_random_law(&law, &r, 1 + i % 4);
        const double x = random_uniform(&r, -1, 1), y = random_uniform(&r, -1, 1);
        assert_derivatives(parse(*state, text_view(&law)), x, y, 2, text_view(&law));
        text_free(&law);
    }
}

static void derivatives_are_finite_where_a_law_is_smooth(void **state)
{
    static const struct {
        const char *text;
        double x;
        int order;
        double expected;
    } cases[] = {
        {"x^2", 0, 1, 0},
        {"x^2", 0, 3, 0},
        {"x^2", -3, 1, -6},
        {"x^1.5", 0, 1, 0},
        {"x^y", 0, 2, 2},
        {"x^y", -3, 1, -6},
        {"sinc(x)", 0, 0, 1},
        {"sinc(x)", 0, 1, 0},
        {"sinc(x)", 0, 2, -1.0 / 3},
        {"max(0, x)^1.5", -1, 2, 0},
        {"sqrt(max(x, 0))", -1, 1, 0},
        {"sqrt(max(x, 0))", -1, 2, 0},
        {"if_else(x > 0, sqrt(x), x)", -1, 1, 1},
        {"asin(clamp(-1, x, 1))", 2, 1, 0},
        {"sign(x) * abs(x)^1.5", 0, 1, 0},
        {"step(x, 1, 0, 1, 5)", 3, 1, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expr law = parse(*state, cases[i].text);
        for (int k = 0; k < cases[i].order; k++)
            law = expr_derivative(law, 0);
        testing_near(value_at(law, cases[i].x, 2), cases[i].expected, 1e-16, cases[i].text, __FILE__, __LINE__);
    }
}

static void a_nan_is_not_hidden(void **state)
{
    static const char *const texts[] = {"min(x, 1)", "min(1, x)", "max(x, 1)",      "max(1, x)",
                                        "sign(x)",   "table(x)",  "clamp(0, x, 1)", "step(x, 0, 0, 1, 1)"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_true(isnan(value_at(parse(*state, texts[i]), NAN, 0)));
}

static void a_stand_in_is_differentiated_but_not_evaluated(void **state)
{
    fixture *f = *state;
    const expr law = expr_like(parse(f, "x * x"), parse(f, "5 * y"));
    assert_near(value_at(law, 3, 1), 9, 0);
    assert_true(expr_is_zero(expr_derivative(law, 0)));
    assert_near(value_at(expr_derivative(expr_mul(law, law), 1), 3, 1), 90, 0);
    assert_int_equal(expr_variables(law, &f->arena).count, 2);
    expr_tape tape;
    assert_true(expr_tape_compile(&f->arena, &law, 1, &tape));
    assert_int_equal(tape.variable_count, 1);
    assert_int_equal(tape.operation_count, 1);
    assert_near(value_at(expr_derivative(expr_mul(parse(f, "x"), expr_frozen(law)), 0), 3, 1), 9, 0);
}

static void an_angle_continues_over_its_turns(void **state)
{
    const expr angle = expr_unwrap(parse(*state, "x"), parse(*state, "y"));
    assert_near(value_at(angle, -3, 9.3), 4 * M_PI - 3, 1e-15);
    assert_near(value_at(expr_derivative(angle, 0), -3, 9.3), 1, 0);
    assert_true(expr_is_zero(expr_derivative(angle, 1)));
}

static void equal_laws_are_one_node(void **state)
{
    assert_int_equal(parse(*state, "sin(x * y) + 2 * 3").node, parse(*state, "6 + 1 * sin(y * x + 0 * y)").node);
}

static void a_long_sum_needs_no_stack(void **state)
{
    enum { TERMS = 100000 };
    text_buffer law = {0};
    for (int i = 0; i < TERMS; i++)
        text_add(&law, "+x*y");
    const expr sum = parse(*state, text_view(&law));
    text_free(&law);
    assert_near(value_at(expr_derivative(sum, 0), 1, 2), 2 * TERMS, 0);
}

static void assert_refused(fixture *f, const char *text, const char *message)
{
    diag d = {0};
    expr result;
    assert_int_equal(try_parse(f, text, &result, &d), MB_BAD_INPUT);
    assert_int_equal(d.count, 1);
    assert_diag(&d, message);
    diag_free(&d);
}

static void deep_nesting_is_refused(void **state)
{
    static const char *const openers[] = {"(", "-", "x^", "sin("};
    for (size_t i = 0; i < COUNT_OF(openers); i++) {
        text_buffer law = {0};
        for (int k = 0; k < 100000; k++)
            text_add(&law, openers[i]);
        assert_refused(*state, text_view(&law), "nests more than 500 deep");
        text_free(&law);
    }
}

static void mistakes_are_explained(void **state)
{
    static const char *const cases[][2] = {
        {"2 * z", "model.yaml:7: unknown name \"z\" at character 5 of \"2 * z\"; it may use x and y"},
        {"", "expected a number"},
        {"x +", "expected a number"},
        {"(x", "or \")\""},
        {"x)", "or the end"},
        {"2x", "write * for a product"},
        {"x(2)", "write * for a product"},
        {"0x10", "write * for a product"},
        {"7 % 4", "mod(a, b)"},
        {"x = 1", "write == to compare"},
        {"=x", "without the ="},
        {"1,5", "with a point"},
        {"x and y", "multiply conditions"},
        {"0 < x < 1", "cannot be chained"},
        {"007", "leading zeros"},
        {"1e999", "too large"},
        {".", "malformed"},
        {"ln(x)", "did you mean \"log\"?"},
        {"sin", "write sin(...)"},
        {"sin(x, y)", "is given 2 arguments"},
        {"max()", "at least 1"},
        {"table(x, y)", "it takes 1"},
        {"step(x, 0, 0, 1)", "it takes 5"},
        {"step(x, 0, 0, 1, 1, cosine)", "quote it"},
        {"step(x, 0, 0, 1, 1, 'soft')", "unknown mode"},
        {"step(x, 0, 0, 1, 1, 'hard", "unknown mode"},
        {"step(x, 0, 0, 1, 1, 'hard', 2)", "or \")\""},
        {"x // y", "expected a number"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(*state, cases[i][0], cases[i][1]);
}

static void any_text_is_read_or_refused(void **state)
{
    static const char *const pieces[] = {"x",
                                         "1",
                                         ".",
                                         "e",
                                         "_",
                                         "(",
                                         ")",
                                         ",",
                                         "-",
                                         "*",
                                         "^",
                                         "<",
                                         "=",
                                         "'",
                                         " ",
                                         "\xc3\xa4",
                                         "step(x,0,0,1,1,",
                                         "'hard'",
                                         "min(",
                                         "table("};
    random_state r = {3};
    for (int i = 0; i < 5000; i++) {
        text_buffer law = {0};
        for (int k = random_integer(&r, 1, 8); k > 0; k--)
            text_add(&law, pieces[random_integer(&r, 0, COUNT_OF(pieces) - 1)]);
        diag d = {0};
        expr result;
        const mb_status status = try_parse(*state, text_view(&law), &result, &d);
        assert_int_equal(status, d.count == 1 ? MB_BAD_INPUT : MB_OK);
        diag_free(&d);
        text_free(&law);
    }
}

static void assert_lanes(const expr_lanes *wide, expr law, const double *x, const double *y)
{
    for (size_t lane = 0; lane < LANES; lane++) {
        const double expected = value_at(law, x[lane], y[lane]), value = (*expr_lanes_result(wide, 0))[lane];
        if (value != expected && !(isnan(value) && isnan(expected))) fail_msg("%g in place of %g", value, expected);
    }
}

/* First the whole tape runs. Then y changes, and only what depends on it runs again. */
static void lanes_give_the_values_of_single_runs(void **state)
{
    fixture *f = *state;
    const double x[LANES] = {0.5, 0.5, -1.25, 0}, y[LANES] = {2, 0.25, 0.25, 0}, later[LANES] = {-3, 1, 1, 0.5};
    for (size_t n = 0; n < COUNT_OF(laws); n++) {
        const expr law = parse(f, laws[n].text);
        expr_tape tape;
        expr_lanes whole, part;
        assert_true(expr_tape_compile(&f->arena, &law, 1, &tape));
        bool is_y[2] = {false};
        for (size_t i = 0; i < tape.variable_count; i++)
            is_y[i] = tape.variables[i] == 1;
        assert_true(expr_lanes_create(&f->arena, &tape, NULL, &whole));
        assert_true(expr_lanes_create(&f->arena, &tape, is_y, &part));
        for (size_t i = 0; i < tape.variable_count; i++) {
            whole.values[i] = lanes_load(is_y[i] ? y : x);
            if (is_y[i]) part.values[i] = lanes_load(later);
        }
        expr_lanes_run(&whole);
        assert_lanes(&whole, law, x, y);
        for (size_t i = 0; i < part.held_count; i++)
            part.values[part.held[i]] = whole.values[part.held[i]];
        expr_lanes_run(&part);
        assert_lanes(&part, law, x, later);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(laws_have_their_values),
        cmocka_unit_test(values_at_jumps_are_freedyns),
        cmocka_unit_test(three_derivatives_of_every_function_equal_differences),
        cmocka_unit_test(derivatives_of_random_laws_equal_differences),
        cmocka_unit_test(derivatives_are_finite_where_a_law_is_smooth),
        cmocka_unit_test(lanes_give_the_values_of_single_runs),
        cmocka_unit_test(a_nan_is_not_hidden),
        cmocka_unit_test(a_stand_in_is_differentiated_but_not_evaluated),
        cmocka_unit_test(an_angle_continues_over_its_turns),
        cmocka_unit_test(equal_laws_are_one_node),
        cmocka_unit_test(a_long_sum_needs_no_stack),
        cmocka_unit_test(deep_nesting_is_refused),
        cmocka_unit_test(mistakes_are_explained),
        cmocka_unit_test(any_text_is_read_or_refused),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
