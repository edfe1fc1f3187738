#include "fuzz/program.h"

#include "fuzz/gen/catalogue.h"
#include "fuzz/gen/mutate_mir.h"

// A constant that means nothing to an instruction is printed as a comment.
static bool compiles(void *compiler, Arena *arena, const Case *probe) {
  Compilation compilation = compiler_run(compiler, arena, probe, (CompileOptions){.seconds = 0.25});
  return compilation.status == COMPILE_OK && !strcasestr(compilation.output, "invalid");
}

// A process generates for one LLVM. In a patch's case the baseline decides, so that what the patch breaks is
// still drawn.
static const Catalogue *catalogue_of(Compiler *compiler) {
  static Arena lasting;
  static Catalogue catalogue;
  if (!catalogue.compiles) {
    catalogue = (Catalogue){.compiles = compiles, .context = compiler_baseline(compiler) ?: compiler};
    Case request = {
        {"amdgcn-amd-amdhsa", "gfx900", ""}, FORMAT_IR, catalogue_request, strlen(catalogue_request)};
    Compilation answer =
        compiler_run(catalogue.context, &lasting, &request, (CompileOptions){PRODUCT_INTRINSICS});
    if (answer.status == COMPILE_OK) catalogue_read(&lasting, answer.output, &catalogue);
  }
  return catalogue.families.count ? &catalogue : NULL;
}

static Case optimized(Arena *arena, Compiler *compiler, Case made) {
  // So that every case goes to one worker.
  Case plain = made;
  plain.config.options = (StringList){0};
  plain.config.selector = SELECTOR_DAG;
  Compilation compiled = compiler_run(compiler, arena, &plain, (CompileOptions){PRODUCT_OPTIMIZED_IR});
  if (compiled.status == COMPILE_OK) made.text = compiled.output, made.size = compiled.output_size;
  return made;
}

static Case shuffled(Arena *arena, Compiler *compiler, Case made) {
  Case early = made;
  early.config.options = (StringList){0};
  early.config.selector = SELECTOR_DAG;
  Case late = early;
  config_add_option(arena, &early.config, "-stop-before=" MUTATE_MIR_PASS);
  Compilation compiled = compiler_run(compiler, arena, &early,
                                      (CompileOptions){.seconds = compiler_quick_seconds(compiler, &early)});
  if (compiled.status != COMPILE_OK) return made;
  config_add_option(arena, &late.config, "-start-before=" MUTATE_MIR_PASS);
  // Bug reports and LLVM's tests rely on printing MIR, which is tried with all that the last passes add.
  if (made.seed % 4 == 0) config_add_option(arena, &late.config, "-stop-after=branch-relaxation");
  late.format = FORMAT_MIR;
  late.text = mutate_mir(arena, compiled.output, &(Rng){made.seed});
  late.size = strlen(late.text);
  return late;
}

Case program_for_input(Arena *arena, Compiler *compiler, const Scope *scope, const uint8_t *input,
                       size_t size) {
  InputHeader header = gen_header(input, size);
  Scope informed = *scope;
  if (input_has(&header, LEVEL_SURVEYS)) informed.catalogue = catalogue_of(compiler);
  Case made = gen_case(arena, &informed, input, size);
  if (input_has(&header, LEVEL_OPTIMIZES)) made = optimized(arena, compiler, made);
  // Two builds need not read each other's MIR.
  return input_has(&header, LEVEL_SHUFFLES) && !compiler_baseline(compiler) ? shuffled(arena, compiler, made)
                                                                            : made;
}
