#include "backend/debug_dags.h"

#include "backend/compilation.h"
#include "support/text.h"

// The DAGs that the first and the last combine start from, which are those that a libLLVM's probe sees.
static const struct {
  const char *heading;
  int level;
} wanted[] = {{"Initial selection DAG: ", 0}, {"Legalized selection DAG: ", 3}};

const char *debug_dags_read(Arena *arena, const char *log) {
  Text dags = {.arena = arena};
  bool is_in_dump = false;
  for (const char *line = log, *end; *line; line = end + (*end == '\n')) {
    end = strchrnul(line, '\n');
    is_in_dump &= *line == ' ' || *line == '\n' || str_after(line, "SelectionDAG has ");
    if (is_in_dump) text_printf(&dags, "%.*s\n", (int)(end - line), line);
    FOR_ARRAY (dag, wanted)
      if (str_after(line, dag->heading)) text_printf(&dags, DAG_HEADER "%d\n", dag->level), is_in_dump = true;
  }
  return text_string(&dags);
}
