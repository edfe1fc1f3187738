#include "oracle/target/cache.h"

#include "support/text.h"

// Generations that share one scheme.
typedef enum {
  SCHEME_GCN,
  SCHEME_CDNA2,
  SCHEME_CDNA3,
  SCHEME_RDNA,
  SCHEME_RDNA3,
  SCHEME_RDNA4,
  SCHEME_COUNT
} Scheme;

static Scheme scheme_of(const Target *target) {
  static const Scheme schemes[GENERATION_COUNT] = {
      [GFX90A] = SCHEME_CDNA2, [GFX942] = SCHEME_CDNA3, [GFX950] = SCHEME_CDNA3, [GFX101] = SCHEME_RDNA,
      [GFX103] = SCHEME_RDNA,  [GFX11] = SCHEME_RDNA3,  [GFX12] = SCHEME_RDNA4,  [GFX1250] = SCHEME_RDNA4};
  return schemes[target->generation->id];
}

#define BITS(flags) {flags, CACHE_CU}
#define SCOPE(scope) {0, CACHE_##scope}
#define NONE BITS(0)

CacheBits cache_bits_for_volatile(const Target *target, MemoryAction action) {
  // For a load, and for a store.
  static const CacheBits bits[SCHEME_COUNT][2] = {
      [SCHEME_GCN] = {BITS(MOD_GLC), NONE},
      [SCHEME_CDNA2] = {BITS(MOD_GLC), NONE},
      [SCHEME_CDNA3] = {BITS(MOD_SC0 | MOD_SC1), BITS(MOD_SC0 | MOD_SC1)},
      [SCHEME_RDNA] = {BITS(MOD_GLC | MOD_DLC), NONE},
      [SCHEME_RDNA3] = {BITS(MOD_GLC | MOD_DLC), BITS(MOD_DLC)},
      [SCHEME_RDNA4] = {SCOPE(SYS), SCOPE(SYS)},
  };
  return !release_has(target->release, RELEASE_VOLATILE_MEMORY_MODEL) || action == ACTION_ATOMIC
             ? (CacheBits)NONE
             : bits[scheme_of(target)][action == ACTION_STORE];
}

bool cache_is_split(const Target *target, IrScope scope) {
  return scope >= SCOPE_AGENT || (scope == SCOPE_GROUP && target->group_spans_caches);
}

CacheBits cache_bits_for_atomic(const Target *target, MemoryAction action, IrScope scope) {
  // For a load, a store and an update, each at work-group, agent and system scope.
#define EVERY_SCOPE(bits) {BITS(bits), BITS(bits), BITS(bits)}
#define CDNA3_SCOPES {BITS(MOD_SC0), BITS(MOD_SC1), BITS(MOD_SC0 | MOD_SC1)}
#define RDNA4_SCOPES                                                                                         \
  {                                                                                                          \
    SCOPE(SE), SCOPE(DEV), SCOPE(SYS)                                                                        \
  }
  static const CacheBits bits[SCHEME_COUNT][3][3] = {
      [SCHEME_GCN] = {EVERY_SCOPE(MOD_GLC)},
      [SCHEME_CDNA2] = {EVERY_SCOPE(MOD_GLC)},
      [SCHEME_CDNA3] = {CDNA3_SCOPES, CDNA3_SCOPES, {NONE, NONE, BITS(MOD_SC1)}},
      [SCHEME_RDNA] = {{BITS(MOD_GLC), BITS(MOD_GLC | MOD_DLC), BITS(MOD_GLC | MOD_DLC)}},
      [SCHEME_RDNA3] = {EVERY_SCOPE(MOD_GLC)},
      [SCHEME_RDNA4] = {RDNA4_SCOPES, RDNA4_SCOPES, RDNA4_SCOPES},
  };
  return cache_is_split(target, scope) ? bits[scheme_of(target)][action - ACTION_LOAD][scope - SCOPE_GROUP]
                                       : (CacheBits)NONE;
}

bool cache_has_bits(const Instr *instr, CacheBits bits) {
  // sc1 and sc0 are the two bits of one scope, and a wider scope serves for a narrower.
  uint32_t flags =
      instr->modifiers.flags | (bits.flags == MOD_SC0 && instr->modifiers.flags & MOD_SC1 ? MOD_SC0 : 0);
  return (flags & bits.flags) == bits.flags && instr->modifiers.scope >= bits.scope;
}

