#include "reports/drawing/plot.h"

#include <math.h>

#include "base/file.h"
#include "base/path.h"
#include "reports/drawing/gnuplot.h"
#include "reports/text/escape.h"
#include "reports/text/wording.h"
#include <string.h>

#define FLAT_SHARE 0.02
#define MOST_DECADES 12 /* of a logarithmic axis; smaller values, and zeros, lie on its floor */

typedef struct {
    const char *extension, *terminal;
    bool titled;
} medium;

#define MOST_KEYS_ABOVE 8 /* more would leave the curves no height */

static const medium page = {".svg", "svg size 500,310 dynamic font 'Helvetica,13' background '#ffffff' rounded", false};
static const medium files[] = {
    {".svg", "svg size 900,540 dynamic font 'Helvetica,14' background '#ffffff' rounded", true},
    {".png", "pngcairo size 1350,810 font 'Helvetica,15' linewidth 1.5", true},
    {".pdf", "pdfcairo size 18cm,11cm font 'Helvetica,12'", true},
};

typedef struct {
    double low, high;
} range;

static bool is_drawn(const finding_plot *plot, double x, double y)
{
    return isfinite(x) && isfinite(y) && fabs(x) < 1e150 && fabs(y) < 1e150 && (x > 0 || !plot->logarithmic_x);
}

static size_t drawn_points(const finding_plot *plot, const finding_series *series)
{
    size_t count = 0;
    for (size_t i = 0; i < series->count; i++)
        count += is_drawn(plot, series->x[i], series->y[i]);
    return count;
}

static bool has_points(const finding_plot *plot)
{
    for (size_t i = 0; i < plot->series.count; i++)
        if (drawn_points(plot, plot->series.items[i])) return true;
    return false;
}

static bool has_limit(const finding_plot *plot)
{
    return isfinite(plot->limit) && (plot->limit > 0 || !plot->logarithmic_y);
}

static void widen(range *r, double value, bool logarithmic)
{
    if (logarithmic && value < 1e-150) return;
    r->low = fmin(r->low, value);
    r->high = fmax(r->high, value);
}

/* Never empty, since gnuplot would stop at such a range and leave all later plots undrawn. */
static range with_margin(range r, bool logarithmic, double margin)
{
    if (r.low > r.high) r = (range){logarithmic, logarithmic};
    if (logarithmic) {
        const double top = ceil(log10(r.high) + 0.1);
        return (range){pow(10, fmax(floor(log10(r.low) - 0.1), top - MOST_DECADES)), pow(10, top)};
    }
    const double size = fmax(fabs(r.low), fabs(r.high)), span = r.high - r.low;
    const double room = size < 1e-150 ? 1 : span > 1e-9 * size ? margin * span : 0.01 * size;
    return (range){r.low - room, r.high + room};
}

static void find_ranges(const finding_plot *plot, range *x, range *y)
{
    *x = *y = (range){INFINITY, -INFINITY};
    for (size_t i = 0; i < plot->series.count; i++) {
        const finding_series *series = plot->series.items[i];
        for (size_t j = 0; j < series->count; j++) {
            if (!is_drawn(plot, series->x[j], series->y[j])) continue;
            widen(x, series->x[j], plot->logarithmic_x);
            widen(y, series->y[j], plot->logarithmic_y);
        }
    }
    if (has_limit(plot)) widen(y, plot->limit, plot->logarithmic_y);
    if (has_limit(plot) && plot->logarithmic_y) widen(y, plot->limit / 100, true);
    *x = with_margin(*x, plot->logarithmic_x, 0);
    *y = with_margin(*y, plot->logarithmic_y, 0.06);
}

