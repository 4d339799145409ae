/* After a title and a list of names, each block is a header and its numbers:
 *     T_MODE    FULL    CORDER      3   42  126   ( 3E22.14 )       rows, columns, count of values
 *     INVAR6    SPARSE     21   21   21   ( 2I8, E22.14 )           then row, column and value for each
 * Real files break their lines elsewhere than their Fortran formats say, so numbers are counted instead. */
#include "model/flexible/mtx.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "base/number.h"
#include "base/text.h"

#define MOST_VALUES 20000000 /* in a block, its zeros included */
#define BLANKS " \t"
#define EXPORT_AGAIN "export the file again from its .mnf"

typedef enum { BY_ROWS, BY_COLUMNS, SPARSE } storage;

typedef struct {
    arena *arena;
    mtx_file *file;
    const char *const *wanted;
    diag *diag;
    bool has_title;
    /* The block in hand, which is NULL before the first and within one that is not wanted. */
    mtx_block *block;
    storage storage;
    size_t expected, count; /* of numbers, a sparse block's indices included */
    size_t index[2];        /* of the sparse entry in hand */
} reader;

mb_status mtx_refuse(const mtx_file *file, int line, diag *d, const char *format, ...)
{
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    diag_error(d, (diag_place){file->path, line}, "%s", message);
    diag_cause(d, "cannot use the modal data of a flexible body");
    return MB_BAD_INPUT;
}

const mtx_block *mtx_find(const mtx_file *file, const char *name)
{
    for (size_t i = 0; i < file->blocks.count; i++)
        if (text_equal(file->blocks.items[i].name, name)) return &file->blocks.items[i];
    return NULL;
}

static mb_status damaged(const reader *r, int line, const char *what)
{
    mtx_refuse(r->file, line, r->diag, "the block %s %s", r->block->name, what);
    diag_remedy(r->diag, EXPORT_AGAIN);
    return MB_BAD_INPUT;
}

static mb_status close_block(reader *r)
{
    if (r->block && r->count < r->expected)
        return damaged(r, r->block->line,
                       arena_format(r->arena, "ends after %zu of its %zu numbers", r->count, r->expected));
    r->block = NULL;
    return MB_OK;
}

/* Cuts the next word off the text; empty at its end. */
static const char *next_word(char **text)
{
    char *word = *text + strspn(*text, BLANKS), *end = word + strcspn(word, BLANKS);
    *text = *end ? end + 1 : end;
    *end = '\0';
    return word;
}

static bool is_header(const char *text)
{
    const char *second = text + strcspn(text, BLANKS);
    second += strspn(second, BLANKS);
    return isalpha((unsigned char)*text) && (text_starts_with(second, "FULL") || text_starts_with(second, "SPARSE"));
}

static mb_status read_sizes(reader *r, char *text)
{
    mtx_block *block = r->block;
    long sizes[3];
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        if (!number_parse_integer(next_word(&text), &sizes[i]) || sizes[i] < 0)
            return damaged(r, block->line, "lacks its numbers of rows, columns and values");
    if (sizes[0] > MOST_VALUES || sizes[1] > MOST_VALUES || (double)sizes[0] * (double)sizes[1] > MOST_VALUES) {
        mtx_refuse(r->file, block->line, r->diag, "the block %s has more than %d values", block->name, MOST_VALUES);
        diag_remedy(r->diag, "export fewer modes, and only the nodes that joints need");
        return MB_BAD_INPUT;
    }
    block->rows = (size_t)sizes[0];
    block->columns = (size_t)sizes[1];
    const size_t all = block->rows * block->columns, given = (size_t)sizes[2];
    if (r->storage == SPARSE ? given > all : given != all)
        return damaged(r, block->line, "has a count of values that does not fit its rows and columns");
    r->expected = r->storage == SPARSE ? 3 * given : given;
    r->count = 0;
    block->values = ARENA_NEW(r->arena, double, all);
    return block->values ? MB_OK : diag_no_memory(r->diag);
}

static mb_status open_block(reader *r, char *text, int line)
{
    const char *word = next_word(&text), *const *name = r->wanted;
    while (*name && !text_equal(*name, word))
        name++;
    if (!*name) return MB_OK;
    const bool repeated = mtx_find(r->file, *name) != NULL;
    r->block = ARENA_PUSH(r->arena, r->file->blocks);
    if (!r->block) return diag_no_memory(r->diag);
    *r->block = (mtx_block){.name = *name, .line = line};
    if (repeated) return damaged(r, line, "is given twice");
    r->storage = SPARSE;
    if (!text_equal(next_word(&text), "SPARSE")) {
        const char *order = next_word(&text);
        r->storage = text_equal(order, "RORDER") ? BY_ROWS : BY_COLUMNS;
        if (r->storage == BY_COLUMNS && !text_equal(order, "CORDER"))
            return damaged(r, line, "is neither SPARSE, FULL RORDER nor FULL CORDER");
    }
    return read_sizes(r, text);
}

