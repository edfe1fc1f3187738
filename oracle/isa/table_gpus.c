// Which generations have which ALU mnemonic. A row of ops_*.c has an operation under all its names and
// types; the rules here narrow that for each name. A test holds the outcome against llvm-mc, so a name that
// the assembler keeps as an alias counts.
#include "oracle/isa/table.h"

typedef struct {
  GpuSet gpus;          // at most
  const char *patterns; // "*" stands for any text
} Rule;

// clang-format off
static const Rule rules[] = {
    // What a row's names and types spell, but no GPU has
    {0, "s_*f64* v_s_*_f64 v_s_*_bf16 v_sub*_f64 s_fma*k_f16 v_bfrev_b64 v_ffb*64 v_ctz_*64 v_clz_*64"},

    // Types
    {GPUS_FROM(GFX7), "v_floor_f64 v_ceil_f64 v_trunc_f64 v_rndne_f64"},
    {GPUS_FROM(GFX8), "v_*rev_b64 v_ashrrev_i64 v_cmp*16 v_mul_lo_u16 v_min_*16 v_max_*16"},
    {GPUS_FROM(GFX8), "v_a*_f16 v_s*_f16 v_m*_f16 v_f*_f16 v_r*_f16 v_ceil_f16 v_trunc_f16 v_exp_f16 v_log_f16 v_cos_f16 v_div_*_f16"},
    {GPUS_FROM(GFX9), "v_pk_* v_m*3_*16 v_cvt_pknorm_*_f16 s_mul_hi_*"},
    {GPUS(GFX90A, GFX950), "v_accvgpr_mov_b32"},
    {GPUS(GFX90A, GFX950) | GPUS_FROM(GFX1250), "v_pk_*_f32 v_fmac_f64"},
    {GPUS(GFX942, GFX950) | GPUS_FROM(GFX1250), "v_mov_b64"},
    {GPUS_FROM(GFX101), "s_*exec_b32 v_fmac_f16 v_fma*k_f16"},
    {GPUS_FROM(GFX11), "s_*_f16 s_*_f32* v_mov_b16 v_cndmask_b16 v_and_b16 v_*or_b16 v_not_b16"},
    {GPUS_FROM(GFX12), "v_s_* s_mul_u64"},
    {GPUS_FROM(GFX1250), "v_fma*k_f64 v_r*_bf16 v_s*_bf16 v_exp_bf16 v_log_bf16 v_cos_bf16"},

    // What came late, or went
    {GPUS_FROM(GFX942), "v_fma*k_f32"},
    {GPUS_FROM(GFX12), "v_minimum_* v_maximum_* s_m*imum_* v_m*imum3_f16 v_pk_m*imum_*"},
    {GPUS_UNTIL(GFX90A) | GPUS_ONLY(GFX101), "v_mad_f32 v_mad*k_f32 v_mac_f32 v_mad_legacy_f32"},
    {GPUS_UNTIL(GFX950), "v_mad_f16 v_mad*k_f16 v_mac_f16 v_cmp*_f_i16 v_cmp*_f_u16 v_cmp*_t_i16 v_cmp*_t_u16"},
    {GPUS_UNTIL(GFX101), "v_mul_lo_i32"},
    {GPUS_UNTIL(GFX12), "v_dot2* v_dot4_f32_*"},
    {GPUS_UNTIL(GFX11), "v_cmp*_f_* v_cmp*_t_* v_cmp*_tru_* v_fmac_dx9_zero_f32 v_dot2*c_f32_f16"},

    // Names for the carry
    {GPUS_UNTIL(GFX8), "v_addc_u32 v_subb_u32 v_subbrev_u32"},
    {GPUS(GFX9, GFX950), "v_addc_co_u32 v_subb_co_u32 v_subbrev_co_u32"},
    {GPUS_UNTIL(GFX950), "v_add_u16 v_add_i16 v_sub_u16 v_sub_i16"},
    {GPUS_UNTIL(GFX950) | GPUS_FROM(GFX11), "v_add_u32 v_add_i32 v_sub_u32 v_sub_i32 v_subrev_u32"},
    {GPUS_FROM(GFX101), "v_*_nc_* v_*_co_ci_u32"},
    {GPUS_FROM(GFX12), "s_*_co_* v_mad_co_*"},

    // The names that gfx11 brought
    {GPUS_FROM(GFX11), "s_*_not0_* s_*_not1_* *_ctz_* *_clz_* *_cls_* v_*_dx9_zero_f32 v_dot2acc_* v_cvt_pk_rtz_* v_cvt_pk_norm_*"},
    {GPUS_FROM(GFX11), "v_cvt_floor_* v_cvt_nearest_*"},
};
// clang-format on

// A pattern ends at a space.
static bool matches(const char *pattern, const char *name) {
  while (*name && *pattern == *name) pattern++, name++;
  if (*pattern != '*') return !*name && (!*pattern || *pattern == ' ');
  for (; *name; name++)
    if (*name == pattern[1] && matches(pattern + 1, name)) return true;
  return matches(pattern + 1, name);
}

bool isa_name_matches(const char *name, const char *patterns) {
  for (const char *pattern = patterns; *pattern; pattern = strchrnul(pattern, ' '), pattern += *pattern != 0)
    if (matches(pattern, name)) return true;
  return false;
}

GpuSet isa_gpus_for_name(const char *name) {
  GpuSet gpus = GPUS_ALL;
  FOR_ARRAY (rule, rules) gpus &= isa_name_matches(name, rule->patterns) ? rule->gpus : GPUS_ALL;
  return gpus;
}
