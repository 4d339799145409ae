/* base/path.h: file names. What returns a new string gives NULL without memory, and passes a NULL argument on. */
#ifndef BASE_PATH_H
#define BASE_PATH_H
#include "base/arena.h"

const char *path_name(const char *path);                          /* a/b.c.fds: b.c.fds */
const char *path_extension(const char *path);                     /* .fds, or "" */
bool path_has_extension(const char *path, const char *extension); /* in any letter case */
char *path_folder(arena *a, const char *path);                    /* a, or "." */
char *path_stem(arena *a, const char *path);                      /* b.c */
char *path_with_extension(arena *a, const char *path, const char *extension);
char *path_join(arena *a, const char *folder, const char *relative); /* an absolute `relative` stands alone */
char *path_absolute(arena *a, const char *path);                     /* without "." and ".."; it need not exist */
char *path_relative(arena *a, const char *path, const char *folder); /* the way from `folder` to `path` */
/* The file that `relative` names below `folder` when letter case is ignored, as on Windows; NULL if there is none. */
char *path_find_any_case(arena *a, const char *folder, const char *relative);
#endif
