// The layouts are those of CDNA 4 §7.1.4 to §7.5, RDNA 3 §7.9, and RDNA 4 and CDNA 5 §7.12.2.
#include "oracle/common/matrix.h"

#include "oracle/common/minifloat.h"

enum {
  GPU_REPLICATED_WMMA =
      GPUS_ONLY(GFX11), // each 16 lanes hold all of A and B, and C has a register to an item
  GPU_RUNS_OF_EIGHT = GPUS_FROM(GFX1250),
  GPU_NEGATING_DGEMM = GPUS(GFX942, GFX950), // blgp negates the matrices of doubles
};

enum { MAX_DEPTH = 128, MAX_BLOCK_ELEMENTS = 2048, SCALED_TOGETHER = 32 };

#define SPECIALISED static inline __attribute__((always_inline))

static const struct {
  unsigned bits;
  FloatFormat format;
  Minifloat minifloat;
} elements[] = {
    [ELEMENT_FP8] = {8, .minifloat = MINI_FP8},
    [ELEMENT_BF8] = {8, .minifloat = MINI_BF8},
    [ELEMENT_FP6] = {6, .minifloat = MINI_FP6},
    [ELEMENT_BF6] = {6, .minifloat = MINI_BF6},
    [ELEMENT_FP4] = {4, .minifloat = MINI_FP4},
    [ELEMENT_F16] = {16, FLOAT_HALF},
    [ELEMENT_BF16] = {16, FLOAT_BFLOAT},
    [ELEMENT_F32] = {32, FLOAT_SINGLE},
    [ELEMENT_XF32] = {32, FLOAT_SINGLE},
    [ELEMENT_F64] = {64, FLOAT_DOUBLE},
    [ELEMENT_I4] = {4},
    [ELEMENT_I8] = {8},
    [ELEMENT_I32] = {32},
};

FloatFormat matrix_result_format(const MatrixShape *shape) {
  return elements[shape->elements[MATRIX_C]].format;
}

static bool is(const MatrixOperation *operation, MatrixFlag flag) { return operation->shape->flags & flag; }

static bool is_replicated(const MatrixOperation *operation) {
  return gpu_has(operation->generation, GPU_REPLICATED_WMMA);
}

// Elsewhere cbsz, abid and blgp have other meanings.
static bool broadcasts(const MatrixOperation *operation) {
  MatrixElement element = operation->shape->elements[MATRIX_A];
  return !operation->shape->flags && element != ELEMENT_CHOSEN && element != ELEMENT_F64;
}

static unsigned stored_depth(const MatrixOperation *operation, MatrixRole role) {
  return operation->shape->depth / (role == MATRIX_A && is(operation, MATRIX_SPARSE) ? 2 : 1);
}

// ---- Items in registers -------------------------------------------------------------------------------

MatrixPacking matrix_packing(const MatrixOperation *operation, MatrixRole role) {
  const MatrixShape *shape = operation->shape;
  MatrixElement element = shape->elements[role];
  if (element == ELEMENT_CHOSEN) element = role == MATRIX_A ? operation->cbsz : operation->blgp;
  unsigned bits = elements[element].bits,
           length = role == MATRIX_C ? shape->size : stored_depth(operation, role);
  MatrixPacking packing = {element, shape->blocks * shape->size * length / operation->wave_size, bits, 0,
                           bits};
  if (is_replicated(operation) && role != MATRIX_C) packing.items = length;
  if (is_replicated(operation) && role == MATRIX_C && bits < 32)
    packing.spacing = 32, packing.first_bit = operation->uses_high_halves ? 16 : 0;
  // What would fill half a register of each lane fills a whole one of the first 32.
  packing.items = MAX(packing.items, 32 / packing.spacing);
  packing.registers = packing.items * packing.spacing / 32;
  return packing;
}

static unsigned index_width(const MatrixOperation *operation) {
  return 2 * matrix_packing(operation, MATRIX_A).items;
}

static unsigned index_shift(const MatrixOperation *operation) {
  unsigned key = is(operation, MATRIX_WMMA) ? operation->index_key
                 : operation->cbsz % 4      ? 0
                                            : operation->abid;
  return key * index_width(operation) % 32;
}

uint32_t matrix_index_bits(const MatrixOperation *operation) {
  return (uint32_t)mask64(index_width(operation)) << index_shift(operation);
}

