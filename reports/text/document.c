#include "reports/text/document.h"

#include <string.h>

#include "base/number.h"
#include "reports/text/escape.h"
#include "reports/text/html.h"
#include "reports/text/prose.h"

static void add_markup(document *page, const char *html, const char *markdown)
{
    text_add(&page->html, html);
    text_add(&page->markdown, markdown);
}

static void add_text(document *page, const char *text)
{
    escape_html(&page->html, text);
    escape_markdown(&page->markdown, text);
}

static void open_tag(document *page, const char *tag, const char *style)
{
    text_format(&page->html, "<%s%s%s%s>", tag, style ? " class=\"" : "", style ? style : "", style ? "\"" : "");
}

void document_open(document *page, const char *style, const char *anchor)
{
    text_add(&page->html, "<section");
    if (style) text_format(&page->html, " class=\"%s\"", style);
    if (anchor) text_format(&page->html, " id=\"%s\"", anchor);
    text_add(&page->html, ">\n");
}

void document_close(document *page)
{
    text_add(&page->html, "</section>\n");
}

static void begin_heading(document *page, int level, const char *text)
{
    text_format(&page->html, "<h%d>", level);
    text_format(&page->markdown, "%.*s ", level, "######");
    add_text(page, text);
}

static void end_heading(document *page, int level)
{
    text_format(&page->html, "</h%d>\n", level);
    text_add(&page->markdown, "\n\n");
}

void document_heading(document *page, int level, const char *text)
{
    begin_heading(page, level, text);
    end_heading(page, level);
}

static void add_verdict(document *page, verdict v, const char *text)
{
    const char *bold = verdict_needs_attention(v) ? "**" : "";
    html_badge(&page->html, v, text);
    text_format(&page->markdown, "%s%s%s", bold, text, bold);
}

void document_judged_heading(document *page, int level, const char *text, verdict v)
{
    begin_heading(page, level, text);
    add_markup(page, " ", ": ");
    add_verdict(page, v, verdict_name(v));
    end_heading(page, level);
}

static void add_led_text(document *page, const char *lead, const char *text)
{
    if (lead) {
        add_markup(page, "<b>", "**");
        add_text(page, lead);
        add_markup(page, "</b> ", "** ");
    }
    prose_html(&page->html, text);
    prose_markdown(&page->markdown, text);
}

void document_paragraph(document *page, const char *style, const char *lead, const char *text)
{
    if (!text || !*text) return;
    open_tag(page, "p", style);
    add_led_text(page, lead, text);
    add_markup(page, "</p>\n", "\n\n");
}

void document_list_begin(document *page)
{
    add_markup(page, "<ul>\n", "");
}

void document_item(document *page, const char *lead, const char *text)
{
    add_markup(page, "<li>", "- ");
    add_led_text(page, lead, text);
    add_markup(page, "</li>\n", "\n");
}

void document_list_end(document *page)
{
    add_markup(page, "</ul>\n", "\n");
}

void document_table_begin(document *page, const char *style, size_t columns)
{
    text_add(&page->html, "<div class=\"scroll\">");
    open_tag(page, "table", style);
    text_add(&page->html, "<thead>");
    page->columns = columns;
    page->cells = 0;
}

static void begin_cell(document *page, const char *style)
{
    if (page->cells % page->columns == 0) add_markup(page, "<tr>", "|");
    open_tag(page, page->cells < page->columns ? "th" : "td", style);
    text_add_char(&page->markdown, ' ');
}

static void end_cell(document *page)
{
    add_markup(page, page->cells < page->columns ? "</th>" : "</td>", " |");
    if (++page->cells % page->columns == 0) add_markup(page, "</tr>\n", "\n");
    if (page->cells != page->columns) return;
    for (size_t i = 0; i < page->columns; i++)
        text_add(&page->markdown, "|---");
    add_markup(page, "</thead><tbody>\n", "|\n");
}

void document_cell(document *page, const char *style, const char *text)
{
    begin_cell(page, style);
    add_text(page, text);
    end_cell(page);
}

