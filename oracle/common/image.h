// Images, made up. Nothing is filtered or converted: a texel lies at a hash of its resource and coordinates,
// and a sample is a hash of all its inputs. That shows whether each operand reaches its place, and each
// result its register.
#pragma once

#include "backend/gpu.h"
#include "oracle/common/floats.h"

#define TEXTURE_ADDRESS 0x340000000000ull
#define TEXTURE_SIZE (1ull << 40)

enum { IMAGE_WORDS = 8, SAMPLER_WORDS = 4, IMAGE_CHANNELS = 4, IMAGE_MAX_FIELDS = 16 };

// In the order of the types that a resource names, from IMAGE_FIRST_TYPE on.
typedef enum {
  IMAGE_1D,
  IMAGE_2D,
  IMAGE_3D,
  IMAGE_CUBE,
  IMAGE_1D_ARRAY,
  IMAGE_2D_ARRAY,
  IMAGE_2D_MSAA,
  IMAGE_2D_MSAA_ARRAY,
  IMAGE_DIMENSIONS
} ImageDimension;

// Without it, the type in the resource tells the dimension.
enum { GPU_IMAGE_DIMENSION_MODIFIER = GPUS_FROM(GFX101) };
enum { IMAGE_FIRST_TYPE = 8, IMAGE_TYPE_WORD = 3, IMAGE_TYPE_SHIFT = 28 };

typedef struct {
  const char *intrinsic, *modifier; // its names
  unsigned coordinates, gradients;  // the latter for each of two directions
  bool is_layered;
} ImageGeometry;

extern const ImageGeometry image_geometries[IMAGE_DIMENSIONS];

typedef enum {
  IMAGE_LOAD,
  IMAGE_STORE,
  IMAGE_ATOMIC,
  IMAGE_LOAD_FRAGMENTS, // one channel of four fragments
  IMAGE_GET_SIZE,
  IMAGE_GET_LEVEL, // this and the rest take a sampler
  IMAGE_SAMPLE,
  IMAGE_GATHER,
} ImageAction;

// What the suffixes of a name add.
typedef enum {
  IMAGE_OFFSET = 1 << 0,
  IMAGE_BIAS = 1 << 1,
  IMAGE_COMPARE = 1 << 2,
  IMAGE_GRADIENTS = 1 << 3,
  IMAGE_COARSE = 1 << 4,
  IMAGE_LEVEL = 1 << 5,
  IMAGE_LEVEL_ZERO = 1 << 6,
  IMAGE_CLAMP = 1 << 7,
  IMAGE_SHORT_GRADIENTS = 1 << 8,
} ImageFeature;

// Reads suffixes such as "_c_lz_o" or ".c.lz.o", as far as there are any. Returns what follows them.
const char *image_read_suffixes(const char *text, unsigned *features);

typedef struct {
  ImageAction action;
  unsigned features;
  ImageDimension dimension;
  unsigned dmask;
  bool is_unnormalised;
  uint32_t resource[IMAGE_WORDS], sampler[SAMPLER_WORDS];
} ImageAccess;

// One number of the address. They are in the same order in an intrinsic's arguments and in registers.
typedef struct {
  unsigned start, bits;
  bool zero_is_absent; // so an instruction without it may take the place of one where it is 0
} ImageField;

// Returns how many there are.
unsigned image_fields(const ImageAccess *access, bool is_a16, ImageField fields[IMAGE_MAX_FIELDS]);

// Stands for the access and one lane's `values` of its fields.
uint64_t image_key(const ImageAccess *access, const ImageField *fields, unsigned count,
                   const uint32_t *values);

static inline bool image_takes_sampler(ImageAction action) { return action >= IMAGE_GET_LEVEL; }
static inline bool image_reaches_memory(ImageAction action) { return action <= IMAGE_LOAD_FRAGMENTS; }

// The numbers that a load or a sample gives, or that a store takes.
unsigned image_data_count(const ImageAccess *access);

// Where the dword of the `index`th lies. A 16-bit number is its high half.
uint64_t image_address(const ImageAccess *access, uint64_t key, unsigned index);

// For what reaches no memory: a small number, as a half or a float.
uint32_t image_sample(const ImageAccess *access, uint64_t key, unsigned index, unsigned bits);
