// Images, exports and interpolation.
#include "oracle/common/graphics.h"
#include "oracle/isa/table_memory.h"

enum {
  GPU_IMAGES = GPUS_UNTIL(GFX12) & ~GPUS(GFX942, GFX950),
  GPU_GRAPHICS = GPU_IMAGES & ~GPUS_ONLY(GFX90A), // which has only the plainest sample
  GPU_COARSE_GRADIENTS = GPUS_UNTIL(GFX103),
  GPU_SHORT_GRADIENTS = GPUS_FROM(GFX101),
  GPU_FEWER_GATHERS = GPUS_FROM(GFX11),
  GPU_INTERPOLATES_FROM_LDS = GPU_GRAPHICS & GPUS_UNTIL(GFX103),
  GPU_RENAMED_IMAGE_ATOMICS = GPUS_FROM(GFX12),
};

// ---- Images -------------------------------------------------------------------------------------------

static void define_image(GpuSet gpus, const char *stem, const char *suffixes, MemoryForm form) {
  form.path = MEMORY_BUFFER;
  form.action = form.image == IMAGE_STORE    ? ACTION_STORE
                : form.image == IMAGE_ATOMIC ? ACTION_ATOMIC
                                             : ACTION_LOAD;
  image_read_suffixes(suffixes, &form.image_features);
  isa_define((Definition){.name = isa_name("image_%s%s", stem, suffixes),
                          .gpus = gpus,
                          .unit = UNIT_VECTOR_MEMORY,
                          .unseen = READS_EXEC,
                          .executor = EXECUTOR_access_image,
                          .results = form.action == ACTION_LOAD,
                          .memory = form,
                          .own_modifiers = "dmask dim unorm da a16 d16 tfe lwe"},
             image_takes_sampler(form.image) ? 4 : 3);
}

static void define_sample(const char *suffixes) {
  MemoryForm form = {.image = IMAGE_SAMPLE};
  unsigned features = 0;
  image_read_suffixes(suffixes, &features);
  GpuSet gpus = !features                 ? GPU_IMAGES
                : features & IMAGE_COARSE ? GPU_GRAPHICS & GPU_COARSE_GRADIENTS
                                          : GPU_GRAPHICS;
  define_image(gpus, "sample", suffixes, form);
  if (features & IMAGE_GRADIENTS)
    return define_image(gpus & GPU_SHORT_GRADIENTS, "sample", isa_name("%s_g16", suffixes), form);
  bool is_dropped = features & IMAGE_OFFSET &&
                    features & (IMAGE_CLAMP | IMAGE_LEVEL | IMAGE_BIAS | IMAGE_COMPARE) &&
                    !(features & IMAGE_LEVEL_ZERO);
  define_image(GPU_GRAPHICS & ~(is_dropped ? GPU_FEWER_GATHERS : 0), "gather4", suffixes,
               (MemoryForm){.image = IMAGE_GATHER});
}

static void define_images(void) {
  static const char *const levels[] = {"", "_cl", "_l", "_lz", "_b", "_b_cl", "_d", "_d_cl", "_cd", "_cd_cl"};
  FOR_ARRAY (level, levels)
    for (int more = 0; more < 4; more++)
      define_sample(isa_name("%s%s%s", more & 1 ? "_c" : "", *level, more & 2 ? "_o" : ""));
  for (int has_level = 0; has_level < 2; has_level++) {
    define_image(GPU_IMAGES, "load", has_level ? "_mip" : "", (MemoryForm){.image = IMAGE_LOAD});
    define_image(GPU_IMAGES, "store", has_level ? "_mip" : "", (MemoryForm){.image = IMAGE_STORE});
  }
  define_image(GPU_IMAGES, "get_resinfo", "", (MemoryForm){.image = IMAGE_GET_SIZE});
  define_image(GPU_GRAPHICS, "get_lod", "", (MemoryForm){.image = IMAGE_GET_LEVEL});
  define_image(GPUS_FROM(GFX101), "msaa_load", "", (MemoryForm){.image = IMAGE_LOAD_FRAGMENTS});
}