void document_link_cell(document *page, const char *anchor, const char *text)
{
    begin_cell(page, NULL);
    text_format(&page->html, "<a href=\"#%s\">", anchor);
    add_text(page, text);
    text_add(&page->html, "</a>");
    end_cell(page);
}

void document_verdict_cell(document *page, verdict v, const char *text)
{
    begin_cell(page, NULL);
    add_verdict(page, v, text);
    end_cell(page);
}

void document_code_cell(document *page, const char *text)
{
    begin_cell(page, NULL);
    html_element(&page->html, "code", NULL, text);
    const bool plain = !strpbrk(text, "`|"); /* else it would end the span or the cell */
    text_add(&page->markdown, plain ? "`" : "");
    (plain ? escape_plain : escape_markdown)(&page->markdown, text);
    text_add(&page->markdown, plain ? "`" : "");
    end_cell(page);
}

void document_table_end(document *page)
{
    while (page->cells % page->columns)
        document_cell(page, NULL, "");
    add_markup(page, "</tbody></table></div>\n", "\n");
}

/* Most of its cells begin with a number. */
static bool is_numeric(const finding_table *table, size_t column)
{
    size_t numbers = 0, rows = 0;
    for (size_t i = table->column_count + column; i < table->cells.count; i += table->column_count) {
        double value;
        rows += *table->cells.items[i] != '\0';
        numbers += number_scan(table->cells.items[i], &value) > 0 && strlen(table->cells.items[i]) < NUMBER_TEXT_SIZE;
    }
    return column > 0 && 2 * numbers > rows;
}

static bool is_empty(const finding_table *table, size_t column)
{
    for (size_t i = table->column_count + column; i < table->cells.count; i += table->column_count)
        if (*table->cells.items[i]) return false;
    return true;
}

/* A column without entries is left out, and those of a column "verdict" become badges. */
void document_table(document *page, const finding_table *table)
{
    enum { MOST_COLUMNS = 64 }; /* that are looked at; further ones are plain */
    const size_t columns = table->column_count;
    if (columns == 0 || table->cells.count <= columns) return;
    bool numeric[MOST_COLUMNS + 1] = {false}, empty[MOST_COLUMNS + 1] = {false};
    size_t shown = columns;
    for (size_t i = 0; i < columns && i < MOST_COLUMNS; i++) {
        numeric[i] = is_numeric(table, i);
        empty[i] = shown > 1 && is_empty(table, i);
        shown -= empty[i];
    }
    document_paragraph(page, "caption", NULL, table->title);
    document_table_begin(page, NULL, shown);
    for (size_t i = 0; i < table->cells.count; i++) {
        const size_t column = i % columns < MOST_COLUMNS ? i % columns : MOST_COLUMNS;
        const char *text = table->cells.items[i];
        verdict v;
        if (text_equal_any_case(table->cells.items[i % columns], "verdict") && verdict_from_name(text, &v))
            document_verdict_cell(page, v, text);
        else if (!empty[column])
            document_cell(page, numeric[column] ? "number" : NULL, text);
    }
    document_table_end(page);
}

/* As an image, an SVG keeps its ids and styles to itself and can run nothing. */
static void add_data_url(text_buffer *out, const char *svg)
{
    text_add(out, "data:image/svg+xml,");
    for (const unsigned char *at = (const unsigned char *)svg; *at; at++) {
        if (*at == '\n' || *at == '\t')
            text_add_char(out, ' ');
        else if (*at < ' ' || *at > '~' || strchr("%#\"&<>", *at))
            text_format(out, "%%%02X", *at);
        else
            text_add_char(out, (char)*at);
    }
}

void document_figure(document *page, const char *svg, const char *file, const char *caption)
{
    add_markup(page, "<figure><img alt=\"", "![");
    add_text(page, caption);
    add_markup(page, "\" src=\"", "](");
    add_data_url(&page->html, svg);
    escape_url(&page->markdown, file);
    add_markup(page, "\"><figcaption>", ")\n\n");
    add_text(page, caption);
    add_markup(page, "</figcaption></figure>\n", "\n\n");
}

void document_free(document *page)
{
    text_free(&page->html);
    text_free(&page->markdown);
}
