#include "solver/branches.h"

typedef struct {
    ARENA_LIST(int32_t) rows;
    size_t left; /* of those, not yet taken away */
    bool listed;
} member;

typedef struct {
    const mb_layout *layout;
    member *bodies;
    int32_t *queue;
    size_t count;
} search;

static void list_if_twig(search *s, int32_t body)
{
    member *m = &s->bodies[body];
    if (m->listed || m->left > s->layout->bodies[body].nv) return;
    m->listed = true;
    s->queue[s->count++] = body;
}

mb_twigs mb_find_twigs(const mb_layout *layout, const mb_row *rows, arena *a)
{
    mb_twigs twigs = {0};
    search s = {layout, ARENA_NEW(a, member, layout->body_count), ARENA_NEW(a, int32_t, layout->body_count)};
    bool *taken = ARENA_NEW(a, bool, layout->row_count);
    for (size_t r = 0; !a->failed && r < layout->row_count; r++) {
        for (size_t k = 0; k < rows[r].body_count; k++) {
            member *m = &s.bodies[rows[r].bodies[k]];
            int32_t *slot = ARENA_PUSH(a, m->rows);
            if (slot) *slot = (int32_t)r;
            m->left++;
        }
    }
    for (size_t b = 0; !a->failed && b < layout->body_count; b++)
        list_if_twig(&s, (int32_t)b);
    for (size_t next = 0; next < s.count; next++) {
        const member *m = &s.bodies[s.queue[next]];
        for (size_t i = 0; i < m->rows.count; i++) {
            const int32_t r = m->rows.items[i];
            mb_twig *twig = taken[r] ? NULL : ARENA_PUSH(a, twigs);
            if (!twig) continue;
            *twig = (mb_twig){r, s.queue[next]};
            taken[r] = true;
            for (size_t k = 0; k < rows[r].body_count; k++) {
                s.bodies[rows[r].bodies[k]].left--;
                list_if_twig(&s, rows[r].bodies[k]);
            }
        }
    }
    return twigs;
}
