// The instructions that the emulator lacks. The static checks need only their units and their registers.
#include "oracle/isa/table.h"
#include "support/map.h"

typedef struct {
  const char *names, *parts; // "%" stands for each of `parts` in turn
  Unit unit;
  unsigned results, unseen;
  MemoryForm memory;
} Row;

#define OTHER(names, parts, unit, results, unseen) {names, parts, UNIT_##unit, results, unseen}
#define SCALAR(names, parts, results, action)                                                                \
  {                                                                                                          \
    names, parts, UNIT_SCALAR_MEMORY, results, 0, { ACTION_##action }                                        \
  }
#define VECTOR(names, parts, unseen, action, ...)                                                            \
  {                                                                                                          \
    names, parts, UNIT_VECTOR_MEMORY, 0, READS_EXEC | (unseen), { ACTION_##action, __VA_ARGS__ }             \
  }
#define LDS(names, parts, results, action, ...)                                                              \
  {                                                                                                          \
    names, parts, UNIT_LDS, results, READS_EXEC, { ACTION_##action, MEMORY_LDS, __VA_ARGS__ }                \
  }

// Its first operand is no address.
#define NO_ADDRESS .adds_lane = true

// clang-format off
static const Row rows[] = {
    OTHER("s_code_end s_endpgm_saved s_endpgm_ordered_ps_done s_setkill s_wait_event s_barrier_leave s_wait_asynccnt s_wait_tensorcnt", "", SEQUENCER, 0, 0),
    OTHER("s_cbranch_cdbg%", "sys user sys_or_user sys_and_user", SEQUENCER, 0, 0),
    OTHER("s_sendmsghalt", "", SEQUENCER, 0, READS_M0),
    OTHER("s_barrier_init s_barrier_join s_wakeup_barrier s_rfe_b64 s_rfe_i64 s_rfe_restore_b64", "", SCALAR_ALU, 0, 0),
    OTHER("s_alloc_vgpr s_barrier_signal_isfirst", "", SCALAR_ALU, 0, WRITES_SCC),
    OTHER("s_cbranch_g_fork s_cbranch_i_fork s_cbranch_join", "", SCALAR_ALU, 0, READS_EXEC | WRITES_EXEC),
    OTHER("s_subvector_loop_%", "begin end", SCALAR_ALU, 1, READS_EXEC | WRITES_EXEC | KEEPS_LANES),
    OTHER("s_setvskip", "", SCALAR_ALU, 0, WRITES_MODE),
    OTHER("s_sendmsg_rtn_b32 s_sendmsg_rtn_b64 s_get_barrier_state s_get_shader_cycles_u64 s_mov_regrd_b32", "", SCALAR_ALU, 1, 0),

    OTHER("v_clrexcp v_pipeflush v_illegal v_mfma_ld_scale_b32 v_wmma_ld_scale_paired_b32 v_wmma_ld_scale16_paired_b64", "", VECTOR_ALU, 0, 0),
    OTHER("v_screen_partition_4se_b32 v_qsad_u8 v_mqsad_u8", "", VECTOR_ALU, 1, READS_EXEC),
    OTHER("v_interp_%_rtz_f16_f32", "p10 p2", VECTOR_ALU, 1, READS_EXEC | READS_MODE),
    OTHER("v_interp_%_f16", "p1ll p1lv p2 p2_legacy", VECTOR_ALU, 1, READS_EXEC | READS_MODE | READS_M0),
    OTHER("v_dot2acc_f32_bf16", "", VECTOR_ALU, 1, READS_EXEC | KEEPS_LANES),
    OTHER("v_cmps_%_f32 v_cmps_%_f64", "f lt eq le gt lg ge o u nge nlg ngt nle neq nlt tru", VECTOR_ALU, 1, READS_EXEC),
    OTHER("v_cmpsx_%_f32 v_cmpsx_%_f64", "f lt eq le gt lg ge o u nge nlg ngt nle neq nlt tru", VECTOR_ALU, 1, READS_EXEC | WRITES_EXEC),
    OTHER("v_sat_pk4_i4_i8 v_sat_pk4_u4_u8 v_perm_pk16_b%_u4", "4 6 8", VECTOR_ALU, 1, READS_EXEC),
    OTHER("v_permlane_%_b32", "bcast up down xor idx_gen", VECTOR_ALU, 1, READS_EXEC),
    OTHER("v_cvt_f16_% v_cvt_pk_f16_% v_cvt_pk_%_f16 v_cvt_sr_%_f16 v_cvt_sr_pk_f16_f32 v_cvt_sr_pk_bf16_f32", "fp8 bf8", VECTOR_ALU, 1, READS_EXEC),
    OTHER("v_cvt_scale_pk8_%_fp4 v_cvt_scale_pk8_%_fp8 v_cvt_scale_pk8_%_bf8 v_cvt_scale_pk16_%_fp6 v_cvt_scale_pk16_%_bf6", "f16 bf16 f32", VECTOR_ALU, 1, READS_EXEC),
    OTHER("v_cvt_scalef32_pk8_%_f32 v_cvt_scalef32_pk8_%_f16 v_cvt_scalef32_pk8_%_bf16", "fp4 fp8 bf8", VECTOR_ALU, 1, READS_EXEC),
    OTHER("v_cvt_scalef32_sr_pk8_%_f32 v_cvt_scalef32_sr_pk8_%_f16 v_cvt_scalef32_sr_pk8_%_bf16", "fp4 fp8 bf8", VECTOR_ALU, 1, READS_EXEC),
    OTHER("v_cvt_scalef32_pk16_fp6_% v_cvt_scalef32_pk16_bf6_% v_cvt_scalef32_sr_pk16_fp6_% v_cvt_scalef32_sr_pk16_bf6_%", "f16 bf16 f32", VECTOR_ALU, 1, READS_EXEC),
    OTHER("v_wmma%_f32_16x16x128_f8f6f4 v_wmma%_f32_32x16x128_f4 v_wmma_bf16f32_16x16x32_bf16", "- _scale _scale16", VECTOR_ALU, 1, 0),
    OTHER("v_wmma_f16_16x16x64_% v_wmma_f32_16x16x128_% v_wmma_f16_16x16x128_%", "fp8_fp8 fp8_bf8 bf8_fp8 bf8_bf8", VECTOR_ALU, 1, 0),
    OTHER("v_swmmac_f32_16x16x128_% v_swmmac_f16_16x16x128_%", "fp8_fp8 fp8_bf8 bf8_fp8 bf8_bf8", VECTOR_ALU, 1, KEEPS_LANES),
    OTHER("v_swmmac_%_16x16x64_f16", "f32 f16", VECTOR_ALU, 1, KEEPS_LANES),
    OTHER("v_swmmac_%_16x16x64_bf16 v_swmmac_i32_16x16x128_iu8", "f32 bf16 bf16f32", VECTOR_ALU, 1, KEEPS_LANES),

    SCALAR("s_memtime s_memrealtime s_get_waveid_in_workgroup", "", 1, NONE),
    SCALAR("s_atc_probe s_atc_probe_buffer s_dcache_discard s_dcache_discard_x2", "", 0, NONE),
    SCALAR("s_scratch_load_%", "dword dwordx2 dwordx4", 1, LOAD),
    SCALAR("s_store_% s_buffer_store_% s_scratch_store_%", "dword dwordx2 dwordx4", 0, STORE),
    SCALAR("s_atomic_% s_atomic_%_x2 s_buffer_atomic_% s_buffer_atomic_%_x2", "swap add sub smin umin smax umax and or xor inc dec", 0, ATOMIC),
    {"s_%atomic_cmpswap s_%atomic_cmpswap_x2", "- buffer_", UNIT_SCALAR_MEMORY, 0, 0, {ACTION_ATOMIC, .atomic = ATOMIC_COMPARE_EXCHANGE}},

    VECTOR("%_atomic_fcmpswap %_atomic_fcmpswap_x2 %_atomic_cmpswap_f32", "buffer flat global", 0, ATOMIC, .atomic = ATOMIC_COMPARE_EXCHANGE),
    VECTOR("image_atomic_fcmpswap", "", 0, ATOMIC, .atomic = ATOMIC_COMPARE_EXCHANGE),
    VECTOR("global_atomic_ordered_add_b64 image_atomic_rsub buffer_atomic_rsub buffer_atomic_rsub_x2", "", 0, ATOMIC),
    VECTOR("global_load_addtid_b32 global_load_dword_addtid", "", 0, LOAD, NO_ADDRESS),
    VECTOR("global_store_addtid_b32 global_store_dword_addtid", "", 0, STORE, NO_ADDRESS),
    VECTOR("global_load_block scratch_load_block", "", READS_M0, LOAD),
    VECTOR("global_store_block scratch_store_block buffer_store_lds_dword", "", READS_M0, STORE),
    VECTOR("scratch_load_lds_%", "ubyte sbyte ushort sshort dword", 0, LOAD),
    VECTOR("buffer_load_lds_% global_load_lds_% scratch_load_lds_%", "u8 i8 u16 i16 b32 format_x", 0, LOAD),
    VECTOR("flat_load_monitor_% global_load_monitor_% cluster_load_%", "b32 b64 b128", 0, LOAD),
    VECTOR("global_load_tr%", "4_b64 6_b96 8_b64 16_b128", 0, LOAD),
    VECTOR("global_load_async_to_lds_% cluster_load_async_to_lds_% global_store_async_from_lds_%", "b8 b32 b64 b128", 0, NONE),
    VECTOR("flat_prefetch_b8 global_prefetch_b8", "", 0, NONE),
    VECTOR("tensor_%", "load_to_lds store_from_lds save stop", 0, NONE),
    VECTOR("global_wbinv", "", 0, WRITE_BACK),
    VECTOR("image_load_% image_load_mip_%", "pck pck_sgn", 0, LOAD),
    VECTOR("image_store_pck image_store_mip_pck", "", 0, STORE),
    VECTOR("image_gather4h image_bvh%_intersect_ray", "- 64 8 _dual", 0, LOAD),

    LDS("ds_cmpst_% ds_cmpstore_%", "f32 f64", 0, ATOMIC),
    LDS("ds_cmpst_rtn_% ds_cmpstore_rtn_%", "f32 f64", 1, ATOMIC),
    LDS("ds_mskor_b% ds_rsub_u%", "32 64", 0, ATOMIC),
    LDS("ds_mskor_rtn_b% ds_rsub_rtn_u% ds_condxchg32_rtn_b64 ds_wrap_rtn_b32", "32 64", 1, ATOMIC),
    LDS("ds_%_src2_u32 ds_%_src2_u64", "add sub rsub inc dec min max", 0, ATOMIC),
    LDS("ds_min_src2_% ds_max_src2_% ds_add_src2_f32", "i32 i64 f32 f64", 0, ATOMIC),
    LDS("ds_%_src2_b32 ds_%_src2_b64", "and or xor write", 0, ATOMIC),
    LDS("ds_load_tr%", "4_b64 6_b96 8_b64 16_b128", 1, LOAD),
    LDS("ds_atomic_barrier_arrive_rtn_b64", "", 1, ATOMIC),
    LDS("ds_atomic_async_barrier_arrive_b64", "", 0, NONE),
    LDS("ds_bpermute_fi_b32", "", 1, NONE),
    LDS("ds_bvh_stack_%", "rtn_b32 push4_pop1_rtn_b32 push8_pop1_rtn_b32 push8_pop2_rtn_b64", 2, ATOMIC),
    LDS("ds_add_gs_reg_rtn ds_sub_gs_reg_rtn ds_ordered_count", "", 1, ATOMIC, NO_ADDRESS),
    LDS("ds_gws_%", "init barrier sema_v sema_p sema_br sema_release_all", 0, NONE, NO_ADDRESS),
    {"lds_%_load ds_%_load", "param direct", UNIT_LDS, 1, READS_EXEC | READS_M0, {ACTION_LOAD, MEMORY_LDS}},
};
// clang-format on

static void define(Map *map, const Row *row, const char *pattern, const char *part) {
  const char *mark = strchrnul(pattern, '%');
  Definition definition = {.name = isa_name("%.*s%s%s", (int)(mark - pattern), pattern,
                                            *mark && *part != '-' ? part : "", *mark ? mark + 1 : ""),
                           .gpus = GPUS_ALL,
                           .unit = row->unit,
                           .unseen = row->unseen,
                           .executor = EXECUTOR_nothing,
                           .results = row->results,
                           .memory = row->memory};
  map_set(&isa_arena, map, definition.name, arena_copy(&isa_arena, &definition, sizeof definition));
}

const Definition *isa_find_unemulated(const char *mnemonic) {
  static Map definitions;
  if (definitions.count) return map_find(&definitions, mnemonic);
  FOR_ARRAY (row, rows)
    FOR_WORDS (pattern, row->names)
      FOR_WORDS (part, *row->parts ? row->parts : "-") define(&definitions, row, *pattern, *part);
  return map_find(&definitions, mnemonic);
}