static void define_image_atomics(void) {
  enum { FLOAT_EXTREMES = GPUS_UNTIL(GFX7) | GPUS(GFX101, GFX103) | GPU_RENAMED_IMAGE_ATOMICS };
  static const struct {
    GpuSet gpus;
    const char *older, *newer;
    AtomicOperation operation;
    FloatFormat format;
  } rows[] = {
      {GPU_IMAGES, "swap", NULL, ATOMIC_EXCHANGE},
      {GPU_IMAGES, "cmpswap", NULL, ATOMIC_COMPARE_EXCHANGE},
      {GPU_IMAGES, "add", "add_uint", ATOMIC_ADD},
      {GPU_IMAGES, "sub", "sub_uint", ATOMIC_SUB},
      {GPU_IMAGES, "smin", "min_int", ATOMIC_SMIN},
      {GPU_IMAGES, "smax", "max_int", ATOMIC_SMAX},
      {GPU_IMAGES, "umin", "min_uint", ATOMIC_UMIN},
      {GPU_IMAGES, "umax", "max_uint", ATOMIC_UMAX},
      {GPU_IMAGES, "and", NULL, ATOMIC_AND},
      {GPU_IMAGES, "or", NULL, ATOMIC_OR},
      {GPU_IMAGES, "xor", NULL, ATOMIC_XOR},
      {GPU_IMAGES, "inc", "inc_uint", ATOMIC_INC},
      {GPU_IMAGES, "dec", "dec_uint", ATOMIC_DEC},
      {FLOAT_EXTREMES, "fmin", "min_flt", ATOMIC_FMIN, FLOAT_SINGLE},
      {FLOAT_EXTREMES, "fmax", "max_flt", ATOMIC_FMAX, FLOAT_SINGLE},
      {0, NULL, "add_flt", ATOMIC_FADD, FLOAT_SINGLE},
      {0, NULL, "pk_add_f16", ATOMIC_FADD, FLOAT_HALF},
      {0, NULL, "pk_add_bf16", ATOMIC_FADD, FLOAT_BFLOAT},
  };
  FOR_ARRAY (row, rows) {
    MemoryForm form = {.image = IMAGE_ATOMIC, .atomic = row->operation, .format = row->format};
    if (row->older) define_image(row->gpus, isa_name("atomic_%s", row->older), "", form);
    if (row->newer) define_image(GPU_RENAMED_IMAGE_ATOMICS, isa_name("atomic_%s", row->newer), "", form);
  }
}

// ---- Exports and interpolation ------------------------------------------------------------------------

static void define_shader_ports(void) {
  // An interpolation's `detail` is the parameter that it multiplies, or P0 for a move.
  static const struct {
    GpuSet gpus;
    const char *name;
    Unit unit;
    Executor executor;
    unsigned results, operands, unseen, detail;
    const char *own_modifiers;
  } rows[] = {
      {GPU_GRAPHICS, "exp", UNIT_VECTOR_MEMORY, EXECUTOR_export, 0, 5, 0, 0, "done vm compr"},
      {GPUS_FROM(GFX12), "export", UNIT_VECTOR_MEMORY, EXECUTOR_export, 0, 5, 0, 0, "done"},
      {GPU_INTERPOLATES_FROM_LDS, "v_interp_p1_f32", UNIT_VECTOR_ALU, EXECUTOR_interpolate, 1, 3, READS_M0,
       PARAMETER_P10},
      {GPU_INTERPOLATES_FROM_LDS, "v_interp_p2_f32", UNIT_VECTOR_ALU, EXECUTOR_interpolate, 1, 3,
       READS_M0 | KEEPS_LANES, PARAMETER_P20},
      {GPU_INTERPOLATES_FROM_LDS, "v_interp_mov_f32", UNIT_VECTOR_ALU, EXECUTOR_interpolate, 1, 3, READS_M0,
       PARAMETER_P0},
  };
  FOR_ARRAY (row, rows)
    isa_define((Definition){.name = row->name,
                            .gpus = row->gpus,
                            .unit = row->unit,
                            .unseen = READS_EXEC | row->unseen,
                            .executor = row->executor,
                            .results = row->results,
                            .detail = row->detail,
                            .own_modifiers = row->own_modifiers},
               row->operands);
}

void isa_define_graphics(void) {
  define_images();
  define_image_atomics();
  define_shader_ports();
}
