// What the unit tests share. They run from the top of the source tree.
#pragma once

#include "oracle/judge.h"
#include "support/hash.h"

#include <setjmp.h>

#include <cmocka.h>

// Lives until the test program ends.
extern Arena test_arena;

const char *read_text(const char *path);
Case case_from(const char *text);

// The newest installed LLVM.
Compiler *test_compiler(void);

// In a data file, a line "x ;; rule: y | z" stands for the line x, and also for one broken variant of the
// file that has the lines y and z in its place and has to break `rule`. The rule "clean" marks a harmless
// variant.
typedef struct {
  const char *rule, *text;
  unsigned line;
} Variant;

typedef VEC(Variant) Variants;

// The first is the file as it stands, with the rule "clean".
Variants variants_of(const char *text);

// Fails the test unless the verdict has only the variant's rule, or for "clean" nothing.
void expect_rule(const char *path, const Variant *variant, const Verdict *verdict);

// The text with a few random edits.
const char *damage(Arena *arena, Rng *rng, const char *text);

// How many damaged inputs a parser is given.
unsigned long fuzz_rounds(void);

// Runs cmocka's tests, and releases what the helpers hold.
#define RUN_TESTS(...)                                                                                       \
  int main(void) {                                                                                           \
    const struct CMUnitTest tests[] = {__VA_ARGS__};                                                         \
    return cmocka_run_group_tests_name(__FILE__, tests, NULL, release_helpers);                              \
  }

int release_helpers(void **state);

// Declares a test, which needs no state.
#define TEST(name) static void name(void **state __attribute__((unused)))
