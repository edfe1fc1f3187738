// What the threads of a kernel do together in LDS. Each operation has a variable of its own.
#include "fuzz/gen/operations.h"
#include "fuzz/gen/tiles.h"

static bool has_room(const Builder *builder, unsigned bytes) {
  enum { MOST_BYTES = 16 << 10 };
  return builder->function.prototype.convention == CONVENTION_KERNEL &&
         builder->function.local_bytes + bytes <= MOST_BYTES && has_local_memory(builder);
}

static Address declare_variable(Builder *builder, const char *name, unsigned bytes) {
  if (!map_find(&builder->declared, name))
    text_printf(&builder->declarations, "%s = %s addrspace(3) global [%u x i32]%s, align 16\n", name,
                bytes ? "internal" : "external", bytes / 4, bytes ? " undef" : "");
  map_set(builder->arena, &builder->declared, name, name);
  builder->function.local_bytes += bytes;
  return (Address){name, SPACE_LOCAL, 16, true};
}

// The first of a kernel's may be the array that its launch sizes, as all of Triton's are.
static Address new_variable(Builder *builder, unsigned bytes) {
  enum { LEAST_DYNAMIC = 4 << 10 };
  if (bytes <= LEAST_DYNAMIC && !builder->function.has_dynamic_local &&
      builder->record->constant[1] >> 6 == 3)
    return builder->function.has_dynamic_local = true, declare_variable(builder, "@dynamic", 0);

  return declare_variable(
      builder,
      builder_format(builder, "@%s.tile%u", builder->function.prototype.name, builder->function.names++),
      bytes);
}

// A thread among the first two waves.
static Value other_thread(Builder *builder, Rng *rng) {
  Value lane = lane_number(builder), last = int_constant(builder, 2 * builder->wave_size - 1);
  if (rng_one_in(rng, 2))
    return emit_binary(builder, "xor", lane,
                       int_constant(builder, 1 + rng_below(rng, 2 * builder->wave_size - 1)));
  if (rng_one_in(rng, 3)) return emit_binary(builder, "and", flow_trip(builder), last);
  return emit_binary(builder, "and",
                     emit_binary(builder, rng_one_in(rng, 2) ? "mul" : "lshr", lane,
                                 int_constant(builder, 1 + rng_below(rng, 5))),
                     last);
}

static void load_straight_to(Builder *builder, Address tile) {
  Value lane = lane_number(builder),
        wave = emit_binary(builder, "and", lane, int_constant(builder, -builder->wave_size));
  wave = EMIT_AMDGCN(builder, I32, "readfirstlane.i32", wave);
  Arguments arguments = {0};
  Value row = emit_binary(builder, "add", lane, flow_trip(builder));
  arguments_add_text(builder, &arguments, "ptr addrspace(1)",
                     address_indexed(builder, address_of_tiles(builder, false), 4, row).name);
  arguments_add_text(builder, &arguments, "ptr addrspace(3)", address_indexed(builder, tile, 4, wave).name);
  for (unsigned i = 0; i < 3; i++) arguments_add(builder, &arguments, int_constant(builder, i ? 0 : 4));
  emit_amdgcn_with(builder, VOID, "global.load.lds", arguments);
}

static Value load_transposed(Builder *builder, Address address) {
  Arguments arguments = {0};
  arguments_add_text(builder, &arguments, "ptr addrspace(3)", address.name);
  return emit_amdgcn_with(builder, type_with_lanes(F16, 4), "ds.read.tr16.b64.v4f16", arguments);
}

// Each thread puts a value into a tile, and takes some of the others'. A loop may use two tiles in turn,
// which saves the second barrier.
void write_local_tile(Builder *builder, const Operation *operation) {
  Rng rng = record_rng(builder);
  const Function *function = &builder->function;
  const char *way = operation_name(builder, operation);
  bool is_direct = str_equal(way, "direct"), transposes = str_equal(way, "transposed");
  bool alternates = function->depth == 1 && function->regions[0].kind == REGION_LOOP && rng_one_in(&rng, 2);
  Type type = is_direct ? I32 : transposes ? type_with_lanes(F16, 4) : tile_type(builder);
  unsigned size = padded_size(type), bytes = size * GROUP_LIMIT;
  if (!has_room(builder, bytes << alternates) || !claim_all_lanes(builder)) return;
  Address tile = new_variable(builder, bytes << alternates);
  if (alternates)
    tile = address_indexed(builder, tile, bytes,
                           emit_binary(builder, "and", flow_trip(builder), int_constant(builder, 1)));
  if (is_direct) {
    load_straight_to(builder, tile);
  } else {
    Value value = operand_of(builder, 0, type, WANT_ANY);
    emit_store(builder, value, address_indexed(builder, tile, size, lane_number(builder)), "", "");
  }
  emit_barrier(builder);
  Address first = address_indexed(
      builder, tile, size,
      emit_binary(builder, "and", other_thread(builder, &rng), int_constant(builder, GROUP_LIMIT / 2 - 1)));
  for (int64_t i = 0, count = 1 + rng_below(&rng, 4), step = (int64_t)size << rng_below(&rng, 5); i < count;
       i++) {
    Address address = address_plus(builder, first, i * step);
    push(builder, transposes ? load_transposed(builder, address) : emit_load(builder, type, address, "", ""));
  }
  if (!alternates && function->repeats > 1) emit_barrier(builder);
}

