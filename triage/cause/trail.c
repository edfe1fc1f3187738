#include "triage/cause/trail.h"

#include "support/map.h"
#include "support/process.h"
#include "triage/reduce/shrink.h"

#include <stdlib.h>
#include <unistd.h>

enum { SECONDS_FOR_NEIGHBOURS = 3 };

// What this reaches says nothing about a bug, and is not worth a trap each time.
static const char common_program[] = "define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %n) {\n"
                                     "  %a = load volatile i32, ptr addrspace(1) %p\n"
                                     "  %b = add i32 %a, %n\n"
                                     "  store i32 %b, ptr addrspace(1) %p\n"
                                     "  ret void\n"
                                     "}\n";

static bool open_tracer(Arena *arena, Tracer *tracer, const CompilerInfo *llvm) {
  static const char *const cpus[] = {"gfx900", "gfx90a", "gfx1100"};
  if (tracer->is_tried) return tracer->compiler;
  tracer->is_tried = true;
  Error error;
  if (llvm->starts_for_each_case || (tracer->coverage = coverage_create(&error)) < 0 ||
      !(tracer->compiler = compiler_open(llvm->path, tracer->coverage, &error)))
    return false;
  compiler_keep_small(tracer->compiler);
  FOR_ARRAY (cpu, cpus) {
    Case common = {{"amdgcn-amd-amdhsa", *cpu, "", 2}, FORMAT_IR, common_program, strlen(common_program)};
    compiler_run(tracer->compiler, arena, &common, (CompileOptions){0});
  }
  tracer->common_blocks = coverage_blocks(tracer->coverage);
  if (!coverage_since(arena, tracer->coverage, 0).count)
    compiler_close(tracer->compiler), tracer->compiler = NULL;
  return tracer->compiler;
}

void tracer_close(Tracer *tracer) {
  compiler_close(tracer->compiler);
  if (tracer->coverage > 0) close(tracer->coverage);
  *tracer = (Tracer){0};
}

// The texts that the reducer would try next. Of a long case, an even sample.
static StringList neighbours_of(Arena *arena, const char *text) {
  enum { MOST = 48 };
  StringList all = {0}, sample = {0};
  Map seen = {0};
  IrEditor blank = edit_start(arena, text);
  for (const Shrinker *shrinker = shrinkers; *shrinker; shrinker++) {
    IrEditor editor = blank;
    for (size_t index = 0; (*shrinker)(&editor, index); index++, editor = blank) {
      const char *changed = editor.edits.count ? edit_finish(&editor) : NULL;
      if (changed && !map_find(&seen, changed)) map_set(arena, &seen, *VEC_PUSH(arena, all, changed), "");
    }
  }
  for (size_t i = 0, count = MIN(all.count, (size_t)MOST); i < count; i++)
    VEC_PUSH(arena, sample, all.at[i * all.count / count]);
  return sample;
}

static void cover_if_passing(Tracer *tracer, const Specimen *reduced, const char *text) {
  Arena arena = {0};
  Case neighbour = reduced->subject;
  neighbour.size = strlen(neighbour.text = text);
  uint32_t before = coverage_blocks(tracer->coverage);
  if (specimen_replay(&arena, tracer->compiler, reduced->finding, &neighbour, false, NULL) != REPLAY_CLEAN)
    coverage_rewind(tracer->coverage, before);
  arena_free(&arena);
}

static int by_offset(const void *a, const void *b) {
  return (*(const uint32_t *)a > *(const uint32_t *)b) - (*(const uint32_t *)a < *(const uint32_t *)b);
}

BlockList trail_of(Arena *arena, Tracer *tracer, const Compiler *llvm, const Specimen *reduced) {
  Arena scratch = {0};
  BlockList trail = {0};
  if (reduced->subject.format == FORMAT_IR && open_tracer(&scratch, tracer, compiler_info(llvm))) {
    Case common = {reduced->subject.config, FORMAT_IR, common_program, strlen(common_program)};
    compiler_run(tracer->compiler, &scratch, &common, (CompileOptions){0});
    // Spelt as its neighbours are, or the blocks that read comments would be in the trail.
    Case failing = reduced->subject;
    failing.size = strlen(failing.text = edit_normalise(&scratch, failing.text));
    StringList neighbours = neighbours_of(&scratch, failing.text);
    // They may all hang the compiler.
    double deadline = process_clock() + SECONDS_FOR_NEIGHBOURS;
    FOR_EACH (text, neighbours)
      if (process_clock() < deadline) cover_if_passing(tracer, reduced, *text);
    uint32_t passing = coverage_blocks(tracer->coverage);
    compiler_run(tracer->compiler, &scratch, &failing, (CompileOptions){0});
    trail = coverage_since(arena, tracer->coverage, passing);
    coverage_rewind(tracer->coverage, tracer->common_blocks);
  }
  if (trail.count) qsort(trail.at, trail.count, sizeof *trail.at, by_offset);
  arena_free(&scratch);
  return trail;
}

size_t trail_shared(BlockList a, BlockList b) {
  size_t shared = 0;
  FOR_EACH (block, a) shared += b.count && bsearch(block, b.at, b.count, sizeof *b.at, by_offset);
  return shared;
}
