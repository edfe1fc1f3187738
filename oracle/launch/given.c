#include "oracle/launch/given.h"

#include <errno.h>
#include <stdlib.h>

// Far enough apart for any 32-bit index.
#define BUFFERS_ADDRESS 0x100000000000ull
#define BUFFER_SPACING (1ull << 37)
enum { MAX_BUFFERS = 120 };

// ---- Arguments ----------------------------------------------------------------------------------------

static bool read_number(const IrType *type, const char *text, Cell *cell) {
  char *end;
  errno = 0;
  if (type->kind == TYPE_FLOAT) {
    *cell = cell_of(float_encode(type->format, strtod(text, &end)));
    return end != text && !*end;
  }
  bool is_negative = *text == '-';
  uint64_t size = strtoull(text + is_negative, &end, strcasestr(text, "0x") ? 16 : 10);
  *cell = cell_of((is_negative ? -(u128)size : size) & mask128(type->bits));
  return end != text + is_negative && !*end && !errno && (type->kind == TYPE_INT || !size) &&
         size <= (is_negative ? (u128)1 << (type->bits - 1) : mask128(type->bits));
}

static bool read_value(Arena *arena, const IrType *type, const LaunchArgument *argument, Cell *cells,
                       Error *error) {
  if (!argument->number && argument->bytes.size != type->size && argument->bytes.size != type->store_size)
    return FAIL(error, "it is a %s of %llu bytes, but the file has %zu", type->name,
                (unsigned long long)type->size, argument->bytes.size);
  StringList numbers = text_split(arena, argument->number ? argument->number : "", ", ");
  for (uint64_t i = 0; i < type->cells; i++) {
    const IrLeaf *leaf = &type->leaves[i];
    if (!argument->number)
      memcpy(&cells[i].bits, (const uint8_t *)argument->bytes.data + leaf->bit_offset / 8,
             leaf->type->store_size);
    else if (numbers.count != type->cells || !read_number(leaf->type, numbers.at[i], &cells[i]))
      return type->kind == TYPE_POINTER ? FAIL(error, "it is a pointer, which takes @FILE or 0")
                                        : FAIL(error, "\"%s\" is no %s", argument->number, type->name);
    cells[i].bits &= mask128(leaf->type->bits);
  }
  return true;
}

static void grow(Given *given, size_t index, uint64_t size) {
  FlatRegion *region = &given->regions.at[index];
  uint8_t **arrays[] = {&region->data, &region->is_set, &given->buffers.at[index].by_ir};
  if (size <= region->size) return;
  size = MAX(align_up(size, PAGE_BYTES), 2 * region->size);
  FOR_ARRAY (array, arrays) {
    uint8_t *longer = arena_alloc(given->arena, size);
    if (region->size) memcpy(longer, **array, region->size);
    **array = longer;
  }
  region->size = size;
}

static void add_buffer(Given *given, unsigned position, const LaunchArgument *argument) {
  uint64_t address = BUFFERS_ADDRESS + given->regions.count * BUFFER_SPACING,
           size = argument ? argument->bytes.size : 0;
  FlatRegion *region = VEC_PUSH(given->arena, given->regions, (FlatRegion){address});
  GivenBuffer *buffer =
      VEC_PUSH(given->arena, given->buffers, (GivenBuffer){position, size, argument != NULL});
  Cell *pointer = ARENA_NEW(given->arena, Cell, 1);
  *pointer = cell_of(address);
  given->arguments[position] = argument
                                   ? (RefGiven){pointer, address, size}
                                   : (RefGiven){pointer, address - BUFFER_SPACING / 2, BUFFER_SPACING - 1};
  if (!size) return;
  grow(given, given->regions.count - 1, size);
  memcpy(region->data, argument->bytes.data, size);
  memcpy(buffer->by_ir, argument->bytes.data, size);
  memset(region->is_set, true, size);
}

static bool takes_buffer(const IrParameter *parameter) {
  const IrType *type = parameter->value.type;
  return type->kind == TYPE_POINTER && !(parameter->attributes.flags & IR_BYREF) &&
         (type->space == SPACE_FLAT || type->space == SPACE_GLOBAL || type->space == SPACE_CONSTANT);
}

static bool read_argument(Given *given, unsigned position, Error *error) {
  const IrParameter *parameter = &given->program->function->parameters.at[position];
  const LaunchArgument *argument = case_launch_find(given->program->launch, position);
  if (takes_buffer(parameter) && !(argument && argument->number)) {
    if (given->regions.count < MAX_BUFFERS) add_buffer(given, position, argument);
    return given->arguments[position].cells || !argument ||
           FAIL(error, "the limit is %d buffers", MAX_BUFFERS);
  }
  if (!argument) return true;
  const IrType *type = parameter->attributes.flags & IR_BYREF && parameter->attributes.pointee
                           ? parameter->attributes.pointee
                           : parameter->value.type;
  if (!type->leaves || (type->kind == TYPE_POINTER && type->space == SPACE_LOCAL))
    return FAIL(error, type->leaves ? "it points to local memory, whose size --lds gives"
                                    : "its type is not modelled");
  Cell *cells = ARENA_NEW(given->arena, Cell, type->cells + 1);
  given->arguments[position].cells = cells;
  return read_value(given->arena, type, argument, cells, error);
}