const char *cache_describe_bits(Arena *arena, CacheBits bits) {
  static const char *const flags[] = {
#define KEYWORD(name, keyword) keyword,
      MODIFIER_FLAGS(KEYWORD)
#undef KEYWORD
  };
  static const char *const scopes[] = {
      [CACHE_SE] = "scope:SCOPE_SE", [CACHE_DEV] = "scope:SCOPE_DEV", [CACHE_SYS] = "scope:SCOPE_SYS"};
  StringList words = {0};
  for (size_t i = 0; i < COUNT_OF(flags); i++)
    if (bits.flags >> i & 1) VEC_PUSH(arena, words, flags[i]);
  if (bits.scope) VEC_PUSH(arena, words, scopes[bits.scope]);
  return text_join(arena, words, " ");
}

bool cache_is_nontemporal(const Instr *instr) {
  return instr->modifiers.flags & (MOD_SLC | MOD_NT) || strstr(instr->modifiers.temporal, "_NT");
}

size_t cache_controls_for(const Target *target, MemoryAction action, IrScope scope,
                          CacheControl controls[MAX_CACHE_CONTROLS]) {
  enum {
    GCN = 1 << SCHEME_GCN,
    CDNA2 = 1 << SCHEME_CDNA2,
    CDNA3 = 1 << SCHEME_CDNA3,
    RDNA = 1 << SCHEME_RDNA | 1 << SCHEME_RDNA3,
    RDNA4 = 1 << SCHEME_RDNA4
  };
  static const struct {
    unsigned schemes;
    MemoryAction action;
    IrScope narrowest, widest;
    CacheControl control;
  } rows[] = {
      {GCN | CDNA2,
       ACTION_INVALIDATE,
       SCOPE_GROUP,
       SCOPE_SYSTEM,
       {"buffer_wbinvl1_vol buffer_wbinvl1", NONE}},
      {CDNA2, ACTION_INVALIDATE, SCOPE_SYSTEM, SCOPE_SYSTEM, {"buffer_invl2", NONE}},
      {CDNA2, ACTION_WRITE_BACK, SCOPE_SYSTEM, SCOPE_SYSTEM, {"buffer_wbl2", NONE}},
      {CDNA3, ACTION_INVALIDATE, SCOPE_GROUP, SCOPE_GROUP, {"buffer_inv", BITS(MOD_SC0)}},
      {CDNA3, ACTION_INVALIDATE, SCOPE_AGENT, SCOPE_AGENT, {"buffer_inv", BITS(MOD_SC1)}},
      {CDNA3, ACTION_INVALIDATE, SCOPE_SYSTEM, SCOPE_SYSTEM, {"buffer_inv", BITS(MOD_SC0 | MOD_SC1)}},
      {CDNA3, ACTION_WRITE_BACK, SCOPE_AGENT, SCOPE_AGENT, {"buffer_wbl2", BITS(MOD_SC1)}},
      {CDNA3, ACTION_WRITE_BACK, SCOPE_SYSTEM, SCOPE_SYSTEM, {"buffer_wbl2", BITS(MOD_SC0 | MOD_SC1)}},
      {RDNA, ACTION_INVALIDATE, SCOPE_GROUP, SCOPE_SYSTEM, {"buffer_gl0_inv", NONE, "buffer_gl1_inv"}},
      {RDNA, ACTION_INVALIDATE, SCOPE_AGENT, SCOPE_SYSTEM, {"buffer_gl1_inv", NONE}},
      {RDNA4, ACTION_INVALIDATE, SCOPE_GROUP, SCOPE_GROUP, {"global_inv", SCOPE(SE)}},
      {RDNA4, ACTION_INVALIDATE, SCOPE_AGENT, SCOPE_AGENT, {"global_inv", SCOPE(DEV)}},
      {RDNA4, ACTION_INVALIDATE, SCOPE_SYSTEM, SCOPE_SYSTEM, {"global_inv", SCOPE(SYS)}},
      {RDNA4, ACTION_WRITE_BACK, SCOPE_SYSTEM, SCOPE_SYSTEM, {"global_wb", SCOPE(SYS)}},
  };
  size_t count = 0;
  if (target_has(target, GPU_TWO_CACHE_PORTS) && action == ACTION_WRITE_BACK && scope == SCOPE_AGENT)
    controls[count++] = (CacheControl){"global_wb", SCOPE(DEV)};
  FOR_ARRAY (row, rows)
    if (row->schemes >> scheme_of(target) & 1 && row->action == action && scope >= row->narrowest &&
        scope <= row->widest && cache_is_split(target, scope))
      controls[count++] = row->control;
  return count;
}
