/* reports/text/html.h: the pieces that the notes and the index share. Texts are escaped here; class names and tags are
 * the program's own. */
#ifndef REPORTS_TEXT_HTML_H
#define REPORTS_TEXT_HTML_H
#include "base/text.h"
#include "findings/finding.h"

void html_begin(text_buffer *out, const char *title, const char *body_class); /* with the style sheet inside */
void html_end(text_buffer *out, const char *script);                          /* a file of reports/assets, or NULL */
/* `style` is a class, or NULL. */
void html_element(text_buffer *out, const char *tag, const char *style, const char *text);
void html_paragraph(text_buffer *out, const char *style, const char *message); /* as prose */
void html_link(text_buffer *out, const char *path, const char *text);          /* plain text if `path` is NULL */
void html_badge(text_buffer *out, verdict v, const char *text);
void html_banner(text_buffer *out, verdict v, const char *outcome);
void html_trend(text_buffer *out,
                const finding *f); /* its earlier values and this one as a small curve, if it has any */
#endif