bool matrix_is_defined(const MatrixOperation *operation) {
  enum { MOST_CBSZ = 4, MOST_BLGP = 7 };
  const MatrixShape *shape = operation->shape;
  if (!gpu_has(operation->generation, shape->gpus)) return false;
  if (is(operation, MATRIX_WMMA))
    return (!operation->uses_high_halves || is_replicated(operation)) &&
           (!operation->clamps || matrix_is_integer(shape)) &&
           operation->index_key < 32 / index_width(operation) + !is(operation, MATRIX_SPARSE);
  if (shape->elements[MATRIX_A] == ELEMENT_CHOSEN)
    return operation->cbsz < ELEMENT_CHOSEN && operation->blgp < ELEMENT_CHOSEN;
  return !broadcasts(operation) || (operation->cbsz <= MOST_CBSZ && operation->blgp <= MOST_BLGP);
}

uint64_t matrix_item_bits(const MatrixPacking *packing, const uint32_t *const *registers, unsigned item,
                          unsigned lane) {
  unsigned start = packing->first_bit + item * packing->spacing;
  uint64_t bits = registers[start / 32][lane];
  if (start % 32 + packing->bits > 32) bits |= (uint64_t)registers[start / 32 + 1][lane] << 32;
  return bits >> start % 32 & mask64(packing->bits);
}

// Inlined with a constant format, so that each has a loop of its own.
SPECIALISED void decode_floats(FloatFormat format, const uint32_t *words, unsigned shift, uint32_t mask,
                               unsigned lanes, double *values) {
  for (unsigned lane = 0; lane < lanes; lane++)
    values[lane] = float_decode(format, words[lane] >> shift & mask);
}

static void decode_items(const MatrixOperation *operation, MatrixRole role, const MatrixPacking *packing,
                         const uint32_t *const *registers, unsigned item, double *values) {
  enum { XF32_UNREAD_BITS = 0x1fff };
  MatrixElement element = packing->element;
  unsigned lanes = operation->wave_size, start = packing->first_bit + item * packing->spacing;
  const uint32_t *words = registers[start / 32];
  if (element == ELEMENT_F16) return decode_floats(FLOAT_HALF, words, start % 32, UINT16_MAX, lanes, values);
  if (element == ELEMENT_BF16)
    return decode_floats(FLOAT_BFLOAT, words, start % 32, UINT16_MAX, lanes, values);
  if (element == ELEMENT_F32 || element == ELEMENT_XF32)
    return decode_floats(FLOAT_SINGLE, words, 0, element == ELEMENT_XF32 ? ~XF32_UNREAD_BITS : UINT32_MAX,
                         lanes, values);
  Minifloat minifloat = minifloat_on(operation->generation, elements[element].minifloat);
  bool is_signed = role == MATRIX_C || !is(operation, MATRIX_WMMA) || operation->neg_lo >> role & 1;
  for (unsigned lane = 0; lane < lanes; lane++) {
    uint64_t bits = matrix_item_bits(packing, registers, item, lane);
    values[lane] = element < ELEMENT_CHOSEN ? minifloat_decode(minifloat, bits)
                   : element == ELEMENT_F64 ? float_decode(FLOAT_DOUBLE, bits)
                   : is_signed              ? (double)sext64(bits, packing->bits)
                                            : (double)bits;
  }
}

void matrix_unpack(const MatrixOperation *operation, MatrixRole role, const uint32_t *const *registers,
                   MatrixItems *items) {
  MatrixPacking packing = matrix_packing(operation, role);
  bool low = operation->neg_lo >> role & 1, high = operation->neg_hi >> role & 1;
  if (packing.element >= ELEMENT_I4) low = high = false;
  if (packing.element == ELEMENT_F64 && gpu_has(operation->generation, GPU_NEGATING_DGEMM))
    low = operation->blgp >> role & 1;
  for (unsigned item = 0; item < packing.items; item++) {
    double *values = items->at[item];
    decode_items(operation, role, &packing, registers, item, values);
    // For C, neg_hi takes the absolute value.
    for (unsigned lane = 0; role == MATRIX_C && high && lane < operation->wave_size; lane++)
      values[lane] = fabs(values[lane]);
    bool negates = role != MATRIX_C && item % 2 ? high : low;
    for (unsigned lane = 0; negates && lane < operation->wave_size; lane++) values[lane] = -values[lane];
  }
}

static inline uint64_t round_item(const MatrixOperation *operation, double sum) {
  if (operation->shape->elements[MATRIX_C] == ELEMENT_F32) return float_encode(FLOAT_SINGLE, sum);
  if (!matrix_is_integer(operation->shape)) return float_encode(matrix_result_format(operation->shape), sum);
  return (uint32_t)(int64_t)(operation->clamps ? fmin(fmax(sum, INT32_MIN), INT32_MAX) : sum);
}

void matrix_round(const MatrixOperation *operation, const double *sums, uint64_t *bits) {
  for (unsigned lane = 0; lane < operation->wave_size; lane++) bits[lane] = round_item(operation, sums[lane]);
}

