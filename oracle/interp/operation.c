#include "oracle/interp/operation.h"

static bool breaks_pointer_promise(const IrAttributes *attributes, Cell pointer) {
  return (attributes->promises & PROMISE_NOT_NULL && !pointer.bits) ||
         (attributes->value_alignment && !attributes->pointee && pointer.bits % attributes->value_alignment);
}

// What fast-math flags make poison of, or leave open, in a value that only passes through.
static unsigned classes_ruled_out(uint32_t flags) {
  return (flags & (IR_NNAN | IR_FAST) ? FLOAT_NAN : 0) | (flags & (IR_NINF | IR_FAST) ? FLOAT_INFINITE : 0) |
         (flags & (IR_NSZ | IR_FAST) ? FLOAT_ZERO : 0);
}

bool operation_apply_attributes(const IrAttributes *attributes, const IrType *type, Cell *cells) {
  unsigned excluded = attributes->excluded_classes | classes_ruled_out(attributes->flags);
  if (!attributes->has_range && !excluded && !(attributes->flags & IR_NOUNDEF) && !attributes->promises &&
      !attributes->value_alignment)
    return true;
  bool all_known = true;
  for (uint64_t i = 0; i < type->cells; i++) {
    const IrType *scalar = type->leaves[i].type;
    u128 mask = mask128(scalar->bits);
    bool out_of_range =
        attributes->has_range && ((cells[i].bits - attributes->range_start) & mask) >=
                                     ((attributes->range_end - attributes->range_start) & mask);
    unsigned classes = scalar->kind != TYPE_FLOAT ? 0
                       : cells[i].state == CELL_ANY_NAN
                           ? FLOAT_NAN
                           : float_class(scalar->format, (uint64_t)cells[i].bits);
    if (out_of_range || classes & excluded ||
        (scalar->kind == TYPE_POINTER && breaks_pointer_promise(attributes, cells[i])))
      cells[i] = cell_unknown();
    all_known &= cells[i].state != CELL_UNKNOWN;
  }
  return all_known || !(attributes->flags & IR_NOUNDEF);
}

static const Cell *operand(const IrInstr *instr, const IrContext *context, size_t index) {
  return ir_cells(context, &instr->operands.at[index]);
}

// Element `index` of a vector; a scalar stands for every element.
static Cell element_of(const IrValue *value, const IrContext *context, uint64_t index) {
  return ir_cells(context, value)[index < value->type->cells ? index : 0];
}

static const char *division_fault(const Scalars *s, bool is_signed) {
  if (s->in[1].state != CELL_DEFINED || !s->b) return "division by zero or poison";
  bool may_be_smallest = s->in[0].state != CELL_DEFINED || s->a == (u128)1 << (s->bits - 1);
  return is_signed && s->b == mask128(s->bits) && may_be_smallest ? "signed division overflows" : NULL;
}

static inline void compute(Cell (*function)(const Scalars *), const IrInstr *instr, Scalars *s,
                           CellState worst, Cell *result) {
  OperationKind kind = instr->operation->kind;
  if (kind == TAKES_FLOATS && worst <= CELL_ANY_NAN)
    return operation_float_compute(function, s, instr, result);
  if (worst != CELL_DEFINED && (kind != TAKES_POINTERS || worst == CELL_UNKNOWN))
    return (void)(*result = cell_unknown());
  Cell value = function(s);
  *result = cell_pointer(value.bits & mask128(s->result->bits), value.state, value.object);
}

static const char *evaluate_elementwise(const IrInstr *instr, const IrContext *context, Cell *result) {
  const IrOperation *operation = instr->operation;
  size_t count = MIN(instr->operands.count, (size_t)MAX_SCALAR_OPERANDS);
  uint64_t elements = operation->second ? instr->type->cells / 2 : instr->type->cells;
  if (!count || !instr->operands.at[0].type->cells) return "an ill-typed operation";
  Scalars s;
  s.in[1] = s.in[2] = cell_of(0);
  s.flags = instr->attributes.flags;
  s.detail = instr->detail;
  s.context = context;
  const IrType *first = instr->operands.at[0].type;
  for (uint64_t i = 0; i < elements; i++) {
    CellState worst = CELL_DEFINED;
    for (size_t k = 0; k < count; k++) {
      s.in[k] = element_of(&instr->operands.at[k], context, i);
      worst = MAX(worst, s.in[k].state);
    }
    s.a = s.in[0].bits, s.b = s.in[1].bits, s.c = s.in[2].bits;
    s.type = first->leaves[i < first->cells ? i : 0].type;
    s.bits = s.type->bits;
    s.result = instr->type->leaves[i].type;
    const char *fault =
        operation->kind >= DIVIDES ? division_fault(&s, operation->kind == DIVIDES_SIGNED) : NULL;
    if (fault) return fault;
    compute(operation->compute, instr, &s, worst, &result[i]);
    if (!operation->second) continue;
    s.result = instr->type->leaves[elements + i].type;
    compute(operation->second, instr, &s, worst, &result[elements + i]);
  }
  return NULL;
}

