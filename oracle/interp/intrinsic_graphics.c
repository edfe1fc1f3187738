// Exports and interpolation, as oracle/common/graphics.h makes them up.
#include "oracle/common/graphics.h"
#include "oracle/interp/intrinsic_access.h"

static void export(const IntrinsicCall *call) {
  enum { TARGET, ENABLED, FIRST_SOURCE };
  bool is_compressed = call->detail;
  const IrType *type = argument_type(call, FIRST_SOURCE), *scalar = ir_scalar_type(type);
  if (type->bits != 32 || type->cells != (is_compressed ? 2 : 1))
    return (void)machine_stop(call->machine, REF_UNSUPPORTED, "an export of this type");
  FOR_LANES (channel, immediate(call, ENABLED) & mask64(EXPORT_CHANNELS)) {
    Access access = intrinsic_access_made_up(
        call, "(the exports)", EXPORT_ADDRESS, EXPORT_SIZE,
        export_address(call->thread->id, immediate(call, TARGET), (unsigned)channel, is_compressed));
    access_store(call->machine, &access, scalar,
                 argument(call, FIRST_SOURCE + channel / type->cells) + channel % type->cells);
  }
}

// The last three arguments name the attribute. A row's `detail` is the parameter that it multiplies, or P0
// for a move.
static void interpolate(const IntrinsicCall *call) {
  size_t count = call->instr->operands.count;
  bool is_known = true;
  for (size_t i = 0; i < count; i++) is_known &= argument(call, i)->state == CELL_DEFINED;
  Attribute attribute = {immediate(call, count - 1), immediate(call, count - 2), immediate(call, count - 3)};
  FOR_LANES (lane, call->lanes)
    if (argument_in_lane(call, lane, count - 1)->bits != attribute.m0)
      return (void)machine_stop(call->machine, REF_LANES_INTERACT, "a divergent value for M0");
  uint32_t first = immediate(call, 0), factor = parameter_bits(attribute, call->detail);
  uint32_t bits = call->detail == PARAMETER_P0 ? parameter_bits(attribute, first % 4)
                  : call->detail == PARAMETER_P10
                      ? parameter_step(factor, first, parameter_bits(attribute, PARAMETER_P0))
                      : parameter_step(factor, immediate(call, 1), first);
  *call->result = is_known && !(float_class(FLOAT_SINGLE, bits) & (FLOAT_NAN | FLOAT_DENORMAL))
                      ? cell_of(bits)
                      : cell_unknown();
}

const IrIntrinsic graphics_intrinsics[] = {
    ALONE("amdgcn.exp", export, 8, false),
    ALONE("amdgcn.exp.compr", export, 6, true),
    WAVE("amdgcn.interp.p1", interpolate, 4, PARAMETER_P10),
    WAVE("amdgcn.interp.p2", interpolate, 5, PARAMETER_P20),
    WAVE("amdgcn.interp.mov", interpolate, 4, PARAMETER_P0),
    {0},
};
