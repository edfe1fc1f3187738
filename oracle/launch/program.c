#include "oracle/launch/program.h"

#include "oracle/common/dispatch.h"

#include <stdlib.h>

static void read_group_sizes(Program *program) {
  const char *sizes = ir_attribute(program->function, "amdgpu-flat-work-group-size");
  char *comma = NULL;
  unsigned long least = sizes ? strtoul(sizes, &comma, 10) : 1,
                most = comma && *comma == ',' ? strtoul(comma + 1, NULL, 10) : MAX_THREADS;
  bool is_valid = least && least <= most && most <= MAX_THREADS;
  program->min_group_size = is_valid ? (unsigned)least : 1;
  program->max_group_size = is_valid ? (unsigned)most : MAX_THREADS;
  const unsigned *required = program->function->required_size;
  if (required[0] && required[1] && required[2])
    program->max_group_size = MIN(required[0] * required[1] * required[2], program->max_group_size);
  program->launch = program->function->convention == CONVENTION_KERNEL ? program->subject->launch : NULL;
  program->fixed_group = program->launch && program->launch->group[0] ? program->launch->group
                         : required[0]                                ? required
                                                                      : NULL;
}

const char *program_prepare(Arena *arena, Program *program, int release) {
  program->target = target_for(&program->subject->config, release, program->function);
  if (!program->target.generation) return arena_printf(arena, "the GPU %s", program->target.cpu);
  read_group_sizes(program);
  int64_t pixel_inputs = descriptor_register(program->listing, &program->target, program->module,
                                             program->function, REGISTER_PIXEL_INPUTS);
  program->placement =
      convention_place(arena, &program->target, program->module, program->function, pixel_inputs);
  FOR_ARRAY (field, program->descriptor.fields) *field = FIELD_UNKNOWN;
  if (program->placement.problem || program->function->convention != CONVENTION_KERNEL)
    return program->placement.problem;
  program->descriptor =
      descriptor_read(program->listing, &program->target, program->module, program->function);
  return NULL;
}

Statement *program_find_entry(Arena *arena, const Listing *listing, const IrFunction *function) {
  Statement *entry = listing_find(listing, function->name, strlen(function->name));
  const char *private_name = arena_printf(arena, ".L%s", function->name);
  return entry ? entry : listing_find(listing, private_name, strlen(private_name));
}
