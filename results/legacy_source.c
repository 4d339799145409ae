/* results/legacy_source.c: the headers of FreeDyn's result files, and its .status. */
#include "results/legacy_source.h"

#include <string.h>
#include <time.h>

#include "base/number.h"
#include "base/path.h"
#include "base/text.h"
#include "results/legacy_format.h"
#include "results/result.h"

#define LONGEST_HEADER 40 /* lines; FreeDyn's have 18 or 20 */

char *legacy_next_word(char **rest)
{
    char *word = *rest;
    while (*word == ' ' || *word == '\t')
        word++;
    char *end = word;
    while (*end && *end != ' ' && *end != '\t')
        end++;
    *rest = *end ? end + 1 : end;
    *end = '\0';
    return *word ? word : NULL;
}

const char *legacy_sibling(arena *a, const char *path, const char *extension)
{
    const char *sibling = path_with_extension(a, path, extension);
    if (!sibling || file_exists(sibling)) return sibling;
    /* Only the extension's case may differ: Crank.srf can be another model's than crank.fds. */
    char *upper = arena_text(a, sibling);
    if (!upper) return NULL;
    for (char *c = strrchr(upper, '.'); c && *c; c++)
        if (*c >= 'a' && *c <= 'z') *c = (char)(*c - 'a' + 'A');
    return file_exists(upper) ? upper : NULL;
}

const char *result_find_beside(arena *a, const char *model_path)
{
    const char *found = NULL;
    for (legacy_file file = 0; !found && file < LEGACY_FILES; file++)
        found = legacy_sibling(a, model_path, legacy_extension(file));
    return found;
}

/* "Thu Jan 29 09:54:17 2026" as seconds; NaN for any other text. */
static double read_date(const char *text)
{
    struct tm date = {0};
    const char *end = strptime(text, "%a %b %d %H:%M:%S %Y", &date);
    return end && *end == '\0' ? (double)timegm(&date) : NAN;
}

static mb_status refuse_header(const legacy_source *source, legacy_file file, diag *d)
{
    diag_error(d, (diag_place){source->path, 0},
               "this is not a FreeDyn %s file: its header does not say \"%s Result File\"", legacy_extension(file),
               legacy_format_of(file)->title);
    diag_remedy(d, "give the file its right extension, or make the results again");
    diag_cause(d, "have a result file that cannot be read");
    return MB_BAD_INPUT;
}

/* Lines are found by the titles above them, since their numbers vary. The stem could be spelt like a title, so
 * `Topology` and `Data` count only after the file's own title. */
static mb_status read_header(arena *a, legacy_file file, legacy_source *source, diag *d)
{
    const char *title = arena_format(a, "%s Result File", legacy_format_of(file)->title), *previous = "";
    int topology = 0, data = 0;
    bool titled = false;
    for (source->line = 0; !data || source->line <= data;) {
        file_line line;
        const mb_status status = a->failed ? diag_no_memory(d) : file_lines_next(source->lines, &line, d);
        if (status != MB_OK) return status;
        source->cut_header = !line.text || !line.complete;
        if (source->cut_header) return MB_OK;
        source->line = line.number;
        char *text = arena_text(a, text_trim(line.text));
        if (!text || !title) return diag_no_memory(d);
        if (line.number > LONGEST_HEADER ||
            (!titled && strstr(text, " Result File (.") && !text_starts_with(text, title)))
            return refuse_header(source, file, d);
        if (!titled && text_starts_with(text, LEGACY_OUR_MARK)) {
            source->ours = true;
            source->partial = strstr(text, LEGACY_PARTIAL_MARK) != NULL;
        }
        if (!titled && text_starts_with(text, title)) {
            titled = true;
            source->date_text = previous;
            source->date = read_date(previous);
        } else if (titled && !topology && text_equal(text, "Topology")) {
            topology = line.number;
        } else if (topology && line.number == topology + 2) {
            source->topology = text;
        } else if (topology && !data && text_equal(text, "Data")) {
            data = line.number;
        }
        previous = text;
    }
    return source->topology ? MB_OK : refuse_header(source, file, d);
}

static size_t count_words(const char *text)
{
    size_t count = 0;
    for (const char *c = text; *c; c++)
        count += *c != ' ' && *c != '\t' && (c == text || c[-1] == ' ' || c[-1] == '\t');
    return count;
}

/* Counts the lines of the first frame. Where an entry is one number, only its trailing blank tells it from a time; if
 * an editor has removed or added blanks, the IDs are counted instead. */
static mb_status probe_frame(arena *a, legacy_file file, legacy_source *source, diag *d)
{
    const bool single = legacy_format_of(file)->numbers == 1;
    bool timed = false, by_ids = false;
    for (;;) {
        file_line line;
        const mb_status status = file_lines_next(source->lines, &line, d);
        if (status != MB_OK || !line.text || !line.complete) return status;
        const size_t words = count_words(line.text);
        if (words == 0) continue;
        const bool blank_after = line.text[line.length - 1] == ' ';
        if (single && source->numbers.count == 0) by_ids |= timed != blank_after;
        source->has_frames = timed && (by_ids   ? source->numbers.count == count_words(source->topology)
                                       : single ? !blank_after
                                                : words == 1);
        if (source->has_frames) return MB_OK;
        if (timed) {
            size_t *numbers = ARENA_PUSH(a, source->numbers);
            if (!numbers) return diag_no_memory(d);
            *numbers = words;
        }
        timed = true;
    }
}

mb_status legacy_source_open(arena *a, const char *path, legacy_file file, legacy_source *out, diag *d)
{
    *out = (legacy_source){.path = path, .date = NAN, .date_text = ""};
    mb_status status = file_lines_open(path, &out->lines, d);
    if (status == MB_OK) status = read_header(a, file, out, d);
    if (status != MB_OK || out->cut_header) return status;
    status = probe_frame(a, file, out, d);
    file_lines_close(out->lines);
    out->lines = NULL;
    if (status == MB_OK) status = file_lines_open(path, &out->lines, d);
    return status == MB_OK ? read_header(a, file, out, d) : status;
}

static void read_status_line(arena *a, char *text, legacy_status *out)
{
    char *equals = strchr(text, '=');
    if (isnan(out->date)) {
        out->date = read_date(text);
        out->date_text = isnan(out->date) ? "" : arena_text(a, text);
    }
    if (strstr(text, "Computation has been successfully finished")) out->succeeded = true;
    if (!out->error && text_starts_with(text, "ERROR")) out->error = arena_text(a, text);
    if (equals && strstr(text, "Total number of corrector updates") &&
        !number_parse_integer(text_trim(equals + 1), &out->corrections))
        out->corrections = -1;
    if (equals && strstr(text, "Needed CPU time") && !number_parse(text_trim(equals + 1), &out->cpu_seconds))
        out->cpu_seconds = NAN;
}

mb_status legacy_status_read(arena *a, const char *beside, legacy_status *out, diag *d)
{
    *out = (legacy_status){legacy_sibling(a, beside, ".status"), "", NAN, .corrections = -1, .cpu_seconds = NAN};
    if (!out->path) return MB_OK;
    file_lines *lines = NULL;
    mb_status status = file_lines_open(out->path, &lines, d);
    while (status == MB_OK) {
        file_line line;
        status = file_lines_next(lines, &line, d);
        if (status != MB_OK || !line.text) break;
        read_status_line(a, text_trim(line.text), out);
    }
    file_lines_close(lines);
    return status == MB_OK && a->failed ? diag_no_memory(d) : status;
}
