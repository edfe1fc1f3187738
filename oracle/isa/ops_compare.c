// Comparisons. Their rows are made from the predicates, and `detail` has a bit each for less, equal, greater
// and unordered.
#include "oracle/isa/table.h"

// clang-format off
INTEGER(compare_integers, (s->a < s->b ? s->detail : s->a == s->b ? s->detail >> 1 : s->detail >> 2) & 1)
INTEGER(compare_floats, (s->x < s->y ? s->detail : s->x == s->y ? s->detail >> 1 : s->x > s->y ? s->detail >> 2 : s->detail >> 3) & 1)

typedef struct {
  AluRow row; // its `names` is what comes before the predicate
  const char *predicates; // by their `detail`; "-" is none
} Family;

#define FLOAT_PREDICATES "f lt eq le gt lg ge o u nge nlg ngt nle neq nlt tru"
#define FLOATS(gpus, prefix, signature, flags, predicates) {ALU_ROW(gpus, prefix, "f16 f32 f64", signature, compare_floats, flags, 0), predicates}
#define INTEGERS(gpus, prefix, signature, flags) {ALU_ROW(gpus, prefix, "i16 u16 i32 u32 i64 u64", signature, compare_integers, flags, 0), "f lt eq le gt ne ge t"}
#define SCALAR(gpus, prefix, types, signature, predicates) {ALU_ROW(gpus, prefix, types, signature, compare_integers, ALU_SCC_NONZERO, 0), predicates}
#define ONLY_TRUE "- - - - - - - - - - - - - - - t"

static const Family families[] = {
    FLOATS(GPUS_ALL, "v_cmp", "m=tt", 0, FLOAT_PREDICATES),
    FLOATS(GPUS_ONLY(GFX11), "v_cmp", "m=tt", 0, ONLY_TRUE),
    FLOATS(GPUS_UNTIL(GFX950), "v_cmpx", "m=tt", ALU_WRITES_EXEC, FLOAT_PREDICATES),
    FLOATS(GPUS_FROM(GFX101), "v_cmpx", "=tt", ALU_WRITES_EXEC, FLOAT_PREDICATES),
    FLOATS(GPUS_ONLY(GFX11), "v_cmpx", "=tt", ALU_WRITES_EXEC, ONLY_TRUE),
    FLOATS(GPUS_FROM(GFX11), "s_cmp", "=tt", ALU_SCC_NONZERO, "- lt eq le gt lg ge o u nge nlg ngt nle neq nlt"),
    INTEGERS(GPUS_ALL, "v_cmp", "m=tt", 0),
    INTEGERS(GPUS_UNTIL(GFX950), "v_cmpx", "m=tt", ALU_WRITES_EXEC),
    INTEGERS(GPUS_FROM(GFX101), "v_cmpx", "=tt", ALU_WRITES_EXEC),
    SCALAR(GPUS_ALL, "s_cmp", "i32 u32", "=tt", "- lt eq le gt lg ge"),
    SCALAR(GPUS_FROM(GFX8), "s_cmp", "u64", "=tt", "- - eq - - lg"),
    SCALAR(GPUS_UNTIL(GFX11), "s_cmpk", "i32", "=tS", "- lt eq le gt lg ge"),
    SCALAR(GPUS_UNTIL(GFX11), "s_cmpk", "u32", "=ts", "- lt eq le gt lg ge"),
};
// clang-format on

void isa_define_comparisons(void) {
  FOR_ARRAY (family, families) {
    unsigned outcomes = 0;
    FOR_WORDS (predicate, family->predicates) {
      if (**predicate != '-')
        isa_define_alu(&family->row, isa_name("%s_%s_%%", family->row.names, *predicate), outcomes);
      outcomes++;
    }
  }
}
