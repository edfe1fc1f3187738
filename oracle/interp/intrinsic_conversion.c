// The intrinsics of oracle/common/conversion.c. Their operands come in this order, where they have them: the
// old value of a result that is only partly written, the sources, the seed, the scale, the part to read and
// the part to write. Those to 8 bits that do not scale have the old value after the seed.
#include "oracle/interp/intrinsic_packed.h"

#include "oracle/common/conversion.h"

// A value as a string of bits.
typedef struct {
  uint32_t bits[MAX_CONVERTED + 1], known[MAX_CONVERTED + 1];
} Bits;

// Programs fill a word in two calls, starting from an undefined one. So an unknown cell that is partly known
// keeps the mask of those bits this far up.
enum { KNOWN_SHIFT = 64 };

static void set_field(Bits *string, unsigned at, unsigned width, uint32_t value, uint32_t known) {
  conversion_set_field(string->bits, at, width, value);
  conversion_set_field(string->known, at, width, known);
}

static bool is_known(const Bits *string, unsigned at, unsigned width) {
  return conversion_field(string->known, at, width) == mask64(width);
}

static bool fits_string(const IrType *type) {
  return type->cells && type->cells <= MAX_CONVERTED && ir_scalar_type(type)->bits <= 32;
}

// With `takes_nans`, a NaN of unknown payload counts as known.
static Bits read_bits(const IntrinsicCall *call, size_t index, bool takes_nans) {
  const IrType *type = call->instr->operands.at[index].type, *scalar = ir_scalar_type(type);
  Bits string = {0};
  for (unsigned i = 0; i < type->cells; i++) {
    Cell cell = argument(call, index)[i];
    bool is_whole = takes_nans && scalar->kind == TYPE_FLOAT ? is_settled_float(call, scalar->format, cell)
                                                             : cell.state == CELL_DEFINED;
    set_field(&string, i * scalar->bits, scalar->bits, (uint32_t)cell.bits,
              is_whole ? UINT32_MAX : (uint32_t)(cell.bits >> KNOWN_SHIFT));
  }
  return string;
}

// The bits from `first` up to `end` are the new ones.
static void write_bits(const IntrinsicCall *call, const Bits *string, unsigned first, unsigned end) {
  const IrType *scalar = ir_scalar_type(call->instr->type);
  for (unsigned i = 0, at = 0; i < call->instr->type->cells; i++, at += scalar->bits) {
    uint32_t bits = conversion_field(string->bits, at, scalar->bits);
    Cell *cell = &call->result[i];
    if (is_known(string, at, scalar->bits)) {
      *cell = scalar->kind == TYPE_FLOAT && at >= first && at < end ? float_result(call, scalar->format, bits)
                                                                    : cell_of(bits);
      continue;
    }
    *cell = cell_unknown();
    cell->bits = bits | (u128)conversion_field(string->known, at, scalar->bits) << KNOWN_SHIFT;
  }
}

static bool reads_part(const Conversion *conversion) {
  return conversion->from->is_mini && conversion_source_bits(conversion) < 32;
}
static bool writes_part(const Conversion *conversion) { return conversion_result_bits(conversion) < 32; }

// Where a part of `width` bits starts, by the operand that picks it.
static unsigned part_start(const IntrinsicCall *call, size_t index, unsigned width) {
  return (unsigned)(argument(call, index)->bits % (32 / width)) * width;
}

static void convert(const IntrinsicCall *call) {
  const Conversion *conversion = &conversion_list()[call->detail];
  const ConversionRow *row = conversion->row;
  bool is_typed = fits_string(call->instr->type), has_old_late = conversion->to->is_mini && !row->is_scaled;
  for (size_t i = 0; i < call->instr->operands.count; i++)
    is_typed &= fits_string(call->instr->operands.at[i].type);
  if (!is_typed) return (void)machine_stop(call->machine, REF_UNSUPPORTED, "syntax");
  size_t next = 0;
  Bits sources[2], result = {0}, zero = {.known = {UINT32_MAX}};
  if (writes_part(conversion) && !has_old_late) result = read_bits(call, next++, false);
  sources[0] = read_bits(call, next++, true);
  sources[1] = row->sources > 1 ? read_bits(call, next++, true) : zero;
  Bits seed = row->is_stochastic ? read_bits(call, next++, false) : zero;
  Bits scale = row->is_scaled ? read_bits(call, next++, true) : zero;
  if (has_old_late) result = read_bits(call, next++, false);
  unsigned from = reads_part(conversion) ? part_start(call, next++, conversion_source_bits(conversion)) : 0,
           to = writes_part(conversion) ? part_start(call, next, conversion_result_bits(conversion)) : 0;
  uint32_t elements[MAX_CONVERTED], known = 0;
  for (unsigned i = 0, width = conversion->from->bits; i < row->count; i++) {
    const Bits *source = &sources[i % row->sources];
    elements[i] = conversion_field(source->bits, from + i / row->sources * width, width);
    known |= (uint32_t)is_known(source, from + i / row->sources * width, width) << i;
  }
  if (!is_known(&seed, 0, 32) || !is_known(&scale, 0, 32)) known = 0;
  conversion_run(conversion,
                 (ConversionControls){call->thread->frame->context.generation, *seed.bits, *scale.bits},
                 elements);
  for (unsigned i = 0, width = conversion->to->bits; i < row->count; i++)
    set_field(&result, to + i * width, width, elements[i], known >> i & 1 ? UINT32_MAX : 0);
  write_bits(call, &result, to, to + conversion_result_bits(conversion));
}

static bool is_spelt(const char *dotted, const char *name) {
  while (*name && *dotted == (*name == '_' ? '.' : *name)) dotted++, name++;
  return !*dotted && !*name;
}

const IrIntrinsic *intrinsic_find_conversion(const char *name) {
  static IrIntrinsic rows[MAX_CONVERSIONS];
  const char *rest = str_after(name, "amdgcn.cvt.");
  for (unsigned i = 0; rest && conversion_list()[i].row; i++) {
    const Conversion *conversion = &conversion_list()[i];
    if (!is_spelt(rest, conversion->name)) continue;
    const ConversionRow *row = conversion->row;
    unsigned operands = row->sources + row->is_stochastic + row->is_scaled + reads_part(conversion) +
                        2 * writes_part(conversion);
    rows[i] = (IrIntrinsic)ALONE(conversion->name, convert, operands, i);
    return &rows[i];
  }
  return NULL;
}
