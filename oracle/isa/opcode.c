#include "oracle/isa/opcode.h"

#include "oracle/isa/table.h"
#include "support/map.h"

// The traits that go with a name.
// clang-format off
static const struct {
  unsigned traits;
  const char *patterns;
} named_traits[] = {
    {TRAIT_TRANSCENDENTAL, "v_exp_* v_log_* v_rcp_* v_rsq_* v_sqrt_* v_sin_* v_cos_* v_tanh_* v_s_*"},
    {TRAIT_MATRIX, "v_mfma_f* v_mfma_i* v_mfma_scale_* v_smfmac_* v_wmma_*x*x* v_swmmac_*"},
    {TRAIT_DOT, "v_dot*"},
    {TRAIT_PERMUTES, "v_permlane*"},
    {TRAIT_READS_LANE, "v_readlane_b32 v_readfirstlane_b32"},
    {TRAIT_WRITES_LANE, "v_writelane_b32"},
    {TRAIT_READS_LDS, "v_interp_p1_f32 v_interp_p2_f32 v_interp_mov_f32 v_interp_p1l*_f16 v_interp_p2_f16 v_interp_p2_legacy_f16"},
    {TRAIT_INDEXED, "*_movrel* v_swaprel_b32"},
    {TRAIT_BRANCH, "s_branch s_cbranch_scc* s_cbranch_vcc* s_cbranch_exec* s_cbranch_cdbg* s_cbranch_i_fork s_subvector_loop_*"},
    {TRAIT_MESSAGE, "s_sendmsg*"},
    {TRAIT_RETURNS, "s_sendmsg_rtn_* s_get_barrier_state s_barrier_signal_isfirst"},
    {TRAIT_TO_LDS, "*_load_lds_*"},
    {TRAIT_UNCOUNTED, "*_async_* tensor_* flat_prefetch_b8 global_prefetch_b8"},
    {TRAIT_GDS, "ds_gws_* ds_ordered_count ds_*_gs_reg_rtn"},
    {TRAIT_SAMPLER, "image_sample* image_gather* image_get_lod"},
    {TRAIT_MSAA_LOAD, "image_msaa_load"},
    {TRAIT_BVH, "image_bvh*"},
};

// The beginnings of names that are on a finer pipe than their unit tells.
static const struct {
  Pipe pipe;
  const char *patterns;
} named_pipes[] = {
    {PIPE_IMAGE, "image_*"}, {PIPE_FLAT, "flat_*"}, {PIPE_GLOBAL, "global_* cluster_*"}, {PIPE_SCRATCH, "scratch_*"},
    {PIPE_EXPORT, "exp export"}, {PIPE_LDS_DIRECT, "*ds_param_load *ds_direct_load"},
};
// clang-format on

static Opcode describe(const char *mnemonic) {
  static const Pipe pipes[UNIT_COUNT] = {
      [UNIT_SEQUENCER] = PIPE_SEQUENCER,   [UNIT_SCALAR_ALU] = PIPE_SCALAR_ALU,
      [UNIT_VECTOR_ALU] = PIPE_VECTOR_ALU, [UNIT_SCALAR_MEMORY] = PIPE_SCALAR_MEMORY,
      [UNIT_VECTOR_MEMORY] = PIPE_BUFFER,  [UNIT_LDS] = PIPE_LDS};
  Opcode opcode = {0};
  for (unsigned operands = 0; operands <= MAX_OPERANDS; operands++)
    if ((opcode.by_operands[operands] = isa_find(mnemonic, operands)))
      opcode.any = opcode.by_operands[operands];
  opcode.is_emulated = opcode.any;
  if (!opcode.any && !(opcode.any = isa_find_unemulated(mnemonic))) return opcode;
  opcode.name = opcode.any->name;
  opcode.pipe = pipes[opcode.any->unit];
  FOR_ARRAY (row, named_pipes)
    opcode.pipe = isa_name_matches(mnemonic, row->patterns) ? row->pipe : opcode.pipe;
  FOR_ARRAY (row, named_traits) opcode.traits |= isa_name_matches(mnemonic, row->patterns) ? row->traits : 0;
  return opcode;
}

const Opcode *opcode_find(const char *mnemonic) {
  static Map known;
  const Opcode *found = map_find(&known, mnemonic);
  if (found) return found;
  Opcode opcode = describe(mnemonic);
  if (!opcode.any) return NULL;
  found = arena_copy(&isa_arena, &opcode, sizeof opcode);
  map_set(&isa_arena, &known, found->name, found);
  return found;
}
