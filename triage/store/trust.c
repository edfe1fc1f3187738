#include "triage/store/trust.h"

#include "backend/options.h"
#include "support/hash.h"
#include "support/text.h"

#include <fcntl.h>
#include <sys/stat.h>

// The first line of the file, which nobody can know before the folder is made.
static const char *stamp_of(Arena *arena, const char *folder) {
  struct statx status = {0};
  statx(AT_FDCWD, folder, 0, STATX_INO | STATX_BTIME, &status);
  return arena_printf(
      arena, "%016llx\n",
      (unsigned long long)hash_pair(hash_pair(status.stx_ino, (uint64_t)status.stx_btime.tv_sec),
                                    status.stx_btime.tv_nsec));
}

static const char *path_in(Arena *arena, const char *folder) {
  return arena_printf(arena, "%s/llc-options", folder);
}

static StringList remembered(Arena *arena, const char *folder) {
  const char *text = "";
  file_read_text(arena, path_in(arena, folder), &text, &(Error){0});
  return text_split(arena, str_after(text, stamp_of(arena, folder)) ?: "", "\n");
}

bool trust_remember(const char *folder, StringList options, Error *error) {
  Arena arena = {0};
  StringList all = remembered(&arena, folder);
  FOR_EACH (option, options)
    if (str_index(*option, all.at, all.count) < 0) VEC_PUSH(&arena, all, *option);
  const char *text = arena_printf(&arena, "%s%s\n", stamp_of(&arena, folder), text_join(&arena, all, "\n"));
  bool is_written = !options.count || file_write(path_in(&arena, folder), text, strlen(text), error);
  arena_free(&arena);
  return is_written;
}

void trust_recall(const char *folder) {
  Arena arena = {0};
  StringList options = remembered(&arena, folder);
  FOR_EACH (option, options) options_add_users(*option);
  arena_free(&arena);
}
