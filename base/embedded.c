#include "base/embedded.h"

#include "base/text.h"

const embedded_file *embedded_find(const embedded_set *set, const char *name)
{
    for (size_t i = 0; i < set->count; i++)
        if (text_equal(set->files[i].name, name)) return &set->files[i];
    return NULL;
}