void matrix_pack(const MatrixOperation *operation, const MatrixItems *sum, uint32_t *const *registers) {
  MatrixPacking packing = matrix_packing(operation, MATRIX_C);
  for (unsigned item = 0; item < packing.items; item++) {
    unsigned start = packing.first_bit + item * packing.spacing;
    uint32_t *target = registers[start / 32], kept = ~((uint32_t)mask64(packing.bits) << start % 32);
    uint64_t bits[MAX_WAVE_SIZE];
    unsigned lanes = operation->wave_size;
    matrix_round(operation, sum->at[item], bits);
    for (unsigned lane = 0; lane < lanes; lane++)
      target[lane] = (target[lane] & kept) | (uint32_t)bits[lane] << start % 32;
    for (unsigned lane = 0; packing.bits > 32 && lane < lanes; lane++)
      registers[start / 32 + 1][lane] = (uint32_t)(bits[lane] >> 32);
  }
}

// ---- Elements in items --------------------------------------------------------------------------------

// The rows of A, and the columns of B and C, lie in neighbouring lanes from `lane` on.
typedef struct {
  unsigned item, lane;
} Place;

// A wave of 64 is laid out as one of 32, except that its second half takes over the later items.
static Place fold_into_wave(Place place, unsigned items) {
  return (Place){place.item % items, place.lane + place.item / items * 32};
}

// The depth is dealt out among groups of lanes, in runs.
static void place_inputs(const MatrixOperation *operation, MatrixRole role, Place *places) {
  enum { LONGEST_RUN_BITS = 128 };
  const MatrixShape *shape = operation->shape;
  MatrixPacking packing = matrix_packing(operation, role);
  unsigned depth = stored_depth(operation, role), lanes = shape->size * shape->blocks;
  unsigned groups = is_replicated(operation) ? 1 : is(operation, MATRIX_WMMA) ? 2 : MAX_WAVE_SIZE / lanes;
  unsigned run = depth / groups;
  if (is(operation, MATRIX_WMMA) && groups > 1 && packing.bits == 16) run /= 2;
  if (gpu_has(operation->generation, GPU_RUNS_OF_EIGHT)) run = MIN(run, 8u);
  if (!is(operation, MATRIX_WMMA) && packing.bits >= 8) run = MIN(run, LONGEST_RUN_BITS / packing.bits);
  for (unsigned k = 0; k < depth; k++)
    places[k] =
        fold_into_wave((Place){k % run + k / (run * groups) * run, k / run % groups * lanes}, packing.items);
}

static Place place_output(const MatrixOperation *operation, unsigned block, unsigned row) {
  unsigned size = operation->shape->size, lanes = operation->wave_size;
  if (is_replicated(operation)) return (Place){row * size / lanes, row * size % lanes};
  if (is(operation, MATRIX_WMMA))
    return fold_into_wave((Place){row % (size / 2), row / (size / 2) * size}, size * size / lanes);
  unsigned height = operation->shape->elements[MATRIX_C] == ELEMENT_F64 ? 1 : 4;
  unsigned blocks_in_item = MAX(lanes * height / (size * size), 1u),
           rows_in_item = lanes / blocks_in_item / size;
  unsigned groups = size / (height * rows_in_item), group = row / height / rows_in_item;
  // Doubles interleave their blocks, which the manual's formula does not tell; see AMD's matrix calculator.
  unsigned row_lanes = row / height % rows_in_item * blocks_in_item;
  return (Place){row % height + height * (group + groups * (block / blocks_in_item)),
                 size * (row_lanes + block % blocks_in_item)};
}

// The lane that stands in for `lane`.
static unsigned source_lane(const MatrixOperation *operation, MatrixRole role, unsigned lane) {
  static const struct {
    unsigned before, modulus, after;
  } patterns[] = {{0, 64, 0}, {0, 32, 0},  {0, 32, 32}, {16, 64, 0},
                  {0, 16, 0}, {0, 16, 16}, {0, 16, 32}, {0, 16, 48}};
  if (role == MATRIX_B) {
    __typeof__(&patterns[0]) pattern = &patterns[operation->blgp];
    return (lane + pattern->before) % pattern->modulus + pattern->after;
  }
  unsigned group = MAX_WAVE_SIZE >> operation->cbsz;
  return (lane % group + group * operation->abid) % MAX_WAVE_SIZE;
}

static double scale_at(const MatrixOperation *operation, MatrixRole role, unsigned lane) {
  enum { BIAS = 127, NOT_A_NUMBER = 255 };
  uint8_t exponent = (uint8_t)(operation->scales[role][lane] >> 8 * operation->scale_bytes[role]);
  return exponent == NOT_A_NUMBER ? NAN : ldexp(1, exponent - BIAS);
}