static void evaluate_reduce(const IrInstr *instr, const IrContext *context, Cell *result) {
  const Cell *elements = operand(instr, context, 0);
  *result = elements[0];
  for (uint64_t i = 1; i < instr->operands.at[0].type->cells; i++) {
    Scalars s = {.in = {*result, elements[i]},
                 .a = result->bits,
                 .b = elements[i].bits,
                 .bits = instr->type->bits,
                 .type = instr->type,
                 .result = instr->type,
                 .context = context};
    compute(instr->operation->compute, instr, &s, MAX(result->state, elements[i].state), result);
  }
}

static void evaluate_bitcast(const IrInstr *instr, const IrContext *context, Cell *result) {
  const IrType *source = instr->operands.at[0].type;
  const Cell *cells = operand(instr, context, 0);
  unsigned from = ir_scalar_type(source)->bits, to = ir_scalar_type(instr->type)->bits;
  for (uint64_t i = 0; i < instr->type->cells; i++) {
    result[i] = cell_of(0);
    for (unsigned filled = 0, taken; filled < to; filled += taken) {
      uint64_t bit = i * to + filled;
      Cell part = from && bit / from < source->cells ? cells[bit / from] : cell_unknown();
      bool is_pointer = ir_scalar_type(source)->kind == TYPE_POINTER;
      if (is_pointer || part.state != CELL_DEFINED) {
        result[i] = is_pointer ? part : cell_unknown();
        break;
      }
      taken = MIN(to - filled, from - (unsigned)(bit % from));
      result[i].bits |= (part.bits >> bit % from & mask128(taken)) << filled;
    }
  }
}

static void evaluate_select(const IrInstr *instr, const IrContext *context, Cell *result) {
  IrAttributes promises = {.excluded_classes =
                               classes_ruled_out(instr->attributes.flags | context->float_flags)};
  for (uint64_t i = 0; i < instr->type->cells; i++) {
    Cell condition = element_of(&instr->operands.at[0], context, i);
    result[i] = condition.state != CELL_DEFINED
                    ? cell_unknown()
                    : element_of(&instr->operands.at[condition.bits ? 1 : 2], context, i);
  }
  operation_apply_attributes(&promises, instr->type, result);
  // Some releases take the promises to be about the arm that is not chosen too.
  for (uint64_t i = 0;
       promises.excluded_classes && ir_scalar_type(instr->type)->kind == TYPE_FLOAT && i < instr->type->cells;
       i++)
    for (size_t arm = 1; arm <= 2; arm++)
      if (float_class(ir_scalar_type(instr->type)->format,
                      (uint64_t)element_of(&instr->operands.at[arm], context, i).bits) &
          promises.excluded_classes)
        result[i] = cell_unknown();
}

static Cell step_pointer(const IrInstr *instr, const IrContext *context, uint64_t element) {
  Cell pointer = element_of(&instr->operands.at[0], context, element);
  if (ir_is_fat_pointer(instr->type) && element == FAT_RESOURCE) return pointer;
  unsigned width = instr->type->leaves[element].type->bits;
  uint32_t flags = instr->attributes.flags;
  const IrType *type = instr->source_type;
  for (size_t k = 1; k < instr->operands.count; k++) {
    Cell index = element_of(&instr->operands.at[k], context, element);
    unsigned index_bits = ir_scalar_type(instr->operands.at[k].type)->bits;
    if (index.state != CELL_DEFINED || !index_bits || width > 64) return cell_unknown();
    int64_t steps = sext64((uint64_t)index.bits, MIN(index_bits, width));
    bool wraps = index_bits > width && steps != sext128(index.bits, index_bits);
    i128 offset;
    if (k > 1 && type->fields) {
      if ((uint64_t)steps >= type->count) return cell_unknown();
      offset = type->field_offsets[steps];
      type = type->fields[steps];
    } else {
      if (k > 1 && !type->element) return cell_unknown();
      if (k > 1) type = type->element;
      offset = (i128)steps * (int64_t)type->size;
    }
    i128 address = (i128)pointer.bits + offset;
    wraps |= offset != sext64((uint64_t)offset, width) || (u128)address > mask64(width);
    if ((flags & (IR_INBOUNDS | IR_NUSW | IR_NUW) && wraps) || (flags & IR_NUW && offset < 0))
      return cell_unknown();
    pointer.bits = (uint64_t)address & mask64(width);
  }
  return pointer;
}