/* The length of the Fortran number at the start of the text, or 0. Its exponent may have a D, or no letter if it has
 * three digits. A number that fills its field is followed directly by the sign of the next. */
static size_t scan_fortran(const char *text, double *value)
{
    size_t length = number_scan(text, value);
    const char *rest = text + length;
    const bool bare = memchr(text, '.', length) && strcspn(text, "Ee") >= length;
    const bool lettered = *rest == 'D' || *rest == 'd';
    if (length > 0 && bare && (lettered || *rest == '-' || *rest == '+')) {
        const char *exponent = rest + lettered;
        const size_t sign = *exponent == '-' || *exponent == '+', digits = strspn(exponent + sign, "0123456789");
        char plain[2 * NUMBER_TEXT_SIZE];
        if (digits == 0 || (!lettered && digits != 3) || length + digits > NUMBER_TEXT_SIZE) return 0;
        snprintf(plain, sizeof plain, "%.*sE%.*s", (int)length, text, (int)(sign + digits), exponent);
        number_scan(plain, value);
        length = (size_t)(exponent - text) + sign + digits;
    }
    return isfinite(*value) && strchr(BLANKS "-", text[length]) ? length : 0;
}

static mb_status store(reader *r, double value, int line)
{
    mtx_block *block = r->block;
    if (r->count == r->expected) return damaged(r, line, "has more numbers than its header says");
    const size_t n = r->count++;
    if (r->storage == BY_ROWS) {
        block->values[n] = value;
    } else if (r->storage == BY_COLUMNS) {
        block->values[n % block->rows * block->columns + n / block->rows] = value;
    } else if (n % 3 == 2) {
        block->values[r->index[0] * block->columns + r->index[1]] = value;
    } else {
        if (value < 1 || value > (double)(n % 3 ? block->columns : block->rows) || value != floor(value))
            return damaged(r, line, "has an entry outside its rows and columns");
        r->index[n % 3] = (size_t)value - 1;
    }
    return MB_OK;
}

/* A file that was cut off within its last number would still hold the right count. */
static bool ends_with_exponent(const char *text)
{
    const size_t length = strlen(text), exponent = strlen("+00");
    return length > exponent && strpbrk(text + length - exponent - 1, "+-") && isdigit((unsigned char)text[length - 2]);
}

static mb_status read_numbers(reader *r, const char *text, const file_line *line)
{
    if (*text && !line->complete && !ends_with_exponent(text)) return damaged(r, line->number, "is cut off");
    mb_status status = MB_OK;
    while (status == MB_OK && *text) {
        double value = 0;
        const size_t length = scan_fortran(text, &value);
        if (length == 0) {
            const size_t shown = strcspn(text, BLANKS);
            return damaged(r, line->number,
                           arena_format(r->arena, "holds \"%.*s\", which is no finite number",
                                        (int)(shown < NUMBER_TEXT_SIZE ? shown : NUMBER_TEXT_SIZE), text));
        }
        status = store(r, value, line->number);
        text += length + strspn(text + length, BLANKS);
    }
    return status;
}

static mb_status read_line(reader *r, const file_line *line)
{
    char *text = text_trim(line->text);
    if (!r->has_title) {
        r->has_title = text_starts_with(text, "ADAMSMAT2");
        return MB_OK;
    }
    if (!is_header(text)) return r->block ? read_numbers(r, text, line) : MB_OK;
    const mb_status status = close_block(r);
    return status == MB_OK ? open_block(r, text, line->number) : status;
}

mb_status mtx_read(arena *a, const char *path, const char *const *wanted, mtx_file *out, diag *d)
{
    *out = (mtx_file){.path = path};
    reader r = {.arena = a, .file = out, .wanted = wanted, .diag = d};
    file_lines *lines = NULL;
    file_line line = {0};
    mb_status status = file_lines_open(path, &lines, d);
    while (status == MB_OK && (status = file_lines_next(lines, &line, d)) == MB_OK && line.text)
        status = read_line(&r, &line);
    file_lines_close(lines);
    if (status != MB_OK) return status;
    if (r.has_title) return close_block(&r);
    mtx_refuse(out, 1, d, "this is no modal matrix file: it does not start with ADAMSMAT2");
    diag_remedy(d, "give the .mtx file that Adams writes from an .mnf");
    return MB_BAD_INPUT;
}
