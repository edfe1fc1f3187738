# The two fuzz targets. Each is left out, with a warning, where its engine is not installed.

# The library is named, because -fsanitize=fuzzer would also hook every string comparison in our own code,
# whose coverage is of no interest.
# Its runtime comes with clang, whichever compiler builds our code. Not every installed clang has one.
file(GLOB versioned_clangs /usr/bin/clang-[0-9][0-9])
list(REVERSE versioned_clangs)
foreach(compiler ${CMAKE_C_COMPILER} ${versioned_clangs} clang)
  execute_process(COMMAND ${compiler} -print-resource-dir OUTPUT_VARIABLE resources
                  OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  if(resources)
    file(GLOB runtime_folders ${resources}/lib/linux ${resources}/lib/${CMAKE_SYSTEM_PROCESSOR}-*)
    find_library(LIBFUZZER NAMES clang_rt.fuzzer clang_rt.fuzzer-${CMAKE_SYSTEM_PROCESSOR}
                 PATHS ${runtime_folders} NO_DEFAULT_PATH)
  endif()
endforeach()
if(LIBFUZZER)
  add_executable(gcnfuzz-libfuzzer fuzz/targets/libfuzzer.c)
  target_link_libraries(gcnfuzz-libfuzzer gcnfuzz-core -Wl,--whole-archive ${LIBFUZZER} -Wl,--no-whole-archive
                        stdc++ pthread ${CMAKE_DL_LIBS})
  set_target_properties(gcnfuzz-libfuzzer PROPERTIES ENABLE_EXPORTS ON)
else()
  message(WARNING "no libFuzzer target: it needs clang and its runtime; run scripts/setup, then scripts/build")
endif()

find_program(AFL_CC afl-clang-fast)
if(AFL_CC)
  add_custom_command(
    OUTPUT gcnfuzz-afl
    COMMAND ${CMAKE_COMMAND} -E env AFL_QUIET=1 ${AFL_CC} -std=gnu17 -O2 -D_GNU_SOURCE ${warnings}
            -I${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/fuzz/targets/afl.c $<TARGET_FILE:gcnfuzz-core>
            ${core_libraries} -lm -o gcnfuzz-afl
    DEPENDS fuzz/targets/afl.c gcnfuzz-core
    VERBATIM)
  add_custom_target(afl-target ALL DEPENDS gcnfuzz-afl)
  add_library(gcnfuzz-afl-mutator MODULE fuzz/targets/afl_mutator.c)
  target_link_libraries(gcnfuzz-afl-mutator gcnfuzz-core)
  set_target_properties(gcnfuzz-afl-mutator PROPERTIES PREFIX "")
else()
  message(WARNING "no AFL++ target: afl-clang-fast is missing; run scripts/setup, then scripts/build")
endif()
