#include "fuzz/program.h"

Case program_for_input(Arena *arena, Compiler *compiler, const Scope *scope, const uint8_t *input,
                       size_t size) {
  InputHeader header = gen_header(input, size);
  Case made = gen_case(arena, scope, input, size), plain = made;
  if (!gen_optimizes(&header)) return made;
  // So that every case goes to one worker.
  plain.config.options = (StringList){0};
  plain.config.selector = SELECTOR_DAG;
  Compilation optimized = compiler_run(compiler, arena, &plain, (CompileOptions){PRODUCT_OPTIMIZED_IR});
  if (optimized.status == COMPILE_OK) made.text = optimized.output, made.size = optimized.output_size;
  return made;
}
