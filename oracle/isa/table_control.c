// The instructions that neither compute one lane's result from that lane's operands nor reach memory.
#include "oracle/isa/table.h"

typedef struct {
  GpuSet gpus;
  const char *names;
  Unit unit;
  Executor executor;
  unsigned results, operands, unseen, detail;
} Row;

#define ROW(gpus, names, unit, executor, results, operands, unseen, detail)                                  \
  {gpus, names, UNIT_##unit, EXECUTOR_##executor, results, operands, unseen, detail}

enum { BOTH_RELATIVE = RELATIVE_DESTINATION | RELATIVE_SOURCE, SWAPS = READS_EXEC | KEEPS_LANES };

// clang-format off
static const Row rows[] = {
    // These only pace execution. Their operands have a syntax of their own, and are not decoded.
    ROW(GPUS_ALL, "s_nop s_sleep s_setprio s_icache_inv s_incperflevel s_decperflevel s_ttracedata", SEQUENCER, pace, 0, 0, 0, 0),
    ROW(GPUS_FROM(GFX8), "s_wakeup", SEQUENCER, pace, 0, 0, 0, 0),
    ROW(GPUS_FROM(GFX101), "s_clause s_waitcnt_depctr s_ttracedata_imm s_version", SEQUENCER, pace, 0, 0, 0, 0),
    ROW(GPUS(GFX101, GFX11), "s_inst_prefetch", SEQUENCER, pace, 0, 0, 0, 0),
    ROW(GPUS_ONLY(GFX11), "s_set_inst_prefetch_distance", SEQUENCER, pace, 0, 0, 0, 0),
    ROW(GPUS_FROM(GFX11), "s_delay_alu s_singleuse_vdst", SEQUENCER, pace, 0, 0, 0, 0),
    ROW(GPUS_FROM(GFX12), "s_wait_alu s_sleep_var", SEQUENCER, pace, 0, 0, 0, 0),
    // The listing's reader has applied the first, and only the static checks know of what the second waits for.
    ROW(GPUS_FROM(GFX1250), "s_set_vgpr_msb s_wait_xcnt s_setprio_inc_wg s_monitor_sleep", SEQUENCER, pace, 0, 0, 0, 0),
    ROW(GPUS_ALL, "v_nop", VECTOR_ALU, pace, 0, 0, 0, 0),
    ROW(GPUS_FROM(GFX7), "ds_nop", LDS, pace, 0, 0, 0, 0),
    ROW(GPUS_ALL, "s_trap", SEQUENCER, trap, 0, 1, 0, 0),
    ROW(GPUS_ALL, "s_sethalt", SEQUENCER, halt, 0, 1, 0, 0),
    ROW(GPUS_ALL, "s_endpgm", SEQUENCER, end_program, 0, 0, 0, 0),
    ROW(GPUS_ALL, "s_sendmsg", SEQUENCER, send_message, 0, 1, READS_M0, 0),
    ROW(GPUS_UNTIL(GFX11), "s_barrier", SEQUENCER, barrier, 0, 0, 0, 0),
    ROW(GPUS_FROM(GFX12), "s_barrier_signal", SEQUENCER, nothing, 0, 1, 0, 0),
    ROW(GPUS_FROM(GFX12), "s_barrier_wait", SEQUENCER, barrier, 0, 1, 0, 0),

    ROW(GPUS_ALL, "s_branch", SEQUENCER, branch, 0, 1, 0, BRANCH_ALWAYS),
    ROW(GPUS_ALL, "s_cbranch_scc0", SEQUENCER, branch, 0, 1, READS_SCC, BRANCH_IF_SCC | BRANCH_IS_ZERO),
    ROW(GPUS_ALL, "s_cbranch_scc1", SEQUENCER, branch, 0, 1, READS_SCC, BRANCH_IF_SCC),
    ROW(GPUS_ALL, "s_cbranch_vccz", SEQUENCER, branch, 0, 1, READS_VCC, BRANCH_IF_VCC | BRANCH_IS_ZERO),
    ROW(GPUS_ALL, "s_cbranch_vccnz", SEQUENCER, branch, 0, 1, READS_VCC, BRANCH_IF_VCC),
    ROW(GPUS_ALL, "s_cbranch_execz", SEQUENCER, branch, 0, 1, READS_EXEC, BRANCH_IF_EXEC | BRANCH_IS_ZERO),
    ROW(GPUS_ALL, "s_cbranch_execnz", SEQUENCER, branch, 0, 1, READS_EXEC, BRANCH_IF_EXEC),
    ROW(GPUS_ALL, "s_getpc_b64", SCALAR_ALU, get_pc, 1, 1, 0, 0),
    ROW(GPUS_ALL, "s_setpc_b64", SCALAR_ALU, set_pc, 0, 1, 0, 0),
    ROW(GPUS_ALL, "s_swappc_b64", SCALAR_ALU, swap_pc, 1, 2, 0, 0),
    ROW(GPUS_FROM(GFX1250), "s_get_pc_i64", SCALAR_ALU, get_pc, 1, 1, 0, 0),
    ROW(GPUS_FROM(GFX1250), "s_set_pc_i64", SCALAR_ALU, set_pc, 0, 1, 0, 0),
    ROW(GPUS_FROM(GFX1250), "s_add_pc_i64", SCALAR_ALU, add_pc, 0, 1, 0, 0),
    ROW(GPUS_FROM(GFX1250), "s_swap_pc_i64", SCALAR_ALU, swap_pc, 1, 2, 0, 0),
    ROW(GPUS_FROM(GFX1250), "s_call_i64", SCALAR_ALU, call, 1, 2, 0, 0),
    ROW(GPUS_FROM(GFX9), "s_call_b64", SCALAR_ALU, call, 1, 2, 0, 0),

    ROW(GPUS_ALL, "s_getreg_b32", SCALAR_ALU, get_register, 1, 2, READS_MODE, 0),
    ROW(GPUS_ALL, "s_setreg_b32 s_setreg_imm32_b32", SCALAR_ALU, set_register, 0, 2, WRITES_MODE, 0),
    ROW(GPUS_FROM(GFX101), "s_round_mode", SEQUENCER, set_mode_field, 0, 1, WRITES_MODE, 0),
    ROW(GPUS_FROM(GFX101), "s_denorm_mode", SEQUENCER, set_mode_field, 0, 1, WRITES_MODE, MODE_DENORMALS_SHIFT),

    ROW(GPUS(GFX8, GFX950), "s_set_gpr_idx_on", SCALAR_ALU, set_index, 0, 2, READS_M0 | WRITES_M0 | WRITES_MODE, INDEX_SETS_OFFSET | INDEX_SETS_OPERANDS),
    ROW(GPUS(GFX8, GFX950), "s_set_gpr_idx_idx", SCALAR_ALU, set_index, 0, 1, READS_M0 | WRITES_M0, INDEX_SETS_OFFSET),
    ROW(GPUS(GFX8, GFX950), "s_set_gpr_idx_mode", SEQUENCER, set_index, 0, 1, READS_M0 | WRITES_M0, INDEX_SETS_OPERANDS),
    ROW(GPUS(GFX8, GFX950), "s_set_gpr_idx_off", SEQUENCER, stop_indexing, 0, 0, WRITES_MODE, 0),
    ROW(GPUS_UNTIL(GFX8) | GPUS_FROM(GFX101), "v_movreld_b32", VECTOR_ALU, move_relative, 1, 2, READS_EXEC | READS_M0, RELATIVE_DESTINATION),
    ROW(GPUS_UNTIL(GFX8) | GPUS_FROM(GFX101), "v_movrels_b32", VECTOR_ALU, move_relative, 1, 2, READS_EXEC | READS_M0, RELATIVE_SOURCE),
    ROW(GPUS_ALL, "s_movreld_b32 s_movreld_b64", SCALAR_ALU, move_relative, 1, 2, READS_M0, RELATIVE_DESTINATION),
    ROW(GPUS_ALL, "s_movrels_b32 s_movrels_b64", SCALAR_ALU, move_relative, 1, 2, READS_M0, RELATIVE_SOURCE),
    ROW(GPUS_UNTIL(GFX8) | GPUS_FROM(GFX101), "v_movrelsd_b32", VECTOR_ALU, move_relative, 1, 2, READS_EXEC | READS_M0, BOTH_RELATIVE),
    ROW(GPUS_FROM(GFX101), "v_movrelsd_2_b32", VECTOR_ALU, move_relative, 1, 2, READS_EXEC | READS_M0, BOTH_RELATIVE | RELATIVE_BY_HALVES),
    ROW(GPUS_FROM(GFX101), "s_movrelsd_2_b32", SCALAR_ALU, move_relative, 1, 2, READS_M0, BOTH_RELATIVE | RELATIVE_BY_HALVES),
    ROW(GPUS_FROM(GFX101), "v_swaprel_b32", VECTOR_ALU, move_relative, 2, 2, SWAPS | READS_M0, BOTH_RELATIVE | RELATIVE_BY_HALVES | RELATIVE_SWAP),

    ROW(GPUS_ALL, "v_readfirstlane_b32", VECTOR_ALU, read_lane, 1, 2, READS_EXEC, 0),
    ROW(GPUS_ALL, "v_readlane_b32", VECTOR_ALU, read_lane, 1, 3, 0, 0),
    ROW(GPUS_ALL, "v_writelane_b32", VECTOR_ALU, write_lane, 1, 3, KEEPS_LANES, 0),
    ROW(GPUS_FROM(GFX9), "v_swap_b32", VECTOR_ALU, swap, 2, 2, SWAPS, 32),
    ROW(GPUS_FROM(GFX11), "v_swap_b16", VECTOR_ALU, swap, 2, 2, SWAPS, 16),
    ROW(GPUS_FROM(GFX101), "v_permlane16_b32", VECTOR_ALU, permute_rows, 1, 4, READS_EXEC, 0),
    ROW(GPUS_FROM(GFX101), "v_permlanex16_b32", VECTOR_ALU, permute_rows, 1, 4, READS_EXEC, LANES_IN_ROW),
    ROW(GPUS_FROM(GFX11), "v_permlane64_b32", VECTOR_ALU, permute_rows, 1, 2, READS_EXEC, 2 * LANES_IN_ROW),
    ROW(GPUS_FROM(GFX12), "v_permlane16_var_b32", VECTOR_ALU, permute_rows, 1, 3, READS_EXEC, 0),
    ROW(GPUS_FROM(GFX12), "v_permlanex16_var_b32", VECTOR_ALU, permute_rows, 1, 3, READS_EXEC, LANES_IN_ROW),
    ROW(GPUS_ONLY(GFX950) | GPUS_FROM(GFX1250), "v_permlane16_swap_b32", VECTOR_ALU, swap_rows, 2, 2, SWAPS, LANES_IN_ROW),
    ROW(GPUS_ONLY(GFX950), "v_permlane32_swap_b32", VECTOR_ALU, swap_rows, 2, 2, SWAPS, 2 * LANES_IN_ROW),
    ROW(GPUS_FROM(GFX7), "v_mqsad_u32_u8", VECTOR_ALU, sum_distances, 1, 4, READS_EXEC, 0),
    ROW(GPUS(GFX90A, GFX950), "v_pk_mov_b32", VECTOR_ALU, move_pair, 1, 3, READS_EXEC, 0),
    ROW(GPUS_FROM(GFX8), "ds_permute_b32", LDS, permute_through_lds, 1, 3, READS_EXEC, false),
    ROW(GPUS_FROM(GFX8), "ds_bpermute_b32", LDS, permute_through_lds, 1, 3, READS_EXEC, true),
    ROW(GPUS_ALL, "ds_swizzle_b32", LDS, swizzle, 1, 2, READS_EXEC, 0),

    // A wait's `detail` is its counter.
    ROW(GPUS_UNTIL(GFX12), "s_waitcnt", SEQUENCER, wait_by_modifiers, 0, 0, 0, 0),
    ROW(GPUS_UNTIL(GFX12), "s_waitcnt", SEQUENCER, wait_by_number, 0, 1, 0, 0),
    ROW(GPUS(GFX101, GFX11), "s_waitcnt_vscnt", SEQUENCER, wait_for_one, 0, 2, 0, COUNTER_STORE),
    ROW(GPUS(GFX101, GFX11), "s_waitcnt_vmcnt", SEQUENCER, wait_for_one, 0, 2, 0, COUNTER_LOAD),
    ROW(GPUS(GFX101, GFX11), "s_waitcnt_expcnt", SEQUENCER, wait_for_one, 0, 2, 0, COUNTER_EXPORT),
    ROW(GPUS(GFX101, GFX11), "s_waitcnt_lgkmcnt", SEQUENCER, wait_for_lgkm, 0, 2, 0, 0),
    ROW(GPUS_FROM(GFX101), "s_wait_idle", SEQUENCER, wait_for_all, 0, 0, 0, 0),
    ROW(GPUS_FROM(GFX12), "s_wait_loadcnt", SEQUENCER, wait_for_one, 0, 1, 0, COUNTER_LOAD),
    ROW(GPUS_FROM(GFX12), "s_wait_storecnt", SEQUENCER, wait_for_one, 0, 1, 0, COUNTER_STORE),
    ROW(GPUS_FROM(GFX12), "s_wait_dscnt", SEQUENCER, wait_for_one, 0, 1, 0, COUNTER_LDS),
    ROW(GPUS_FROM(GFX12), "s_wait_kmcnt", SEQUENCER, wait_for_one, 0, 1, 0, COUNTER_SCALAR),
    ROW(GPUS_ONLY(GFX12), "s_wait_expcnt", SEQUENCER, wait_for_one, 0, 1, 0, COUNTER_EXPORT),
    ROW(GPUS_ONLY(GFX12), "s_wait_samplecnt", SEQUENCER, wait_for_one, 0, 1, 0, COUNTER_SAMPLE),
    ROW(GPUS_ONLY(GFX12), "s_wait_bvhcnt", SEQUENCER, wait_for_one, 0, 1, 0, COUNTER_COUNT),
    ROW(GPUS_FROM(GFX12), "s_wait_loadcnt_dscnt", SEQUENCER, wait_with_lds, 0, 1, 0, COUNTER_LOAD),
    ROW(GPUS_FROM(GFX12), "s_wait_storecnt_dscnt", SEQUENCER, wait_with_lds, 0, 1, 0, COUNTER_STORE),
};
// clang-format on

void isa_define_control(void) {
  FOR_ARRAY (row, rows)
    FOR_WORDS (name, row->names)
      isa_define((Definition){*name, row->gpus, row->unit, row->unseen, row->executor, row->results,
                              row->detail, .origin = row},
                 row->operands);
}
