// What an arena keeps between uses.
#include "tests/unit/helpers.h"

TEST(a_large_block_is_reused_and_then_given_back) {
  enum { LARGE = 8 << 20, MANY_USES = 1000 };
  Arena arena = {0};
  const void *large = arena_alloc(&arena, LARGE);
  unsigned reuses = 0;
  for (arena_reset(&arena); arena.block && reuses < MANY_USES; arena_reset(&arena), reuses++)
    assert_ptr_equal(arena_alloc(&arena, 1), large);
  assert_in_range(reuses, 1, MANY_USES - 1);
  assert_string_equal(arena_strdup(&arena, "still of use"), "still of use");
  arena_free(&arena);
}

RUN_TESTS(cmocka_unit_test(a_large_block_is_reused_and_then_given_back))
