// Intrinsics that only compute, each written from its signature.
#include "fuzz/gen/operations.h"

#include <stdlib.h>

// After the name come the result's type and the arguments': "#4" is a constant below 4, and "?" a constant
// truth value. A record holds a position in this table, so its length is fixed.
// clang-format off
static const struct {
  GpuSet gpus;
  int since;
  const char *signature;
} rows[] = {
    {GPUS_FROM(GFX11), 15, "sudot4 i32 ? i32 ? i32 i32 ?"},
    {GPUS_FROM(GFX11), 15, "sudot8 i32 ? i32 ? i32 i32 ?"},
    {GPUS(GFX908, GFX950) | GPUS_ONLY(GFX103), 0, "sdot2 i32 v2i16 v2i16 i32 ?"},
    {GPUS(GFX908, GFX950) | GPUS_ONLY(GFX103), 0, "udot2 i32 v2i16 v2i16 i32 ?"},
    {GPU_DOT, 0, "fdot2 f32 v2f16 v2f16 f32 ?"},
    {GPUS(GFX11, GFX12), 15, "fdot2.f16.f16 f16 v2f16 v2f16 f16"},
    {GPUS_ONLY(GFX12), 19, "dot4.f32.fp8.bf8 f32 i32 i32 f32"},
    {GPUS_ONLY(GFX12), 19, "dot4.f32.bf8.bf8 f32 i32 i32 f32"},
    {GPUS_FROM(GFX7), 0, "qsad.pk.u16.u8 i64 i64 i32 i64"},
    {GPUS_ALL, 0, "mqsad.pk.u16.u8 i64 i64 i32 i64"},
    {GPUS_FROM(GFX7), 0, "mqsad.u32.u8 v4i32 i64 i32 v4i32"},
    {GPUS_ONLY(GFX950), 20, "ashr.pk.i8.i32 i16 i32 i32 i32"},
    {GPUS_ONLY(GFX950), 20, "ashr.pk.u8.i32 i16 i32 i32 i32"},
    {GPUS_ONLY(GFX950), 20, "prng.b32 i32 i32"},
    {GPUS_ONLY(GFX950), 20, "bitop3.i32 i32 i32 i32 i32 #256"},
    {GPUS_ONLY(GFX950), 20, "bitop3.i16 i16 i16 i16 i16 #256"},
    {GPUS_ALL, 0, "fmul.legacy f32 f32 f32"},
    {GPUS_FROM(GFX103), 12, "fma.legacy f32 f32 f32 f32"},
    {GPUS_FROM(GFX7), 0, "fract.f32 f32 f32"},
    {GPUS_FROM(GFX8), 0, "fract.f16 f16 f16"},
    {GPUS_FROM(GFX7), 0, "fract.f64 f64 f64"},
    {GPUS_FROM(GFX7), 0, "frexp.mant.f32 f32 f32"},
    {GPUS_FROM(GFX8), 0, "frexp.mant.f16 f16 f16"},
    {GPUS_FROM(GFX7), 0, "frexp.exp.i32.f64 i32 f64"},
    {GPUS_FROM(GFX8), 0, "frexp.exp.i16.f16 i16 f16"},
    {GPUS_ALL, 0, "trig.preop.f64 f64 f64 #3"},
    {GPUS_ALL, 0, "div.fixup.f32 f32 f32 f32 f32"},
    {GPUS_FROM(GFX8), 0, "div.fixup.f16 f16 f16 f16 f16"},
    {GPUS_ALL, 0, "div.fmas.f32 f32 f32 f32 f32 i1"},
    {GPUS_ALL, 0, "cubeid f32 f32 f32 f32"},
    {GPUS_ALL, 0, "cubesc f32 f32 f32 f32"},
    {GPUS_ALL, 0, "cubema f32 f32 f32 f32"},
    {GPUS_ALL, 17, "exp2.f32 f32 f32"},
    {GPUS_ALL, 17, "log.f32 f32 f32"},
    {GPUS_ALL, 12, "sqrt.f32 f32 f32"},
    {GPUS_FROM(GFX8), 0, "rcp.f16 f16 f16"},
    {GPUS_ALL, 0, "cvt.pkrtz v2f16 f32 f32"},
    {GPUS_ALL, 0, "cvt.pknorm.i16 v2i16 f32 f32"},
    {GPUS_ALL, 0, "cvt.pknorm.u16 v2i16 f32 f32"},
    {GPUS_ALL, 0, "cvt.pk.i16 v2i16 i32 i32"},
    {GPUS_ALL, 0, "cvt.pk.u16 v2i16 i32 i32"},
    {GPUS_ALL, 0, "cvt.pk.u8.f32 i32 f32 #4 i32"},
    {GPUS_ALL, 21, "cvt.off.f32.i4 f32 i32"},
    {GPUS(GFX942, GFX950) | GPUS_ONLY(GFX12), 19, "cvt.f32.fp8 f32 i32 #4"},
    {GPUS(GFX942, GFX950) | GPUS_ONLY(GFX12), 19, "cvt.f32.bf8 f32 i32 #4"},
    {GPUS(GFX942, GFX950) | GPUS_ONLY(GFX12), 19, "cvt.pk.f32.fp8 v2f32 i32 ?"},
    {GPUS(GFX942, GFX950) | GPUS_ONLY(GFX12), 19, "cvt.pk.f32.bf8 v2f32 i32 ?"},
    {GPUS(GFX942, GFX950) | GPUS_ONLY(GFX12), 19, "cvt.pk.fp8.f32 i32 f32 f32 i32 ?"},
    {GPUS(GFX942, GFX950) | GPUS_ONLY(GFX12), 19, "cvt.pk.bf8.f32 i32 f32 f32 i32 ?"},
    {GPUS(GFX942, GFX950) | GPUS_ONLY(GFX12), 19, "cvt.sr.fp8.f32 i32 f32 i32 i32 #4"},
    {GPUS(GFX942, GFX950) | GPUS_ONLY(GFX12), 19, "cvt.sr.bf8.f32 i32 f32 i32 i32 #4"},
    {GPUS_ONLY(GFX950), 20, "cvt.scalef32.f32.fp8 f32 i32 f32 #4"},
    {GPUS_ONLY(GFX950), 20, "cvt.scalef32.f16.fp8 v2f16 v2f16 i32 f32 #4 ?"},
    {GPUS_ONLY(GFX950), 20, "cvt.scalef32.pk.f32.fp8 v2f32 i32 f32 ?"},
    {GPUS_ONLY(GFX950), 20, "cvt.scalef32.pk.f16.bf8 v2f16 i32 f32 ?"},
    {GPUS_ONLY(GFX950), 20, "cvt.scalef32.pk.f32.fp4 v2f32 i32 f32 #4"},
    {GPUS_ONLY(GFX950), 20, "cvt.scalef32.pk.f16.fp4 v2f16 i32 f32 #4"},
    {GPUS_ONLY(GFX950), 20, "cvt.scalef32.pk.fp8.f32 v2i16 v2i16 f32 f32 f32 ?"},
    {GPUS_ONLY(GFX950), 20, "cvt.scalef32.pk.bf8.f16 v2i16 v2i16 v2f16 f32 ?"},
    {GPUS_ONLY(GFX950), 20, "cvt.scalef32.pk.fp4.f32 i32 i32 f32 f32 f32 #4"},
    {GPUS_ONLY(GFX950), 20, "cvt.scalef32.pk.fp4.f16 i32 i32 v2f16 f32 #4"},
    {GPUS_ONLY(GFX950), 20, "cvt.scalef32.sr.fp8.f32 i32 i32 f32 i32 f32 #4"},
    {GPUS_ONLY(GFX950), 20, "cvt.scalef32.sr.pk.fp4.f32 i32 i32 v2f32 i32 f32 #4"},
    {GPUS_ONLY(GFX950), 20, "cvt.scalef32.pk32.f16.fp6 v32f16 v6i32 f32"},
};
// clang-format on

void write_from_signature(Builder *builder, const Operation *operation) {
  (void)operation;
  enum { MOST_ARGUMENTS = 6 };
  Rng rng = record_rng(builder);
  size_t row = builder->record->variant % COUNT_OF(rows);
  while (builder->release < rows[row].since || !gpu_has(builder->generation, rows[row].gpus))
    row = rng_below(&rng, COUNT_OF(rows));
  StringList words = text_split(builder->arena, rows[row].signature, " ");
  Value arguments[MOST_ARGUMENTS];
  size_t count = words.count - 2;
  for (unsigned i = 0, taken = 0; i < count; i++) {
    const char *word = words.at[i + 2];
    arguments[i] = *word == '?'   ? constant_of(builder, I1, rng_one_in(&rng, 2))
                   : *word == '#' ? int_constant(builder, rng_below(&rng, strtoul(word + 1, NULL, 10)))
                                  : operand_of(builder, taken++ % 3, type_spelt(word), WANT_ANY);
  }
  Value result = emit_intrinsic(builder, type_spelt(words.at[1]),
                                builder_format(builder, "amdgcn.%s", words.at[0]), arguments, count);
  result.may_be_open = true;
  push(builder, result);
}
