# The two fuzz targets. Each is left out, with a warning, where its engine is not installed.

set(CMAKE_REQUIRED_LINK_OPTIONS -fsanitize=fuzzer)
check_c_source_compiles("int LLVMFuzzerTestOneInput(const char *d, unsigned long n) { return 0; }" HAVE_LIBFUZZER)
unset(CMAKE_REQUIRED_LINK_OPTIONS)
if(HAVE_LIBFUZZER)
  # Only linked with it: the feedback comes from LLVM, not from our own code.
  add_executable(gcnfuzz-libfuzzer fuzz/targets/libfuzzer.c)
  target_link_libraries(gcnfuzz-libfuzzer gcnfuzz-core)
  target_link_options(gcnfuzz-libfuzzer PRIVATE -fsanitize=fuzzer)
else()
  unset(HAVE_LIBFUZZER CACHE)
  message(WARNING "no libFuzzer target: it needs clang and its runtime; run scripts/setup, then scripts/build")
endif()

find_program(AFL_CC afl-clang-fast)
if(AFL_CC)
  add_custom_command(
    OUTPUT gcnfuzz-afl
    COMMAND ${CMAKE_COMMAND} -E env AFL_QUIET=1 ${AFL_CC} -std=gnu17 -O2 -D_GNU_SOURCE ${warnings}
            -I${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/fuzz/targets/afl.c $<TARGET_FILE:gcnfuzz-core>
            ${sqlite3_LIBRARY} ${jansson_LIBRARY} ${yaml_LIBRARY} -lm -o gcnfuzz-afl
    DEPENDS fuzz/targets/afl.c gcnfuzz-core
    VERBATIM)
  add_custom_target(afl-target ALL DEPENDS gcnfuzz-afl)
  add_library(gcnfuzz-afl-mutator MODULE fuzz/targets/afl_mutator.c)
  target_link_libraries(gcnfuzz-afl-mutator gcnfuzz-core)
  set_target_properties(gcnfuzz-afl-mutator PROPERTIES PREFIX "")
else()
  message(WARNING "no AFL++ target: afl-clang-fast is missing; run scripts/setup, then scripts/build")
endif()