static void evaluate_gep(const IrInstr *instr, const IrContext *context, Cell *result) {
  for (uint64_t i = 0; i < instr->type->cells; i++) result[i] = step_pointer(instr, context, i);
}

static void evaluate_extract_element(const IrInstr *instr, const IrContext *context, Cell *result) {
  Cell index = *operand(instr, context, 1);
  bool is_valid = index.state == CELL_DEFINED && index.bits < instr->operands.at[0].type->cells;
  *result = is_valid ? operand(instr, context, 0)[index.bits] : cell_unknown();
}

static void evaluate_insert_element(const IrInstr *instr, const IrContext *context, Cell *result) {
  Cell index = *operand(instr, context, 2);
  bool is_valid = index.state == CELL_DEFINED && index.bits < instr->type->cells;
  for (uint64_t i = 0; i < instr->type->cells; i++)
    result[i] = !is_valid         ? cell_unknown()
                : i == index.bits ? *operand(instr, context, 1)
                                  : operand(instr, context, 0)[i];
}

static void evaluate_shuffle(const IrInstr *instr, const IrContext *context, Cell *result) {
  uint64_t count = instr->operands.at[0].type->cells;
  for (uint64_t i = 0; i < instr->type->cells; i++) {
    Cell pick = element_of(&instr->operands.at[2], context, i);
    bool is_second = pick.bits >= count;
    if (pick.state == CELL_DEFINED && pick.bits < (u128)2 * count)
      result[i] =
          element_of(&instr->operands.at[is_second], context, (uint64_t)pick.bits - is_second * count);
    else
      result[i] = cell_unknown();
  }
}

static void evaluate_extract_value(const IrInstr *instr, const IrContext *context, Cell *result) {
  memmove(result, operand(instr, context, 0) + instr->detail, instr->type->cells * sizeof *result);
}

static void evaluate_insert_value(const IrInstr *instr, const IrContext *context, Cell *result) {
  memmove(result, operand(instr, context, 0), instr->type->cells * sizeof *result);
  memmove(result + instr->detail, operand(instr, context, 1),
          instr->operands.at[1].type->cells * sizeof *result);
}

const char *operation_evaluate(const IrInstr *instr, const IrContext *context, Cell *result) {
  static void (*const evaluators[])(const IrInstr *, const IrContext *, Cell *) = {
      [OP_BITCAST] = evaluate_bitcast,
      [OP_SELECT] = evaluate_select,
      [OP_GEP] = evaluate_gep,
      [OP_EXTRACT_ELEMENT] = evaluate_extract_element,
      [OP_INSERT_ELEMENT] = evaluate_insert_element,
      [OP_SHUFFLE] = evaluate_shuffle,
      [OP_EXTRACT_VALUE] = evaluate_extract_value,
      [OP_INSERT_VALUE] = evaluate_insert_value,
      [OP_REDUCE] = evaluate_reduce,
  };
  if (instr->opcode == OP_ELEMENTWISE) return evaluate_elementwise(instr, context, result);
  evaluators[instr->opcode](instr, context, result);
  if (instr->opcode != OP_EXTRACT_ELEMENT && instr->opcode != OP_INSERT_ELEMENT) return NULL;
  // IR only makes the result poison, but the code would index registers, and upstream does not guard that.
  const IrValue *index = &instr->operands.at[instr->operands.count - 1];
  Cell chosen = *ir_cells(context, index);
  return !index->constant && (chosen.state || chosen.bits >= instr->operands.at[0].type->cells)
             ? "a vector index out of range"
             : NULL;
}
