// From "Data Dependency Resolution" in the manuals: Vega 4.4, RDNA 3 5.6 and RDNA 4 5.7.1.
#include "oracle/isa/queues.h"

#include <stdlib.h>

enum {
  GPU_COUNTER_FOR_EACH = GPUS_FROM(GFX12),  // samples, BVH and scalar loads have counters of their own
  GPU_LOADS_HAVE_KINDS = GPUS_FROM(GFX101), // samples and BVH instructions pass other loads
  GPU_INTERPOLATION_WAITS = GPUS_FROM(GFX11),

  VMCNT = QUEUES_VECTOR_LOAD,
  KMCNT = 1 << QUEUE_SCALAR | 1 << QUEUE_MESSAGE,
  LGKMCNT = 1 << QUEUE_LDS | 1 << QUEUE_GDS | KMCNT,
  EXPCNT = QUEUES_READING_LATE | 1 << QUEUE_PARAMETER_LOAD,
  EVERY_QUEUE = (1 << QUEUE_COUNT) - 1,
};

static const struct {
  const char *instruction, *field; // the latter of s_waitcnt
  GpuSet gpus;
  QueueSet queues;
} counters[] = {
    {"s_waitcnt_vmcnt", "vmcnt", GPUS_UNTIL(GFX11), VMCNT},
    {"s_waitcnt_lgkmcnt", "lgkmcnt", GPUS_UNTIL(GFX11), LGKMCNT},
    {"s_waitcnt_expcnt", "expcnt", GPUS_UNTIL(GFX11), EXPCNT},
    {"s_waitcnt_vscnt", NULL, GPUS_UNTIL(GFX11), 1 << QUEUE_STORE},
    {"s_wait_loadcnt", NULL, GPU_COUNTER_FOR_EACH, 1 << QUEUE_LOAD},
    {"s_wait_samplecnt", NULL, GPU_COUNTER_FOR_EACH, 1 << QUEUE_SAMPLE},
    {"s_wait_bvhcnt", NULL, GPU_COUNTER_FOR_EACH, 1 << QUEUE_BVH},
    {"s_wait_storecnt", NULL, GPU_COUNTER_FOR_EACH, 1 << QUEUE_STORE},
    {"s_wait_dscnt", NULL, GPU_COUNTER_FOR_EACH, 1 << QUEUE_LDS | 1 << QUEUE_GDS},
    {"s_wait_kmcnt", NULL, GPU_COUNTER_FOR_EACH, KMCNT},
    {"s_wait_expcnt", NULL, GPU_COUNTER_FOR_EACH, EXPCNT},
    {"s_wait_asynccnt", NULL, GPUS_FROM(GFX1250), 1 << QUEUE_ASYNC_LOAD},
    {"s_wait_tensorcnt", NULL, GPUS_FROM(GFX1250), 1 << QUEUE_TENSOR},
};

const char *queues_counter_name(const Generation *generation, Queue queue) {
  FOR_ARRAY (counter, counters)
    if (gpu_has(generation, counter->gpus) && counter->queues >> queue & 1)
      return counter->field ? counter->field : counter->instruction;
  return "";
}

unsigned queues_capacity(const Generation *generation, Queue queue) {
  enum { THREE_BITS = 7 };
  if (EXPCNT >> queue & 1 || (queue == QUEUE_BVH && gpu_has(generation, GPU_COUNTER_FOR_EACH)))
    return THREE_BITS;
  return LGKMCNT >> queue & 1 ? generation->most_lds_accesses : generation->most_loads;
}

// ---- Waits --------------------------------------------------------------------------------------------

static void wait_for(Traffic *traffic, unsigned queues, unsigned long count) {
  if (!traffic->waits) memset(traffic->counts, NO_WAIT, sizeof traffic->counts);
  traffic->waits = true;
  for (Queue queue = 0; queue < QUEUE_COUNT; queue++)
    if (queues >> queue & 1) traffic->counts[queue] = (uint8_t)MIN(count, traffic->counts[queue]);
}

