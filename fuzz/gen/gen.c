#include "fuzz/gen/gen.h"

#include "backend/target_id.h"
#include "fuzz/gen/operations.h"

static bool has_magic(const InputHeader *header) {
  return memcmp(header->magic, INPUT_MAGIC, sizeof header->magic) == 0;
}

InputHeader gen_header(const uint8_t *input, size_t size) {
  InputHeader header = {0};
  if (size) memcpy(&header, input, MIN(size, sizeof header));
  // Only our own mutator makes an input with IR in it; any other bytes are records.
  if (header.body != BODY_IR || !has_magic(&header) || size <= sizeof header) header.body = BODY_RECORDS;
  if (!has_magic(&header) || size < sizeof header) header.version = 1;
  return header;
}

size_t gen_records(const uint8_t *input, size_t size, Record records[MAX_RECORDS]) {
  InputHeader header = gen_header(input, size);
  size_t count =
      MIN((size - MIN(size, sizeof header)) / sizeof(Record), (size_t)input_version(&header)->records);
  if (count) memcpy(records, input + sizeof header, count * sizeof(Record));
  for (size_t i = 0; i < count; i++) records[i].operation %= input_version(&header)->operations;
  return count;
}

bool gen_check_version(const uint8_t *input, size_t size, Error *error) {
  InputHeader header = gen_header(input, size);
  return header.version - 1u < INPUT_VERSION ||
         FAIL(error,
              "this input is for generator version %u, and gcnfuzz " GCNFUZZ_VERSION
              " reads up to version %d; use a release whose --version names generator %u",
              header.version, INPUT_VERSION, header.version);
}

static void write_record(Builder *builder, const Record *record) {
  // Bounds the time of a run, however loops and calls nest.
  enum { MAX_COST = 4000 };
  const Operation *operation = &gen_operations[record->operation];
  builder->record = record;
  if (!builder->functions && operation->write != write_function) function_open(builder, record);
  if (operation_is_available(operation, builder->release, builder->generation) &&
      ((builder->function.prototype.cost < MAX_COST && !builder->function.is_finished) ||
       operation->write == write_function))
    operation->write(builder, operation);
}

static const char *write_module(Arena *arena, const InputHeader *header, const Config *config,
                                const Scope *scope, const Record *records, size_t count) {
  static const Record blank;
  const Gpu *gpu = gpu_find(config->cpu);
  Builder builder = {.arena = arena,
                     .config = config,
                     .version = input_version(header),
                     .generation = gpu ? gpu_generation(gpu) : &gpu_generations[GFX9],
                     .release = scope->release,
                     .lacks_old_floats = scope->lacks_old_floats,
                     .is_mainstream = input_has(header, LEVEL_MAINSTREAM),
                     .has_rows = input_has(header, LEVEL_ROWS) && config_os(config) == OS_HSA &&
                                 release_has(scope->release, RELEASE_OPAQUE_POINTERS),
                     .has_debug_info = input_has(header, LEVEL_DEBUGS) &&
                                       release_has(scope->release, RELEASE_DEBUG_RECORDS),
                     .catalogue = input_has(header, LEVEL_SURVEYS) ? scope->catalogue : NULL,
                     .module.arena = arena,
                     .declarations.arena = arena};
  builder.wave_size = config_wave_size(builder.generation, config->features);
  for (size_t i = 0; i < MAX(count, (size_t)1); i++) write_record(&builder, count ? &records[i] : &blank);
  function_close(&builder);
  if (builder.catalogue && config_os(config) == OS_HSA) oddity_add_definitions(&builder);
  text_add(&builder.module, text_string(&builder.declarations));
  return text_string(&builder.module);
}

Case gen_case(Arena *arena, const Scope *scope, const uint8_t *input, size_t size) {
  InputHeader header = gen_header(input, size);
  Case made = {.config = gen_config(arena, scope, &header),
               .seed = header.seed[0] | header.seed[1] << 8 | (uint64_t)header.seed[2] << 16};
  Record records[MAX_RECORDS];
  made.text =
      header.body == BODY_IR
          ? arena_strndup(arena, (const char *)input + sizeof header, size - sizeof header)
          : write_module(arena, &header, &made.config, scope, records, gen_records(input, size, records));
  made.size = strlen(made.text);
  if (header.body == BODY_IR && scope->cpus.count) made = case_on_gpu(arena, &made, made.config.cpu);
  return target_id_for_release(arena, &made, scope->release);
}