static void add_axis(text_buffer *script, char axis, const char *label, range r, bool logarithmic)
{
    text_format(script, "set %clabel ", axis);
    escape_gnuplot(script, label);
    text_format(script, " textcolor rgb '#444c56'\nset %crange [%.17e:%.17e]\n", axis, r.low, r.high);
    if (logarithmic) {
        const double decades = log10(r.high / r.low);
        text_format(script, "set logscale %c\nset format %c '1e%%T'\nset %ctics %s\nunset m%ctics\n", axis, axis, axis,
                    decades > 7.5 ? "100" : "10", axis);
    } else {
        /* Enough digits that neighbouring ticks differ. */
        const double digits = 3 + ceil(log10(fmax(fabs(r.low), fabs(r.high)) / (r.high - r.low)));
        text_format(script, "set format %c '%%.%dg'\n", axis, (int)fmax(digits, 5));
    }
}

static void add_data(text_buffer *script, const finding_plot *plot, size_t index, range y)
{
    const finding_series *series = plot->series.items[index];
    text_format(script, "$series%zu << END\n", index);
    for (size_t i = 0; i < series->count; i++) {
        if (is_drawn(plot, series->x[i], series->y[i])) {
            text_add(script, number_rounded(series->x[i], 12).text);
            text_add_char(script, ' ');
            text_add(script, number_rounded(fmax(series->y[i], y.low * (plot->logarithmic_y ? 1.001 : 1)), 12).text);
        }
        text_add_char(script, '\n'); /* an empty line is a gap */
    }
    text_add(script, "END\n");
}

/* Curves that lie on each other, as FreeDyn's and its copy should, must both stay visible, also in grey: so the first
 * of several is broad and pale, and the second dashed. */
static void add_curves(text_buffer *script, const finding_plot *plot, bool compares)
{
    static const char *const styles[] = {"'#a9c4e0' lw 4",   "'#12304f' lw 1.4 dt (5,4)", "'#d9730d' lw 1.6",
                                         "'#00866b' lw 1.4", "'#9a5aa8' lw 1.4 dt (9,3)", "'#6b7280' lw 1.4 dt (2,3)"};
    /* Unrelated curves are of equal weight, and solid, since a gap between dashes could swallow a peak. */
    static const char *const equals[] = {"'#1f5fa6' lw 1.5", "'#d9730d' lw 1.5", "'#00866b' lw 1.5",
                                         "'#9a5aa8' lw 1.5", "'#1d232b' lw 1.5", "'#c0271d' lw 1.5",
                                         "'#56b4e9' lw 1.5", "'#c9b200' lw 1.5", "'#7ac142' lw 1.5",
                                         "'#f08cbd' lw 1.5", "'#8a939e' lw 1.5", "'#7a4a21' lw 1.5"};
    const char *separator = "plot ";
    for (size_t i = 0; i < plot->series.count; i++) {
        const finding_series *series = plot->series.items[i];
        const size_t points = drawn_points(plot, series);
        if (!points) continue;
        text_format(script, "%s$series%zu using 1:2 with %s lc rgb %s title ", separator, i,
                    points <= 12 ? "linespoints pt 7 ps 0.5" : "lines",
                    plot->series.count == 1 || plot->series.count > COUNT_OF(styles) || !compares
                        ? equals[i % COUNT_OF(equals)]
                        : styles[i % COUNT_OF(styles)]);
        escape_gnuplot(script, series->label);
        separator = ", ";
    }
    if (has_limit(plot))
        text_format(script, ", %.17e with lines lc rgb '#c0271d' lw 1.3 dt (8,5) title 'limit %s'", plot->limit,
                    wording_figure(plot->limit).text);
    text_add_char(script, '\n');
}

/* The largest value of all curves; NaN if there is a negative one. */
static double highest_error(const finding_plot *plot)
{
    double highest = 0;
    for (size_t i = 0; i < plot->series.count; i++)
        for (size_t j = 0; j < plot->series.items[i]->count; j++) {
            if (plot->series.items[i]->y[j] < 0) return NAN;
            highest = fmax(highest, plot->series.items[i]->y[j]);
        }
    return highest;
}

bool plot_exceeds_limit(const finding_plot *plot)
{
    return highest_error(plot) > plot->limit;
}

