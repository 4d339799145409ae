#include "reports/text/html.h"

#include <math.h>

#include "base/embedded.h"
#include "reports/text/escape.h"
#include "reports/text/prose.h"
#include "reports/text/wording.h"

extern const embedded_set report_assets;

static void add_asset(text_buffer *out, const char *tag, const char *name)
{
    const embedded_file *file = embedded_find(&report_assets, name);
    text_format(out, "<%s>\n", tag);
    if (file) text_add_slice(out, file->bytes, file->length);
    text_format(out, "</%s>\n", tag);
}

void html_begin(text_buffer *out, const char *title, const char *body_class)
{
    text_add(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                  "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                  "<link rel=\"icon\" href=\"data:,\">\n");
    html_element(out, "title", NULL, title);
    add_asset(out, "style", "report.css");
    text_format(out, "</head>\n<body class=\"%s\">\n<main>\n", body_class);
}

void html_end(text_buffer *out, const char *script)
{
    text_add(out, "</main>\n");
    if (script) add_asset(out, "script", script);
    text_add(out, "</body>\n</html>\n");
}

void html_element(text_buffer *out, const char *tag, const char *style, const char *text)
{
    if (style)
        text_format(out, "<%s class=\"%s\">", tag, style);
    else
        text_format(out, "<%s>", tag);
    escape_html(out, text);
    text_format(out, "</%s>", tag);
}

void html_paragraph(text_buffer *out, const char *style, const char *message)
{
    text_format(out, "<p class=\"%s\">", style);
    prose_html(out, message);
    text_add(out, "</p>");
}

void html_link(text_buffer *out, const char *path, const char *text)
{
    if (path) {
        text_add(out, "<a href=\"");
        escape_url(out, path);
        text_add(out, "\">");
    }
    escape_html(out, text);
    if (path) text_add(out, "</a>");
}

void html_badge(text_buffer *out, verdict v, const char *text)
{
    text_format(out, "<span class=\"badge %s\">", verdict_name(v));
    escape_html(out, text);
    text_add(out, "</span>");
}

void html_banner(text_buffer *out, verdict v, const char *outcome)
{
    text_format(out, "<div class=\"banner %s\"><strong>%s</strong> ", verdict_name(v), wording_verdict(v));
    html_element(out, "p", NULL, outcome);
    text_add(out, "</div>\n");
}

void html_trend(text_buffer *out, const finding *f)
{
    enum { WIDTH = 84, HEIGHT = 22, MARGIN = 3 };
    const size_t count = f->trend.count;
    double top = fmax(f->limit, f->value);
    for (size_t i = 0; i < count; i++)
        top = fmax(top, f->trend.items[i].value);
    if (count == 0 || !isfinite(top) || top <= 0) return;
    const double scale = (HEIGHT - 2.0 * MARGIN) / top, step = (WIDTH - 2.0 * MARGIN) / (double)count;
    text_format(out, "<svg class=\"trend\" viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"trend\">", WIDTH, HEIGHT);
    if (isfinite(f->limit)) text_format(out, "<path d=\"M0 %.1fH%d\"/>", HEIGHT - MARGIN - scale * f->limit, WIDTH);
    text_add(out, "<polyline points=\"");
    for (size_t i = 0; i <= count; i++) {
        const double value = i < count ? f->trend.items[i].value : f->value;
        if (isfinite(value)) text_format(out, "%.1f,%.1f ", MARGIN + step * (double)i, HEIGHT - MARGIN - scale * value);
    }
    text_add(out, "\"/></svg>");
}