static bool group_suits(const Program *program, Error *error) {
  const unsigned *size = program->launch->group, *required = program->function->required_size;
  unsigned threads = size[0] * size[1] * size[2];
  if (threads && required[0] && memcmp(size, required, sizeof program->launch->group) != 0)
    return FAIL(error, "it requires a group of %u,%u,%u", required[0], required[1], required[2]);
  return !threads || (threads >= program->min_group_size && threads <= program->max_group_size) ||
         FAIL(error, "it is compiled for groups of %u to %u threads, not %u", program->min_group_size,
              program->max_group_size, threads);
}

bool given_read(Arena *arena, const Program *program, Given *given, Error *error) {
  size_t count = program->function->parameters.count;
  *given = (Given){arena, program, ARENA_NEW(arena, RefGiven, count + 1)};
  if (program->launch && !group_suits(program, error)) return false;
  for (size_t i = 0; program->launch && i < program->launch->arguments.count; i++)
    if (program->launch->arguments.at[i].position >= count)
      return FAIL(error, "it has no argument %u, only %zu that count from 0",
                  program->launch->arguments.at[i].position, count);
  for (unsigned position = 0; position < count; position++)
    if (!read_argument(given, position, error))
      return FAIL(error, "argument %u: %s", position, error->message);
  return true;
}

void given_provide(const Given *given, Memory *initial) {
  const Program *program = given->program;
  initial->regions = &given->regions;
  for (size_t i = 0; i < program->function->parameters.count; i++) {
    const IrAttributes *attributes = &program->function->parameters.at[i].attributes;
    if (!(attributes->flags & IR_BYREF) || !attributes->pointee || !given->arguments[i].cells) continue;
    uint8_t *bytes = arena_alloc(initial->arena, attributes->pointee->size + 1);
    ref_encode(attributes->pointee, given->arguments[i].cells, bytes);
    memory_write(initial, KERNARG_ADDRESS + program->placement.offsets[i], bytes, attributes->pointee->size,
                 0);
  }
}

// ---- From group to group ------------------------------------------------------------------------------

typedef enum { FROM_INPUT, FROM_CODE, FROM_IR } Source;

static void carry_page(Given *given, const Page *page, Source source) {
  uint64_t index = (page->start - BUFFERS_ADDRESS) / BUFFER_SPACING, offset = page->start % BUFFER_SPACING;
  if (index >= given->regions.count || offset >= LAUNCH_BUFFER_LIMIT) return;
  GivenBuffer *buffer = &given->buffers.at[index];
  const FlatRegion *region = &given->regions.at[index];
  for (unsigned at = page_next_set(page, 0); at < PAGE_BYTES; at = page_next_set(page, at + 1)) {
    unsigned tag = page->tag[at] & ~BYTE_INVARIANT;
    if (!buffer->is_given) buffer->size = MAX(buffer->size, offset + at + 1);
    if (offset + at >= buffer->size || (source == FROM_IR && tag == BYTE_INPUT)) continue;
    grow(given, index, buffer->size);
    uint8_t *by_code = region->data + offset + at, *by_ir = buffer->by_ir + offset + at;
    if (source == FROM_INPUT && !region->is_set[offset + at]) *by_ir = *by_code = page->data[at];
    if (source == FROM_CODE) *by_code = page->data[at];
    // What IR leaves open is no difference.
    if (source == FROM_IR) *by_ir = ref_byte_is_open(tag) ? *by_code : page->data[at];
    region->is_set[offset + at] = true;
  }
}

static void note_element(Given *given, const RefAccess *access) {
  uint64_t index = (access->location - BUFFERS_ADDRESS) / BUFFER_SPACING;
  const IrInstr *instr = access->instr;
  if (!access->size || index >= given->buffers.count || given->buffers.at[index].element) return;
  given->buffers.at[index].element =
      ir_scalar_type(instr->type->cells ? instr->type : instr->operands.at[0].type)->name;
}

void given_carry(Given *given, const Trial *trial) {
  FOR_EACH (page, trial->initial.pages) carry_page(given, *page, FROM_INPUT);
  FOR_EACH (page, trial->emulator.memory.pages) carry_page(given, *page, FROM_CODE);
  FOR_EACH (page, trial->ref->memory.pages) carry_page(given, *page, FROM_IR);
  FOR_EACH (access, trial->ref->threads[0].accesses) note_element(given, access);
}
