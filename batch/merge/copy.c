#include "batch/merge/copy.h"

#include <sys/stat.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "batch/output_folder.h"
#include "findings/policy.h"
#include "model/yaml.h"

static mb_status copy_unless_edited(const char *from, const char *to, diag *d)
{
    hash_text old, fresh;
    if (!path_has_extension(to, ".yaml") || doc_yaml_state(to) != DOC_FILE_EDITED) return file_copy(from, to, d);
    if (hash_file(to, &old, NULL) == MB_OK && hash_file(from, &fresh, NULL) == MB_OK &&
        text_equal(old.text, fresh.text))
        return MB_OK;
    diag_error(d, (diag_place){to, 0}, "this model has been edited, so it is not replaced");
    diag_remedy(d, "move it away, or choose another output folder");
    return MB_IO_ERROR;
}

/* Links are left out. With `whole` false, so are folders, which belong to other models, but for FreeDyn's files. */
static mb_status copy_folder(arena *a, const char *from, const char *to, bool whole, diag *d)
{
    const char **names = NULL;
    size_t count = 0;
    mb_status status = from && to ? file_list(a, from, &names, &count, d) : diag_no_memory(d);
    for (size_t i = 0; status == MB_OK && i < count; i++) {
        const char *source = path_join(a, from, names[i]), *target = path_join(a, to, names[i]);
        struct stat about;
        if (!source || !target) return diag_no_memory(d);
        if (text_equal(names[i], OUTPUT_PREVIOUS_NOTE) || text_equal(names[i], POLICY_FILE) ||
            lstat(source, &about) != 0)
            continue;
        if (S_ISREG(about.st_mode))
            status = copy_unless_edited(source, target, d);
        else if (S_ISDIR(about.st_mode) && (whole || text_equal(names[i], OUTPUT_FREEDYN_FILES)))
            status = copy_folder(a, source, target, true, d);
    }
    return status;
}

mb_status copy_note(const char *from, const char *to, const char *name, diag *d)
{
    arena a = {0};
    const char *below = output_model_path(&a, name, "");
    const mb_status status = copy_folder(&a, path_join(&a, from, below), path_join(&a, to, below), false, d);
    arena_free(&a);
    return status;
}

mb_status copy_models(const char *from, const char *to, diag *d)
{
    arena a = {0};
    const char *models = path_join(&a, from, OUTPUT_MODELS);
    const mb_status status =
        file_is_folder(models) ? copy_folder(&a, models, path_join(&a, to, OUTPUT_MODELS), true, d) : MB_OK;
    arena_free(&a);
    return status;
}
