/* reports/text/document.h: one text, written as HTML and as Markdown at once, so that the two cannot disagree. Texts
 * are escaped here. `style` is a class of the style sheet, or NULL. */
#ifndef REPORTS_TEXT_DOCUMENT_H
#define REPORTS_TEXT_DOCUMENT_H
#include "base/text.h"
#include "findings/finding.h"

/* Starts as {0}. */
typedef struct {
    text_buffer html, markdown;
    size_t columns, cells; /* of the table in hand */
} document;

void document_open(document *page, const char *style, const char *anchor); /* a block; both may be NULL */
void document_close(document *page);
void document_heading(document *page, int level, const char *text);
void document_judged_heading(document *page, int level, const char *text, verdict v);
/* `lead` is set in bold before the text, and may be NULL. Nothing is added for an empty text. */
void document_paragraph(document *page, const char *style, const char *lead, const char *text);
void document_list_begin(document *page);
void document_item(document *page, const char *lead, const char *text);
void document_list_end(document *page);

/* The first `columns` cells are the heading. */
void document_table_begin(document *page, const char *style, size_t columns);
void document_cell(document *page, const char *style, const char *text);
void document_link_cell(document *page, const char *anchor, const char *text);
void document_verdict_cell(document *page, verdict v, const char *text);
void document_code_cell(document *page, const char *text);
void document_table_end(document *page);
void document_table(document *page, const finding_table *table);

/* The HTML holds the picture itself; the Markdown refers to `file`. */
void document_figure(document *page, const char *svg, const char *file, const char *caption);
void document_free(document *page);
#endif