// Rows of halves that are transposed on their way from memory to LDS, as a product's operands are.
void write_staging(Builder *builder, const Operation *operation) {
  (void)operation;
  enum { ROW_BYTES = 8, SLOT = 2 * ROW_BYTES };
  Rng rng = record_rng(builder);
  Type type = type_with_lanes(F16, ROW_BYTES / 2);
  if (!has_room(builder, SLOT * GROUP_LIMIT) || !claim_all_lanes(builder)) return;
  Address tile = new_variable(builder, SLOT * GROUP_LIMIT),
          source =
              address_indexed(builder, address_of_tiles(builder, false), ROW_BYTES, lane_number(builder)),
          own = address_indexed(builder, tile, ROW_BYTES, lane_number(builder));
  Value rows[2];
  for (int64_t i = 0; i < 2; i++)
    rows[i] = emit_load(builder, type, address_plus(builder, source, i << 12), "", "");
  for (unsigned i = 0; i < 2; i++)
    emit_store(
        builder,
        emit_value(builder, type, rows, 2, "shufflevector %s, %s, <4 x i32> <i32 %u, i32 %u, i32 %u, i32 %u>",
                   typed(builder, rows[0]), typed(builder, rows[1]), 2 * i, 2 * i + 4, 2 * i + 1, 2 * i + 5),
        address_plus(builder, own, (int64_t)i * ROW_BYTES * GROUP_LIMIT), "", "");
  emit_barrier(builder);
  Address other = address_indexed(builder, tile, ROW_BYTES, other_thread(builder, &rng));
  for (int64_t i = 0; i < 2; i++)
    push(builder,
         emit_load(builder, type, address_plus(builder, other, i * ROW_BYTES * GROUP_LIMIT), "", ""));
  if (builder->function.repeats > 1) emit_barrier(builder);
}

// All threads update a few counters, whose order does not matter, and read them after a barrier.
void write_histogram(Builder *builder, const Operation *operation) {
  Rng rng = record_rng(builder);
  Type type = rng_one_in(&rng, 4) ? I64 : I32;
  unsigned size = padded_size(type);
  if (!has_room(builder, size * GROUP_LIMIT) || !claim_all_lanes(builder)) return;
  Address bins = new_variable(builder, size * GROUP_LIMIT),
          own = address_indexed(builder, bins, size, lane_number(builder));
  emit_store(builder, record_constant(builder, type, 0), own, "", "");
  emit_barrier(builder);
  if (rng_one_in(&rng, 2))
    bins = address_indexed(
        builder, bins, size,
        emit_binary(builder, "and", operand_of(builder, 1, I32, WANT_DEFINED), int_constant(builder, 15)));
  Value value = operand_of(builder, 0, type, WANT_DEFINED);
  emit_named(builder, "atomicrmw %s ptr addrspace(3) %s, %s syncscope(\"workgroup\") monotonic",
             operation_name(builder, operation), bins.name, typed(builder, value));
  emit_barrier(builder);
  push(builder, emit_load(builder, type, own, "", ""));
}

// A variable that several kernels share with a function, which has to find it wherever each of them puts it.
static void use_shared_variable(Builder *builder, unsigned number) {
  enum { BYTES = 4 * GROUP_LIMIT };
  if (!has_room(builder, BYTES) || config_os(builder->config) != OS_HSA) return;
  const char *name = builder_format(builder, "@shared%u", number);
  Value lane = lane_number(builder), first = operand_of(builder, 0, I32, WANT_ANY),
        second = operand_of(builder, 1, I32, WANT_ANY);
  if (!map_find(&builder->declared, name))
    text_printf(
        &builder->module,
        "define internal i32 @update%u(i32 %%lane, i32 %%x) noinline {\nentry:\n"
        "  %%p = getelementptr i32, ptr addrspace(3) %s, i32 %%lane\n  %%old = load i32, ptr addrspace(3) %%p\n"
        "  %%new = add i32 %%old, %%x\n  store i32 %%new, ptr addrspace(3) %%p\n  ret i32 %%old\n}\n\n",
        number, name);
  Address own = address_indexed(builder, declare_variable(builder, name, BYTES), 4, lane);
  builder->function.needs_whole_waves = true;
  builder->function.calls++;
  emit_store(builder, first, own, "", "");
  push(builder, (Value){emit_named(builder, "call i32 @update%u(%s, %s)", number, typed(builder, lane),
                                   typed(builder, second)),
                        I32, .may_be_open = true});
  push(builder, emit_load(builder, I32, own, "", ""));
}

void write_shared_variables(Builder *builder, const Operation *operation) {
  (void)operation;
  enum { VARIABLES = 3 };
  builder->has_shared_variables = true;
  unsigned chosen = 1 + hash_bytes(builder->record, sizeof(Record)) % (mask64(VARIABLES) - 1);
  for (unsigned number = 0; number < VARIABLES; number++)
    if (chosen >> number & 1) use_shared_variable(builder, number);
}