// A count that is no number is taken for zero, which cannot cause a finding.
static unsigned long last_number(const Effects *effects) {
  const char *comma = strrchr(effects->operands, ',');
  return strtoul(comma ? comma + 1 : effects->operands, NULL, 0);
}

static void read_combined_wait(Traffic *traffic, const Generation *generation, const Effects *effects) {
  if (gpu_has(generation, GPU_COUNTER_FOR_EACH)) return wait_for(traffic, EVERY_QUEUE, 0);
  FOR_ARRAY (counter, counters) {
    const char *field = counter->field ? strstr(effects->operands, counter->field) : NULL;
    if (field && (field = strchr(field, '(')))
      wait_for(traffic, counter->queues, strtoul(field + 1, NULL, 0));
  }
  if (traffic->waits) return;
  unsigned long bits = last_number(effects);
  bool is_high = gpu_has(generation, GPU_LOADS_COUNT_HIGH);
  // Where the count of loads is not at the top, it has its two highest bits there.
  wait_for(traffic, VMCNT,
           (is_high ? bits >> 10 : (bits & 15) | (bits >> 14 & 3) << 4) & generation->most_loads);
  wait_for(traffic, EXPCNT, bits >> (is_high ? 0 : 4) & 7);
  wait_for(traffic, LGKMCNT, bits >> (is_high ? 4 : 8) & generation->most_lds_accesses);
}

static void read_wait(Traffic *traffic, const Generation *generation, const Effects *effects) {
  enum { FIELD = 0x3f, FIRST_SHIFT = 8 };
  const char *name = effects->mnemonic;
  if (str_equal(name, "s_waitcnt")) return read_combined_wait(traffic, generation, effects);
  if (str_equal(name, "s_wait_idle")) return wait_for(traffic, EVERY_QUEUE, 0);
  FOR_ARRAY (counter, counters) {
    const char *rest = str_after(name, counter->instruction);
    if (!rest) continue;
    // What follows a counter's name is "_dscnt".
    if (*rest) wait_for(traffic, 1 << QUEUE_LDS, last_number(effects) & FIELD);
    return wait_for(traffic, counter->queues, last_number(effects) >> (*rest ? FIRST_SHIFT : 0) & FIELD);
  }
}

// ---- Accesses -----------------------------------------------------------------------------------------

static Queue export_queue(const Effects *effects) {
  static const struct {
    const char *target;
    Queue queue;
  } families[] = {{"pos", QUEUE_POSITION_EXPORT},
                  {"param", QUEUE_PARAMETER_EXPORT},
                  {"prim", QUEUE_PRIMITIVE_EXPORT},
                  {"dual_src_blend", QUEUE_BLEND_EXPORT}};
  FOR_ARRAY (family, families)
    if (str_after(effects->operands, family->target)) return family->queue;
  return QUEUE_COLOUR_EXPORT;
}

static Queue vector_queue(const Generation *generation, const Effects *effects) {
  bool only_writes = effects->action == ACTION_STORE || effects->action == ACTION_WRITE_BACK ||
                     (effects->action == ACTION_ATOMIC && !(effects->traits & TRAIT_RETURNS));
  if (only_writes) return gpu_has(generation, GPU_SPLIT_STORE_COUNTER) ? QUEUE_STORE : QUEUE_LOAD;
  if (!gpu_has(generation, GPU_LOADS_HAVE_KINDS)) return QUEUE_LOAD;
  if (effects->traits & TRAIT_BVH) return QUEUE_BVH;
  // LLVM's reading of gfx12, where this load has the samples' encoding.
  bool is_like_sample = effects->traits & TRAIT_MSAA_LOAD && gpu_has(generation, GPU_COUNTER_FOR_EACH);
  return effects->traits & TRAIT_SAMPLER || is_like_sample ? QUEUE_SAMPLE : QUEUE_LOAD;
}