/* On a linear axis an error far below its limit is a flat line at zero, which hides its margin and its growth. */
static finding_plot with_telling_axis(const finding_plot *plot)
{
    finding_plot shown = *plot;
    const double highest = highest_error(plot);
    shown.logarithmic_y |= highest > 0 && highest < FLAT_SHARE * plot->limit;
    return shown;
}

static void add_plot(text_buffer *script, const finding_plot *plot, const medium *on)
{
    range x, y;
    find_ranges(plot, &x, &y);
    text_add(script, "reset\n");
    text_add(script, "set border 3 lc rgb '#8a939e'\nset tics nomirror out scale 0.5 textcolor rgb '#444c56'\n"
                     "set grid lt 1 lw 0.6 lc rgb '#e6e9ed'\nset samples 2\n"
                     "set key above left horizontal Left reverse samplen 2 textcolor rgb '#1d232b'\n");
    if (on->titled) {
        text_add(script, "set key below\nset title ");
        escape_gnuplot(script, plot->title);
        text_add_char(script, '\n');
    }
    if (plot->series.count > MOST_KEYS_ABOVE) text_add(script, "set key rmargin vertical top samplen 1 font ',11'\n");
    add_axis(script, 'x', plot->x_label, x, plot->logarithmic_x);
    add_axis(script, 'y', plot->y_label, y, plot->logarithmic_y);
    for (size_t i = 0; i < plot->series.count; i++)
        add_data(script, plot, i, y);
    add_curves(script, plot, on == &page);
    text_add(script, "unset output\n");
}

/* The pictures come on gnuplot's standard output, one after the other, so a worker that is killed leaves no file
 * behind. */
static mb_status draw(arena *a, const plot_image *images, size_t count, const medium *on, process_result *out, diag *d)
{
    text_buffer script = {0};
    text_format(&script, "set encoding utf8\nset terminal %s noenhanced\n", on->terminal);
    const size_t preamble = script.length;
    for (size_t i = 0; i < count; i++) {
        const finding_plot shown = with_telling_axis(images[i].plot);
        if (has_points(&shown)) add_plot(&script, &shown, on);
    }
    *out = (process_result){.output = ""};
    const mb_status status = script.length > preamble || script.failed ? gnuplot_run(a, &script, out, d) : MB_OK;
    text_free(&script);
    return status;
}

mb_status plot_draw_for_page(arena *a, plot_image *images, size_t count, diag *d)
{
    static const char last_line[] = "\n</svg>\n"; /* no label holds a line end */
    process_result drawn;
    const mb_status status = draw(a, images, count, &page, &drawn, d);
    const char *rest = drawn.output;
    for (size_t i = 0; status == MB_OK && i < count; i++) {
        if (!has_points(images[i].plot)) continue;
        const char *start = strstr(rest, "<?xml"), *end = start ? strstr(start, last_line) : NULL;
        if (!end) {
            diag_error(d, DIAG_NOWHERE, "gnuplot drew fewer plots than it was given");
            return MB_FAILED;
        }
        rest = end + strlen(last_line);
        images[i].svg = arena_slice(a, start, (size_t)(rest - start));
    }
    return status;
}

mb_status plot_write(const char *path, const finding_plot *plot, diag *d)
{
    const medium *on = NULL;
    for (size_t i = 0; i < COUNT_OF(files); i++)
        if (path_has_extension(path, files[i].extension)) on = &files[i];
    if (!on) {
        diag_error(d, (diag_place){path, 0}, "the extension names no format of a plot");
        diag_remedy(d, "use .svg, .png, .pdf or .csv");
        return MB_BAD_INPUT;
    }
    if (!has_points(plot)) {
        diag_error(d, (diag_place){path, 0}, "there is no finite value to plot");
        return MB_BAD_INPUT;
    }
    arena a = {0};
    process_result drawn;
    mb_status status = draw(&a, &(plot_image){.plot = plot}, 1, on, &drawn, d);
    if (status == MB_OK) status = file_write(path, drawn.output, drawn.output_length, d);
    arena_free(&a);
    return status;
}
