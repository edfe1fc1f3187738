// Conversions between floats, and between floats and integers. Those of minifloats have their rows in
// oracle/common/conversion.c.
#include "oracle/common/gpu_math.h"
#include "oracle/isa/table.h"

enum { TOWARD_ZERO, DOWN, HALVES_UP };

INTEGER_OPERATION(to_integer) {
  const double beyond = 0x1p40;
  double value = s->detail == TOWARD_ZERO ? s->x : floor(s->x + (s->detail == HALVES_UP ? 0.5 : 0));
  return isnan(value) ? 0 : (int64_t)MAX(MIN(value, beyond), -beyond);
}

// clang-format off
REAL(convert, s->x)
REAL(from_integer, (double)(int64_t)s->a)
REAL(from_byte, (uint8_t)(s->raw[0] >> s->detail))
REAL(from_high_half, float_decode(FLOAT_HALF, s->raw[0] >> 16))
REAL(from_sixteenths, (double)sext64(s->raw[0], 4) / 16)
INTEGER(pack_bits, s->raw[0])
INTEGER(normalise, gpu_math_normalise(s->x, s->detail))
INTEGER(insert_byte, gpu_math_insert_byte(s->x, (unsigned)s->b, (uint32_t)s->c))

#define ROW ALU_ROW

const AluRow isa_conversion_rows[] = {
    ROW(GPUS_ALL, "v_cvt_f32_% s_cvt_f32_%", "f16 f64", "f=t", convert, 0, 0),
    ROW(GPUS_ONLY(GFX950) | GPUS_FROM(GFX1250), "v_cvt_f32_bf16", "", "f=b", convert, 0, 0),
    ROW(GPUS_FROM(GFX11), "s_cvt_hi_f32_f16", "", "f=u", from_high_half, 0, 0),
    ROW(GPUS_ALL, "v_cvt_%_f32 s_cvt_%_f32", "f16 f64", "t=f", convert, 0, 0),
    ROW(GPUS_ONLY(GFX950) | GPUS_FROM(GFX1250), "v_cvt_pk_%_f32", "f16 bf16", "t=ff", convert, ALU_PACKS | ALU_TO_EVEN, 0),
    ROW(GPUS_ALL, "v_cvt_pkrtz_f16_f32 v_cvt_pk_rtz_f16_f32 s_cvt_pk_rtz_f16_f32", "", "h=ff", convert, ALU_PACKS | ALU_TOWARD_ZERO, 0),
    ROW(GPUS_FROM(GFX9), "v_pack_b32_f16", "", "s=hh", pack_bits, ALU_PACKS, 0),

    ROW(GPUS_ALL, "v_cvt_f32_% s_cvt_f32_%", "u32 i32", "f=t", from_integer, 0, 0),
    ROW(GPUS_ALL, "v_cvt_f64_%", "u32 i32", "d=t", from_integer, 0, 0),
    ROW(GPUS_FROM(GFX8), "v_cvt_f16_%", "u16 i16", "h=t", from_integer, 0, 0),
    ROW(GPUS_ALL, "v_cvt_f32_ubyte0", "", "f=u", from_byte, 0, 0),
    ROW(GPUS_ALL, "v_cvt_f32_ubyte1", "", "f=u", from_byte, 0, 8),
    ROW(GPUS_ALL, "v_cvt_f32_ubyte2", "", "f=u", from_byte, 0, 16),
    ROW(GPUS_ALL, "v_cvt_f32_ubyte3", "", "f=u", from_byte, 0, 24),
    ROW(GPUS_ALL, "v_cvt_off_f32_i4", "", "f=u", from_sixteenths, 0, 0),

    ROW(GPUS_ALL, "v_cvt_%_f32 s_cvt_%_f32", "u32 i32", "t=f", to_integer, ALU_SATURATES, TOWARD_ZERO),
    ROW(GPUS_ALL, "v_cvt_%_f64", "u32 i32", "t=d", to_integer, ALU_SATURATES, TOWARD_ZERO),
    ROW(GPUS_FROM(GFX8), "v_cvt_%_f16", "u16 i16", "t=h", to_integer, ALU_SATURATES, TOWARD_ZERO),
    ROW(GPUS_FROM(GFX11), "v_cvt_pk_%_f32", "u16 i16", "t=ff", to_integer, ALU_SATURATES | ALU_PACKS, TOWARD_ZERO),
    ROW(GPUS_ALL, "v_cvt_flr_i32_f32 v_cvt_floor_i32_f32", "", "i=f", to_integer, ALU_SATURATES, DOWN),
    ROW(GPUS_ALL, "v_cvt_rpi_i32_f32 v_cvt_nearest_i32_f32", "", "i=f", to_integer, ALU_SATURATES, HALVES_UP),
    ROW(GPUS_FROM(GFX9), "v_cvt_norm_u16_f16", "", "s=h", normalise, 0, false),
    ROW(GPUS_FROM(GFX9), "v_cvt_norm_i16_f16", "", "S=h", normalise, 0, true),
    ROW(GPUS_ALL, "v_cvt_pknorm_u16_% v_cvt_pk_norm_u16_%", "f16 f32", "s=tt", normalise, ALU_PACKS, false),
    ROW(GPUS_ALL, "v_cvt_pknorm_i16_% v_cvt_pk_norm_i16_%", "f16 f32", "S=tt", normalise, ALU_PACKS, true),
    ROW(GPUS_ALL, "v_cvt_pk_u8_f32", "", "u=fuu", insert_byte, 0, 0),
    ROW(GPUS_UNTIL(GFX950), "v_cvt_pkaccum_u8_f32", "", "u=fuu", insert_byte, ALU_ACCUMULATES, 0),
    {0},
};
// clang-format on

void isa_define_conversions(void) {
  for (const Conversion *conversion = conversion_list(); conversion->row; conversion++) {
    const ConversionRow *row = conversion->row;
    unsigned sources = row->sources + row->is_stochastic + row->is_scaled;
    isa_define((Definition){.name = isa_name("v_cvt_%s", conversion->name),
                            .gpus = row->gpus,
                            .unit = UNIT_VECTOR_ALU,
                            .unseen = READS_EXEC | READS_MODE |
                                      (conversion_result_bits(conversion) < 32 ? KEEPS_LANES : 0),
                            .executor = EXECUTOR_convert,
                            .results = 1,
                            .sources = sources,
                            .own_modifiers = "byte_sel",
                            .conversion = conversion,
                            .origin = row},
               1 + sources);
  }
}
