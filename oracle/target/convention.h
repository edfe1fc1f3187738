// The model of the calling conventions: where arguments and results are, and which registers survive a call.
// It follows LLVM's AMDGPUUsage document and never looks at the code that it is used to judge.
#pragma once

#include "oracle/target/target.h"

typedef enum { PLACE_VGPR, PLACE_SGPR, PLACE_STACK } PlaceKind;
typedef enum { EXTEND_ANY, EXTEND_ZERO, EXTEND_SIGN } Extension;

// One register or stack slot of a value.
typedef struct {
  PlaceKind kind;
  unsigned index; // a register's number, or a byte offset from the stack pointer
  const IrType *scalar;
  uint32_t cell, cells; // two cells share a part when they are packed halves
  unsigned shift;       // where in its cell the part starts
  Extension extension;
  bool is_widened; // a 16-bit float that travels as a float
} ValuePart;

typedef VEC(ValuePart) PartList;

typedef struct {
  const char *problem; // why the function's convention is not modelled, or NULL
  PartList arguments;  // their cells are numbered as the function's frame has them
  PartList results;
  uint64_t *offsets; // of each parameter in the kernarg segment, or of a byval one on the stack
  uint64_t explicit_end, implicit_offset; // in the kernarg segment
  bool widens_halves;
  const char *doubt;  // why a failure could be the model's fault, or NULL
  unsigned free_sgpr; // the first after a shader's arguments
} Placement;

// A C function's implicit inputs.
enum {
  INPUT_SCRATCH_RESOURCE = 0,
  INPUT_PACKET = 4,
  INPUT_QUEUE = 6,
  INPUT_IMPLICIT_ARGUMENTS = 8,
  INPUT_DISPATCH_ID = 10,
  INPUT_GROUP_ID = 12,
  INPUT_END = 16,
  SGPR_RETURN_ADDRESS = 30,
  SGPR_STACK_POINTER = 32,
  VGPR_ITEM_IDS = 31,
};

// `pixel_inputs` is the mask of inputs that a pixel shader asks the hardware for, or negative when unknown.
Placement convention_place(Arena *arena, const Target *target, const IrModule *module,
                           const IrFunction *function, int64_t pixel_inputs);

// The bits of a part, and in `known` which of them the convention and the value define.
uint32_t convention_part_value(const ValuePart *part, const Cell *cells, uint32_t *known);

// The value's own bits, from what its register holds.
uint32_t convention_part_bits(const ValuePart *part, uint32_t held);

bool convention_saves_sgpr(const Target *target, IrConvention convention, unsigned reg);

// AGPRs count from FIRST_AGPR.
bool convention_saves_vgpr(const Target *target, unsigned reg);
