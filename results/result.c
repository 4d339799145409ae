/* results/result.c: opening results of any format, and what their flaws mean for a finding. */
#include "results/result.h"

#include <stdlib.h>

#include "base/path.h"
#include "base/text.h"
#include "results/intake.h"
#include "results/legacy_format.h"

/* Far above what a solver leaves; a comparison of orientations could not see what is wrong beyond it. */
#define NO_ROTATION 1e-3

static mb_status read_result(result_file *result, const mb_model *model, const legacy_layout *layout, diag *d)
{
    model_outline outline;
    legacy_layout derived;
    intake in = {.result = result, .outline = model ? &outline : NULL};
    mb_status status = model ? outline_build(&result->arena, model, &outline, d) : MB_OK;
    if (status == MB_OK && model && !layout && !result->is_csv) {
        status = legacy_layout_from_outline(&result->arena, &outline, &derived, d);
        layout = &derived;
    }
    if (status == MB_OK) status = result->is_csv ? csv_read(&in, d) : legacy_read(&in, model ? layout : NULL, d);
    if (status == MB_OK) status = intake_finish(&in, d);
    if (status != MB_OK) return status;
    const char *stem = path_stem(&result->arena, result->path);
    if (stem && text_ends_with(stem, PARTIAL_SUFFIX) && !intake_has_flaw(result, FLAW_INCOMPLETE))
        intake_flaw(result, FLAW_INCOMPLETE, "%s holds the results of a run that stopped early.", result->path);
    if (result->rotation_defect > NO_ROTATION)
        intake_flaw(result, FLAW_NO_ROTATION,
                    "%s: the orientation of %s at t = %.10g is no rotation: it is off by %.2g.", result->path,
                    result->defect_body, result->defect_time, result->rotation_defect);
    return result->arena.failed ? diag_no_memory(d) : MB_OK;
}

mb_status result_open(const char *path, const mb_model *model, const legacy_layout *layout, result_file **out, diag *d)
{
    *out = NULL;
    const bool is_csv = path_has_extension(path, ".csv") || path_has_extension(path, ".tsv");
    if (!is_csv && legacy_file_of(path) == LEGACY_FILES) {
        diag_error(d, (diag_place){path, 0}, "this is no kind of result file");
        diag_remedy(d, "name a .csv, or one of FreeDyn's .srf, .vrf, .arf, .mrf, .frf, .crf and .lrf");
        return MB_BAD_INPUT;
    }
    result_file *result = malloc(sizeof *result);
    if (!result) return diag_no_memory(d);
    *result = (result_file){.is_csv = is_csv, .corrections = -1, .cpu_seconds = NAN, .defect_time = NAN};
    result->path = arena_text(&result->arena, path);
    const mb_status status = result->path ? read_result(result, model, layout, d) : diag_no_memory(d);
    if (status == MB_OK)
        *out = result;
    else
        result_free(result);
    return status;
}

void result_free(result_file *result)
{
    if (!result) return;
    track_free(result->frames);
    arena_free(&result->arena);
    free(result);
}

const result_flaw *result_worst_flaw(const result_file *result)
{
    const result_flaw *worst = NULL;
    for (size_t i = 0; i < result->flaws.count; i++) {
        const result_flaw *flaw = &result->flaws.items[i];
        const bool worse = !worst || verdict_worst(flaw->verdict, worst->verdict) != worst->verdict;
        if (worse || (flaw->verdict == worst->verdict && flaw->voids && !worst->voids)) worst = flaw;
    }
    return worst;
}

void result_qualify(const result_file *result, finding_list *list, finding *of)
{
    const result_flaw *worst = result_worst_flaw(result);
    const bool takes_over = worst && (verdict_worst(worst->verdict, of->verdict) == worst->verdict ||
                                      (worst->voids && of->verdict == VERDICT_FAIL));
    if (takes_over) {
        if (of->message && of->verdict != VERDICT_PASS) finding_detail(list, of, "%s", of->message);
        of->verdict = worst->verdict;
        of->message = finding_text(list, "%s", worst->message);
        of->remedy = worst->remedy;
        of->cause = worst->cause;
    }
    for (size_t i = 0; result->flaws.items && i < result->flaws.count; i++)
        if (!takes_over || &result->flaws.items[i] != worst)
            finding_detail(list, of, "%s", result->flaws.items[i].message);
    for (size_t i = 0; i < result->remarks.count; i++)
        finding_detail(list, of, "%s", result->remarks.items[i]);
}
