#include "oracle/common/matrix.h"

enum {
  CDNA1 = GPUS(GFX908, GFX950),
  CDNA1_AND_2 = GPUS(GFX908, GFX90A),
  CDNA2 = GPUS(GFX90A, GFX950),
  CDNA3 = GPUS(GFX942, GFX950),
  CDNA3_ONLY = GPUS_ONLY(GFX942),
  CDNA4 = GPUS_ONLY(GFX950),
  RDNA3 = GPUS(GFX11, GFX12),
  RDNA4 = GPUS_ONLY(GFX12),
  CDNA5 = GPUS_FROM(GFX1250),
  MFMA = 0,
  SMFMAC = MATRIX_SPARSE,
  WMMA = MATRIX_WMMA,
  SWMMAC = MATRIX_WMMA | MATRIX_SPARSE,
};

// clang-format off
#define MIXED(gpus, name, flags, size, depth, a, b) \
  {gpus, name, flags, size, depth, 1, {ELEMENT_##a, ELEMENT_##b, ELEMENT_F32}}
#define BYTE_FLOATS(gpus, stem, flags, size, depth) \
  MIXED(gpus, stem ".fp8.fp8", flags, size, depth, FP8, FP8), MIXED(gpus, stem ".fp8.bf8", flags, size, depth, FP8, BF8), \
  MIXED(gpus, stem ".bf8.fp8", flags, size, depth, BF8, FP8), MIXED(gpus, stem ".bf8.bf8", flags, size, depth, BF8, BF8)
#define ROW(gpus, name, flags, size, depth, blocks, input, output, ...) \
  {gpus, name, flags, size, depth, blocks, {ELEMENT_##input, ELEMENT_##input, ELEMENT_##output}, __VA_ARGS__}

const MatrixShape matrix_shapes[] = {
    ROW(CDNA1, "mfma.f32.32x32x1f32", MFMA, 32, 1, 2, F32, F32, "v_mfma_f32_32x32x1_2b_f32"),
    ROW(CDNA1, "mfma.f32.16x16x1f32", MFMA, 16, 1, 4, F32, F32, "v_mfma_f32_16x16x1_4b_f32"),
    ROW(CDNA1, "mfma.f32.4x4x1f32", MFMA, 4, 1, 16, F32, F32, "v_mfma_f32_4x4x1_16b_f32"),
    ROW(CDNA1, "mfma.f32.32x32x2f32", MFMA, 32, 2, 1, F32, F32, "v_mfma_f32_32x32x2_f32"),
    ROW(CDNA1, "mfma.f32.16x16x4f32", MFMA, 16, 4, 1, F32, F32, "v_mfma_f32_16x16x4_f32"),
    ROW(CDNA3_ONLY, "mfma.f32.32x32x4.xf32", MFMA, 32, 4, 1, XF32, F32),
    ROW(CDNA3_ONLY, "mfma.f32.16x16x8.xf32", MFMA, 16, 8, 1, XF32, F32),
    ROW(CDNA2, "mfma.f64.16x16x4f64", MFMA, 16, 4, 1, F64, F64, "v_mfma_f64_16x16x4_f64"),
    ROW(CDNA2, "mfma.f64.4x4x4f64", MFMA, 4, 4, 4, F64, F64, "v_mfma_f64_4x4x4_4b_f64"),

    ROW(CDNA1, "mfma.f32.32x32x4f16", MFMA, 32, 4, 2, F16, F32, "v_mfma_f32_32x32x4_2b_f16"),
    ROW(CDNA1, "mfma.f32.16x16x4f16", MFMA, 16, 4, 4, F16, F32, "v_mfma_f32_16x16x4_4b_f16"),
    ROW(CDNA1, "mfma.f32.4x4x4f16", MFMA, 4, 4, 16, F16, F32, "v_mfma_f32_4x4x4_16b_f16"),
    ROW(CDNA1, "mfma.f32.32x32x8f16", MFMA, 32, 8, 1, F16, F32, "v_mfma_f32_32x32x8_f16"),
    ROW(CDNA1, "mfma.f32.16x16x16f16", MFMA, 16, 16, 1, F16, F32, "v_mfma_f32_16x16x16_f16"),
    ROW(CDNA4, "mfma.f32.32x32x16.f16", MFMA, 32, 16, 1, F16, F32),
    ROW(CDNA4, "mfma.f32.16x16x32.f16", MFMA, 16, 32, 1, F16, F32),

    ROW(CDNA1_AND_2, "mfma.f32.32x32x2bf16", MFMA, 32, 2, 2, BF16, F32),
    ROW(CDNA1_AND_2, "mfma.f32.16x16x2bf16", MFMA, 16, 2, 4, BF16, F32),
    ROW(CDNA1_AND_2, "mfma.f32.4x4x2bf16", MFMA, 4, 2, 16, BF16, F32),
    ROW(CDNA1_AND_2, "mfma.f32.32x32x4bf16", MFMA, 32, 4, 1, BF16, F32),
    ROW(CDNA1_AND_2, "mfma.f32.16x16x8bf16", MFMA, 16, 8, 1, BF16, F32),
    ROW(CDNA2, "mfma.f32.32x32x4bf16.1k", MFMA, 32, 4, 2, BF16, F32, "v_mfma_f32_32x32x4_2b_bf16"),
    ROW(CDNA2, "mfma.f32.16x16x4bf16.1k", MFMA, 16, 4, 4, BF16, F32, "v_mfma_f32_16x16x4_4b_bf16"),
    ROW(CDNA2, "mfma.f32.4x4x4bf16.1k", MFMA, 4, 4, 16, BF16, F32, "v_mfma_f32_4x4x4_16b_bf16"),
    ROW(CDNA2, "mfma.f32.32x32x8bf16.1k", MFMA, 32, 8, 1, BF16, F32, "v_mfma_f32_32x32x8_bf16"),
    ROW(CDNA2, "mfma.f32.16x16x16bf16.1k", MFMA, 16, 16, 1, BF16, F32, "v_mfma_f32_16x16x16_bf16"),
    ROW(CDNA4, "mfma.f32.32x32x16.bf16", MFMA, 32, 16, 1, BF16, F32),
    ROW(CDNA4, "mfma.f32.16x16x32.bf16", MFMA, 16, 32, 1, BF16, F32),

    ROW(CDNA1, "mfma.i32.32x32x4i8", MFMA, 32, 4, 2, I8, I32, "v_mfma_i32_32x32x4_2b_i8"),
    ROW(CDNA1, "mfma.i32.16x16x4i8", MFMA, 16, 4, 4, I8, I32, "v_mfma_i32_16x16x4_4b_i8"),
    ROW(CDNA1, "mfma.i32.4x4x4i8", MFMA, 4, 4, 16, I8, I32, "v_mfma_i32_4x4x4_16b_i8"),
    ROW(CDNA1_AND_2, "mfma.i32.32x32x8i8", MFMA, 32, 8, 1, I8, I32),
    ROW(CDNA1_AND_2, "mfma.i32.16x16x16i8", MFMA, 16, 16, 1, I8, I32),
    ROW(CDNA3, "mfma.i32.32x32x16.i8", MFMA, 32, 16, 1, I8, I32),
    ROW(CDNA3, "mfma.i32.16x16x32.i8", MFMA, 16, 32, 1, I8, I32),
    ROW(CDNA4, "mfma.i32.32x32x32.i8", MFMA, 32, 32, 1, I8, I32),
    ROW(CDNA4, "mfma.i32.16x16x64.i8", MFMA, 16, 64, 1, I8, I32),

    BYTE_FLOATS(CDNA3, "mfma.f32.32x32x16", MFMA, 32, 16),
    BYTE_FLOATS(CDNA3, "mfma.f32.16x16x32", MFMA, 16, 32),
    ROW(CDNA4, "mfma.f32.32x32x64.f8f6f4", MFMA, 32, 64, 1, CHOSEN, F32),
    ROW(CDNA4, "mfma.f32.16x16x128.f8f6f4", MFMA, 16, 128, 1, CHOSEN, F32),
    ROW(CDNA4, "mfma.scale.f32.32x32x64.f8f6f4", MATRIX_SCALED, 32, 64, 1, CHOSEN, F32),
    ROW(CDNA4, "mfma.scale.f32.16x16x128.f8f6f4", MATRIX_SCALED, 16, 128, 1, CHOSEN, F32),

    ROW(CDNA3, "smfmac.f32.32x32x16.f16", SMFMAC, 32, 16, 1, F16, F32),
    ROW(CDNA3, "smfmac.f32.16x16x32.f16", SMFMAC, 16, 32, 1, F16, F32),
    ROW(CDNA3, "smfmac.f32.32x32x16.bf16", SMFMAC, 32, 16, 1, BF16, F32),
    ROW(CDNA3, "smfmac.f32.16x16x32.bf16", SMFMAC, 16, 32, 1, BF16, F32),
    ROW(CDNA3, "smfmac.i32.32x32x32.i8", SMFMAC, 32, 32, 1, I8, I32),
    ROW(CDNA3, "smfmac.i32.16x16x64.i8", SMFMAC, 16, 64, 1, I8, I32),
    BYTE_FLOATS(CDNA3, "smfmac.f32.32x32x32", SMFMAC, 32, 32),
    BYTE_FLOATS(CDNA3, "smfmac.f32.16x16x64", SMFMAC, 16, 64),
    ROW(CDNA4, "smfmac.f32.32x32x32.f16", SMFMAC, 32, 32, 1, F16, F32),
    ROW(CDNA4, "smfmac.f32.16x16x64.f16", SMFMAC, 16, 64, 1, F16, F32),
    ROW(CDNA4, "smfmac.f32.32x32x32.bf16", SMFMAC, 32, 32, 1, BF16, F32),
    ROW(CDNA4, "smfmac.f32.16x16x64.bf16", SMFMAC, 16, 64, 1, BF16, F32),
    ROW(CDNA4, "smfmac.i32.32x32x64.i8", SMFMAC, 32, 64, 1, I8, I32),
    ROW(CDNA4, "smfmac.i32.16x16x128.i8", SMFMAC, 16, 128, 1, I8, I32),
    BYTE_FLOATS(CDNA4, "smfmac.f32.32x32x64", SMFMAC, 32, 64),
    BYTE_FLOATS(CDNA4, "smfmac.f32.16x16x128", SMFMAC, 16, 128),

    ROW(RDNA3, "wmma.f32.16x16x16.f16", WMMA, 16, 16, 1, F16, F32),
    ROW(RDNA3, "wmma.f32.16x16x16.bf16", WMMA, 16, 16, 1, BF16, F32),
    ROW(RDNA3, "wmma.f16.16x16x16.f16", WMMA, 16, 16, 1, F16, F16),
    ROW(RDNA3, "wmma.bf16.16x16x16.bf16", WMMA, 16, 16, 1, BF16, BF16),
    ROW(RDNA3, "wmma.i32.16x16x16.iu8", WMMA, 16, 16, 1, I8, I32),
    ROW(RDNA3, "wmma.i32.16x16x16.iu4", WMMA, 16, 16, 1, I4, I32),
    ROW(RDNA4, "wmma.i32.16x16x32.iu4", WMMA, 16, 32, 1, I4, I32),
    BYTE_FLOATS(RDNA4, "wmma.f32.16x16x16", WMMA, 16, 16),

    ROW(RDNA4, "swmmac.f32.16x16x32.f16", SWMMAC, 16, 32, 1, F16, F32),
    ROW(RDNA4, "swmmac.f32.16x16x32.bf16", SWMMAC, 16, 32, 1, BF16, F32),
    ROW(RDNA4, "swmmac.f16.16x16x32.f16", SWMMAC, 16, 32, 1, F16, F16),
    ROW(RDNA4, "swmmac.bf16.16x16x32.bf16", SWMMAC, 16, 32, 1, BF16, BF16),
    ROW(RDNA4, "swmmac.i32.16x16x32.iu8", SWMMAC, 16, 32, 1, I8, I32),
    ROW(RDNA4, "swmmac.i32.16x16x32.iu4", SWMMAC, 16, 32, 1, I4, I32),
    ROW(RDNA4, "swmmac.i32.16x16x64.iu4", SWMMAC, 16, 64, 1, I4, I32),
    BYTE_FLOATS(RDNA4, "swmmac.f32.16x16x32", SWMMAC, 16, 32),

    ROW(CDNA5, "wmma.f32.16x16x4.f32", WMMA, 16, 4, 1, F32, F32),
    ROW(CDNA5, "wmma.f32.16x16x32.f16", WMMA, 16, 32, 1, F16, F32),
    ROW(CDNA5, "wmma.f32.16x16x32.bf16", WMMA, 16, 32, 1, BF16, F32),
    ROW(CDNA5, "wmma.f16.16x16x32.f16", WMMA, 16, 32, 1, F16, F16),
    ROW(CDNA5, "wmma.bf16.16x16x32.bf16", WMMA, 16, 32, 1, BF16, BF16),
    ROW(CDNA5, "wmma.i32.16x16x64.iu8", WMMA, 16, 64, 1, I8, I32),
    BYTE_FLOATS(CDNA5, "wmma.f32.16x16x64", WMMA, 16, 64),
};
// clang-format on

const unsigned matrix_shape_count = COUNT_OF(matrix_shapes);