static Traffic vector_traffic(const Generation *generation, const Effects *effects, bool may_reach_lds) {
  Traffic traffic = {.joins = 1 << vector_queue(generation, effects)};
  if (gpu_has(generation, GPU_STORES_READ_LATE) &&
      (effects->action == ACTION_STORE || effects->action == ACTION_ATOMIC))
    traffic.joins |= 1 << QUEUE_DATA_READ;
  // Loads that share a counter leave it in order, even if they write their registers in another.
  bool shares = traffic.joins & VMCNT && !gpu_has(generation, GPU_COUNTER_FOR_EACH);
  traffic.ages = traffic.joins | (shares ? VMCNT : 0);
  if (effects->pipe != PIPE_FLAT) return traffic;
  // Before gfx10 it may leave at once the counter that its data does not come through.
  if (gpu_has(generation, GPU_FLAT_COUNTS_IN_ORDER))
    traffic.ages |= 1 << QUEUE_LDS;
  else if (may_reach_lds)
    traffic.ages = 0;
  traffic.joins |= may_reach_lds << QUEUE_LDS;
  return traffic;
}

static Traffic in_order(unsigned queues) { return (Traffic){(QueueSet)queues, (QueueSet)queues}; }

// Only the copies into LDS are followed. Those out of it are in order with them only if they are of tensors.
static Traffic copy_traffic(const Effects *effects) {
  if (strstr(effects->mnemonic, "_async_to_lds")) return in_order(1 << QUEUE_ASYNC_LOAD);
  if (str_equal(effects->mnemonic, "tensor_load_to_lds")) return in_order(1 << QUEUE_TENSOR);
  if (str_after(effects->mnemonic, "ds_atomic_async")) return (Traffic){.ages = 1 << QUEUE_ASYNC_LOAD};
  return (Traffic){.ages = str_after(effects->mnemonic, "tensor_") ? 1 << QUEUE_TENSOR : 0};
}

Traffic queues_traffic(const Generation *generation, const Effects *effects, bool may_reach_lds) {
  Traffic traffic = {0};
  if (effects->traits & TRAIT_UNCOUNTED) return copy_traffic(effects);
  switch (effects->pipe) {
  case PIPE_UNKNOWN: // it might be a wait
    wait_for(&traffic, EVERY_QUEUE, 0);
    return traffic;
  case PIPE_SEQUENCER:
  case PIPE_SCALAR_ALU:
    if (effects->mnemonic[2] == 'w') read_wait(&traffic, generation, effects);
    // These return in order among themselves (RDNA 4 manual, S_SENDMSG_RTN_B32).
    if (effects->traits & TRAIT_RETURNS && effects->traits & TRAIT_MESSAGE)
      return in_order(1 << QUEUE_MESSAGE);
    traffic.joins = effects->traits & TRAIT_RETURNS ? 1 << QUEUE_SCALAR : 0;
    return traffic;
  case PIPE_VECTOR_ALU:
    if (gpu_has(generation, GPU_INTERPOLATION_WAITS) && str_after(effects->mnemonic, "v_interp_")) {
      const char *count = effects_modifier(effects, "wait_exp");
      wait_for(&traffic, EXPCNT, count ? strtoul(count, NULL, 0) : 0);
    }
    return traffic;
  case PIPE_SCALAR_MEMORY: return (Traffic){.joins = 1 << QUEUE_SCALAR};
  case PIPE_LDS:
    return in_order(effects->traits & TRAIT_GDS ? 1 << QUEUE_GDS | 1 << QUEUE_DATA_READ : 1 << QUEUE_LDS);
  case PIPE_LDS_DIRECT: return in_order(1 << QUEUE_PARAMETER_LOAD);
  case PIPE_EXPORT: return in_order(1u << export_queue(effects));
  default: return vector_traffic(generation, effects, may_reach_lds);
  }
}