// Copies one block of A or B, which starts at `first_lane`, so that it is indexed by depth * size + line.
static void gather(const MatrixOperation *operation, MatrixRole role, const MatrixItems *items,
                   const Place *places, unsigned first_lane, double *block) {
  unsigned size = operation->shape->size, depth = stored_depth(operation, role);
  bool is_permuted = broadcasts(operation) && (role == MATRIX_A ? operation->cbsz : operation->blgp);
  for (unsigned k = 0; k < depth; k++, block += size) {
    const double *values = items->at[places[k].item];
    unsigned lane = first_lane + places[k].lane;
    memcpy(block, values + lane, size * sizeof *block);
    for (unsigned i = 0; is_permuted && i < size; i++)
      block[i] = values[source_lane(operation, role, lane + i)];
    for (unsigned i = 0; operation->scales[role] && i < size; i++)
      block[i] *= scale_at(operation, role, k / SCALED_TOGETHER * size + i);
  }
}

// ---- The product --------------------------------------------------------------------------------------

// One row of A, and for each of its elements the row of B that it multiplies.
typedef struct {
  double factors[MAX_DEPTH];
  const double *partners[MAX_DEPTH];
  unsigned depth;
} Terms;

SPECIALISED void add_fused(FloatFormat format, const Terms *terms, unsigned size, double *sums) {
  for (unsigned k = 0; k < terms->depth; k++) {
    for (unsigned j = 0; j < size; j++) {
      double sum = float_fma(format, terms->factors[k], terms->partners[k][j], sums[j]);
      sums[j] = format == FLOAT_SINGLE ? (float)sum : sum;
    }
  }
}

// A constant `width` keeps the sums in vector registers.
SPECIALISED void add_columns(const Terms *terms, unsigned first, unsigned width, double *sums) {
  double held[16];
  memcpy(held, sums + first, width * sizeof *held);
  for (unsigned k = 0; k < terms->depth; k++) {
#pragma GCC unroll 16
    for (size_t j = 0; j < width; j++) held[j] += terms->factors[k] * (terms->partners[k] + first)[j];
  }
  memcpy(sums + first, held, width * sizeof *held);
}

// Floats and doubles go through a chain of fused operations. The manuals do not say how narrower products are
// summed: here they are rounded once, at the end.
static void add_terms(const MatrixShape *shape, const Terms *terms, double *sums) {
  if (shape->elements[MATRIX_A] == ELEMENT_F32) return add_fused(FLOAT_SINGLE, terms, shape->size, sums);
  if (shape->elements[MATRIX_A] == ELEMENT_F64) return add_fused(FLOAT_DOUBLE, terms, shape->size, sums);
  if (shape->size == 4) return add_columns(terms, 0, 4, sums);
  for (unsigned first = 0; first < shape->size; first += 16) add_columns(terms, first, 16, sums);
}

void matrix_accumulate(const MatrixOperation *operation, const MatrixItems *a, const MatrixItems *b,
                       MatrixItems *sum) {
  const MatrixShape *shape = operation->shape;
  unsigned size = shape->size, depth = stored_depth(operation, MATRIX_A);
  // With replicated inputs, each 16 lanes make their rows from their own copy, as if it were a block.
  unsigned copies = is_replicated(operation) ? operation->wave_size / size : 1;
  unsigned shift = is(operation, MATRIX_SPARSE) ? index_shift(operation) : 0;
  Place in_a[MAX_DEPTH], in_b[MAX_DEPTH];
  place_inputs(operation, MATRIX_A, in_a);
  place_inputs(operation, MATRIX_B, in_b);
  for (unsigned block = 0; block < shape->blocks * copies; block++) {
    double left[MAX_BLOCK_ELEMENTS], right[MAX_BLOCK_ELEMENTS];
    gather(operation, MATRIX_A, a, in_a, block * size, left);
    gather(operation, MATRIX_B, b, in_b, block * size, right);
    for (unsigned row = block % copies; row < size; row += copies) {
      Terms terms;
      terms.depth = depth;
      for (unsigned k = 0; k < depth; k++) {
        unsigned partner = k;
        if (is(operation, MATRIX_SPARSE))
          partner = k / 2 * 4 + (operation->indices[in_a[k].lane + row] >> (shift + 2 * in_a[k].item) & 3);
        terms.factors[k] = left[k * size + row];
        terms.partners[k] = right + partner * size;
      }
      Place output = place_output(operation, block, row);
      add_terms(shape, &terms, &sum->at[output.item][output.lane]);
    }
  }
}
