// The matrix instructions: D = A * B + C, with each matrix spread over the lanes of a wave. An intrinsic is
// its instruction, so the interpreter and the emulator share all of this.
#pragma once

#include "backend/gpu.h"
#include "oracle/common/dispatch.h"
#include "oracle/common/floats.h"

// The first five are in the order in which cbsz and blgp choose them for the f8f6f4 instructions.
typedef enum {
  ELEMENT_FP8,
  ELEMENT_BF8,
  ELEMENT_FP6,
  ELEMENT_BF6,
  ELEMENT_FP4,
  ELEMENT_CHOSEN, // one of those
  ELEMENT_F16,
  ELEMENT_BF16,
  ELEMENT_F32,
  ELEMENT_XF32,
  ELEMENT_F64,
  ELEMENT_I4,
  ELEMENT_I8,
  ELEMENT_I32,
} MatrixElement;

enum { GPU_WMMA_MODIFIERS = GPUS_FROM(GFX1250) }; // are arguments of the intrinsics

typedef enum { MATRIX_A, MATRIX_B, MATRIX_C, MATRIX_ROLES } MatrixRole;

typedef enum {
  MATRIX_WMMA = 1 << 0,   // RDNA's layouts and modifiers, as opposed to CDNA's
  MATRIX_SPARSE = 1 << 1, // A holds two of every four elements, and an index says which
  MATRIX_SCALED = 1 << 2, // each 32 elements along the depth share a power of two
} MatrixFlag;

typedef struct {
  GpuSet gpus;
  const char *name; // the intrinsic's; with underscores, the instruction's too
  unsigned flags;
  unsigned size, depth, blocks; // it makes `blocks` products of size x depth and depth x size
  MatrixElement elements[MATRIX_ROLES];
  const char *renamed; // the instruction since gfx942, if that differs
} MatrixShape;

extern const MatrixShape matrix_shapes[];
extern const unsigned matrix_shape_count;

// One execution of an instruction.
typedef struct {
  const MatrixShape *shape;
  const Generation *generation;
  unsigned wave_size;
  unsigned cbsz, abid, blgp;
  unsigned neg_lo, neg_hi; // a bit for each role; for integers, neg_lo says which are signed
  unsigned index_key;
  bool clamps, uses_high_halves;
  const uint32_t *indices;   // a dword for each lane, if it is sparse
  const uint32_t *scales[2]; // likewise for A and B, or NULL
  unsigned scale_bytes[2];
} MatrixOperation;

// Whether the manuals give its modifiers a meaning. The other functions need that.
bool matrix_is_defined(const MatrixOperation *operation);

// Where a lane's items lie in its registers, taken as one string of bits.
typedef struct {
  MatrixElement element;
  unsigned items, bits, first_bit, spacing;
  unsigned registers;
} MatrixPacking;

MatrixPacking matrix_packing(const MatrixOperation *operation, MatrixRole role);

// The bits of a lane's index register that a sparse operation reads.
uint32_t matrix_index_bits(const MatrixOperation *operation);

enum { MATRIX_MAX_ITEMS = 32, MATRIX_MAX_REGISTERS = 32 };

// A double holds every element exactly, and every sum of integers.
typedef struct {
  double at[MATRIX_MAX_ITEMS][MAX_WAVE_SIZE];
} MatrixItems;

// `registers` each have a dword for each lane.
uint64_t matrix_item_bits(const MatrixPacking *packing, const uint32_t *const *registers, unsigned item,
                          unsigned lane);
void matrix_unpack(const MatrixOperation *operation, MatrixRole role, const uint32_t *const *registers,
                   MatrixItems *items);

// Adds A * B to `sum`.
void matrix_accumulate(const MatrixOperation *operation, const MatrixItems *a, const MatrixItems *b,
                       MatrixItems *sum);

// The bits of one item of the result, in each lane.
void matrix_round(const MatrixOperation *operation, const double *sums, uint64_t *bits);

// Rounds the result into its registers. Bits between the items stay.
void matrix_pack(const MatrixOperation *operation, const MatrixItems *sum, uint32_t *const *registers);

// Whether the result is of integers, and if not its format.
static inline bool matrix_is_integer(const MatrixShape *shape) {
  return shape->elements[MATRIX_C] == ELEMENT_I32;
}
FloatFormat matrix_result_format(const MatrixShape *shape);
