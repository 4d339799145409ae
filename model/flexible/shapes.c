#include "model/flexible/shapes.h"

#include <string.h>

#include "base/file.h"
#include "base/number.h"

#define BLANKS " \t\n"
enum { HEADER = 2, AXES = 3 };

/* Whether the text is exactly so many finite numbers. */
static bool scan_all(const char *text, double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        text += strspn(text, BLANKS);
        const size_t length = number_scan(text, &numbers[i]);
        text += length;
        if (length == 0 || !isfinite(numbers[i]) || !strchr(BLANKS, *text)) return false;
    }
    return text[strspn(text, BLANKS)] == '\0';
}

mb_status mb_shapes_read(arena *a, const char *path, const mb_flexible *body, const mb_vec3 **out, diag *d)
{
    const size_t columns = body->skipped_modes + body->modes, count = HEADER + AXES * columns;
    double *numbers = ARENA_NEW(a, double, count);
    mb_vec3 *shapes = ARENA_NEW(a, mb_vec3, body->modes);
    if (a->failed) return diag_no_memory(d);
    file_content content;
    const mb_status status = file_read_text(a, path, DIAG_NOWHERE, &content, d);
    if (status != MB_OK) return status;
    if (!scan_all(content.data, numbers, count) || numbers[0] != AXES || numbers[1] != (double)columns) {
        diag_error(d, (diag_place){path, 1}, "these are not the mode shapes of a point on a body with %zu modes",
                   columns);
        diag_remedy(d, "write the line \"3 %zu\", and then three rows of %zu numbers with blanks between them", columns,
                    columns);
        diag_cause(d, "cannot use the modal data of a flexible body");
        return MB_BAD_INPUT;
    }
    const double *x = numbers + HEADER + body->skipped_modes, *y = x + columns, *z = y + columns;
    for (size_t k = 0; k < body->modes; k++)
        shapes[k] = mb_scale(sqrt(body->stiffness[k]), (mb_vec3){x[k], y[k], z[k]});
    *out = shapes;
    return MB_OK;
}
