// The loads that exchange their elements among lanes, so that a matrix arrives transposed. The manuals show
// the patterns in pictures only; these agree with AMD's own emulator, rocjitsu.
#pragma once

#include "backend/gpu.h"

// The constant, the GPUs, the intrinsic, the instruction, the bits of an element, the elements that a lane
// loads, and the lanes that exchange them.
// clang-format off
#define TRANSPOSES(X) \
  X(LDS_16, GPUS_ONLY(GFX950), "ds.read.tr16.b64", "ds_read_b64_tr_b16", 16, 4, 16) \
  X(LDS_8, GPUS_ONLY(GFX950), "ds.read.tr8.b64", "ds_read_b64_tr_b8", 8, 8, 16) \
  X(LDS_6, GPUS_ONLY(GFX950), "ds.read.tr6.b96", "ds_read_b96_tr_b6", 6, 16, 16) \
  X(LDS_4, GPUS_ONLY(GFX950), "ds.read.tr4.b64", "ds_read_b64_tr_b4", 4, 16, 16) \
  X(GLOBAL_16, GPUS_FROM(GFX12), "global.load.tr.b128", "global_load_tr_b128", 16, 8, 8) \
  X(GLOBAL_8, GPUS_FROM(GFX12), "global.load.tr.b64", "global_load_tr_b64", 8, 8, 8)
// clang-format on

typedef enum {
  TRANSPOSE_NONE,
#define CONSTANT(name, ...) TRANSPOSE_##name,
  TRANSPOSES(CONSTANT)
#undef CONSTANT
} Transpose;

typedef struct {
  unsigned bits, count, group;
  unsigned loading_lanes; // the first so many; each lane receives an equal share of what they load
  unsigned received;      // elements
} TransposeShape;

typedef struct {
  unsigned lane, element;
} TransposeSource;

static inline TransposeShape transpose_shape(Transpose transpose, unsigned wave_size) {
  static const TransposeShape shapes[] = {
#define SHAPE(name, gpus, intrinsic, mnemonic, bits, count, group) [TRANSPOSE_##name] = {bits, count, group},
      TRANSPOSES(SHAPE)
#undef SHAPE
  };
  TransposeShape shape = shapes[transpose];
  shape.loading_lanes = transpose >= TRANSPOSE_GLOBAL_16 ? 32 : 64;
  shape.received = shape.count * shape.loading_lanes / wave_size;
  return shape;
}

// What the lanes of a group load is a matrix with a column for each of them.
static inline TransposeSource transpose_source(const TransposeShape *shape, unsigned lane, unsigned element) {
  unsigned row = element + lane / shape->loading_lanes * shape->received, column = lane % shape->group;
  unsigned at = row * shape->group + column;
  return (TransposeSource){lane % shape->loading_lanes - column + at / shape->count, at % shape->count};
}
