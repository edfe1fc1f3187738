#include "backend/triton.h"
#include "cli/cli.h"

bool input_read(Input *input, Arena *arena, Compiler *compiler, const char *path, Bytes contents,
                Error *error) {
  *input = (Input){0};
  if (!compiler_read_cases(compiler, arena, contents, &input->cases, error))
    return FAIL(error, "%s: %s", path, error->message);
  if (!triton_is_kernel(path)) return true;
  input->cases.count = 1;
  return triton_complete(arena, path, input->cases.at, &input->listing, error);
}
