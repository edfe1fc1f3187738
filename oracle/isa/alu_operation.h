// An ALU operation is written for one lane. The macros here make a loop over the wave of it, into which it is
// inlined, so that the compiler drops the inputs that it does not use and narrows its arithmetic.
#pragma once

#include "oracle/common/dispatch.h"
#include "oracle/isa/isa.h"

// The inputs for one lane. Integers are extended as their type says, and absent sources are zero.
typedef struct {
  i128 a, b, c;
  double x, y, z;            // the same sources, where they are floats
  uint64_t raw[MAX_SOURCES]; // and their bits
  unsigned bits;             // of the first source
  FloatFormat format;        // of the first source
  Rounding rounding;         // the host's arithmetic is set to it
  unsigned lane, detail;
  bool flag; // SCC or the lane's VCC bit coming in; an operation may set it to go out
  bool is_ieee_mode;
  bool is_signed; // the first source
  const Modifiers *modifiers;
  const Generation *generation;
} Alu;

// The inputs for the lanes from `first` up to `end`. Some of those may be inactive.
typedef struct {
  unsigned first, end;
  const uint64_t *raw[MAX_SOURCES];
  const double *reals[MAX_SOURCES];
  uint64_t sign_bits[MAX_SOURCES]; // of the signed sources, else 0
  uint64_t flags;
  bool wants_exact; // integers in full, and flags; otherwise only their low 64 bits are kept
  unsigned bits, detail;
  FloatFormat format;
  Rounding rounding;
  bool is_ieee_mode;
  const Modifiers *modifiers;
  const Generation *generation;
} AluInputs;

typedef struct {
  uint64_t bits[MAX_WAVE_SIZE];
  i128 exact[MAX_WAVE_SIZE];
  double reals[MAX_WAVE_SIZE];
  uint64_t flags;
} AluOutputs;

struct AluOperation {
  void (*run)(const AluInputs *, AluOutputs *);
  bool is_real;
};

#define ALU_INLINE static inline __attribute__((always_inline))

ALU_INLINE Alu alu_lane(const AluInputs *in, size_t lane) {
#define EXTENDED(i) ((i128)(in->raw[i][lane] ^ in->sign_bits[i]) - in->sign_bits[i])
  return (Alu){EXTENDED(0),
               EXTENDED(1),
               EXTENDED(2),
               in->reals[0][lane],
               in->reals[1][lane],
               in->reals[2][lane],
               {in->raw[0][lane], in->raw[1][lane], in->raw[2][lane]},
               in->bits,
               in->format,
               in->rounding,
               (unsigned)lane,
               in->detail,
               in->flags >> lane & 1,
               in->is_ieee_mode,
               in->sign_bits[0] != 0,
               in->modifiers,
               in->generation};
#undef EXTENDED
}

// Runs `statement` on the Alu `s` of each lane. Only changes of the flag are gathered, which costs nothing in
// an operation that makes none.
#define ALU_EACH_LANE(in, out, statement)                                                                    \
  uint64_t changed = 0;                                                                                      \
  for (size_t lane = (in)->first; lane < (in)->end; lane++) {                                                \
    Alu s = alu_lane(in, lane);                                                                              \
    bool flag = s.flag;                                                                                      \
    statement;                                                                                               \
    changed |= (uint64_t)(s.flag != flag) << lane;                                                           \
  }                                                                                                          \
  (out)->flags = (in)->flags ^ changed

ALU_INLINE void alu_map_integers(const AluInputs *restrict in, AluOutputs *restrict out,
                                 i128 (*operation)(Alu *)) {
  if (in->wants_exact) {
    ALU_EACH_LANE(in, out, out->exact[lane] = operation(&s));
    return;
  }
  for (size_t lane = in->first; lane < in->end; lane++) {
    Alu s = alu_lane(in, lane);
    out->bits[lane] = (uint64_t)operation(&s);
  }
}

ALU_INLINE void alu_map_reals(const AluInputs *restrict in, AluOutputs *restrict out,
                              double (*operation)(Alu *)) {
  // Most arithmetic needs no care for its format or its rounding, and gets a loop that does not ask.
#define USUALLY(known)                                                                                       \
  if (in->format == (known) && in->rounding == ROUND_TO_EVEN) {                                              \
    ALU_EACH_LANE(in, out,                                                                                   \
                  (s.format = (known), s.rounding = ROUND_TO_EVEN, out->reals[lane] = operation(&s)));       \
    return;                                                                                                  \
  }
  USUALLY(FLOAT_SINGLE)
  USUALLY(FLOAT_HALF)
#undef USUALLY
  ALU_EACH_LANE(in, out, out->reals[lane] = operation(&s));
}

#define ALU_OPERATION(type, map, is_real, name)                                                              \
  ALU_INLINE type name(Alu *s);                                                                              \
  static void name##_in_lanes(const AluInputs *in, AluOutputs *out) { map(in, out, name); }                  \
  static const AluOperation name##_operation = {name##_in_lanes, is_real};                                   \
  ALU_INLINE type name(Alu *s)

// Each heads the body of a function of `Alu *s`. The first returns the exact result, from which the emulator
// derives carries and saturation; the second a double that the emulator rounds to the result's format.
#define INTEGER_OPERATION(name) ALU_OPERATION(i128, alu_map_integers, false, name)
#define REAL_OPERATION(name) ALU_OPERATION(double, alu_map_reals, true, name)

// The same for one expression.
#define INTEGER(name, ...)                                                                                   \
  INTEGER_OPERATION(name) { return __VA_ARGS__; }
#define REAL(name, ...)                                                                                      \
  REAL_OPERATION(name) { return __VA_ARGS__; }

#define ALU_ROW(gpus, names, types, signature, function, flags, detail)                                      \
  {gpus, names, types, signature, &function##_operation, flags, detail}
