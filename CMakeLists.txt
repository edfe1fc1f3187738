cmake_minimum_required(VERSION 3.18)
project(gcnfuzz VERSION 0.1.0 LANGUAGES C DESCRIPTION "Differential fuzzer and verifier for LLVM's AMDGPU backend")

option(GCNFUZZ_SANITIZE "Build under ASan and UBSan, without the fuzz targets" OFF)
option(GCNFUZZ_WERROR "Make warnings errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_FLAGS_RELWITHDEBINFO "-O2 -g") # assertions stay on
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(GNUInstallDirs)
foreach(library sqlite3 jansson yaml elf Zydis)
  find_library(${library}_LIBRARY ${library})
  if(NOT ${library}_LIBRARY)
    message(FATAL_ERROR "lib${library} is missing: run scripts/setup")
  endif()
endforeach()

# Designated initialisers leave fields zero on purpose.
set(warnings -Wall -Wextra -Wno-missing-field-initializers)
if(GCNFUZZ_WERROR)
  list(APPEND warnings -Werror)
endif()
add_compile_options(${warnings} -fno-semantic-interposition)
add_compile_definitions(_GNU_SOURCE GCNFUZZ_VERSION="${PROJECT_VERSION}")
include_directories(${PROJECT_SOURCE_DIR})

function(sources_of result)
  list(TRANSFORM ARGN APPEND /*.c)
  file(GLOB files CONFIGURE_DEPENDS ${ARGN})
  set(${result} ${files} PARENT_SCOPE)
endfunction()

# The worker shares its process with libLLVM and limits its address space, so it is never sanitised.
sources_of(worker_sources support backend/worker)
add_executable(gcnfuzz-worker ${worker_sources} backend/install.c)
target_link_libraries(gcnfuzz-worker ${Zydis_LIBRARY} ${CMAKE_DL_LIBS})
set_target_properties(gcnfuzz-worker PROPERTIES ENABLE_EXPORTS ON)

sources_of(core_sources support backend backend/formats oracle oracle/* triage triage/* fuzz fuzz/gen)
add_library(gcnfuzz-core STATIC ${core_sources})
set(core_libraries ${sqlite3_LIBRARY} ${jansson_LIBRARY} ${yaml_LIBRARY} ${elf_LIBRARY})
target_link_libraries(gcnfuzz-core PUBLIC ${core_libraries} m)
add_dependencies(gcnfuzz-core gcnfuzz-worker)
# The files that support/embed.h builds in.
file(GLOB embedded triage/store/schema/*.sql triage/report/report.css triage/report/report.js)
set_source_files_properties(triage/store/store.c triage/report/html.c PROPERTIES OBJECT_DEPENDS "${embedded}"
                            COMPILE_OPTIONS -Wa,-I${PROJECT_SOURCE_DIR})
include(cmake/known.cmake)
if(GCNFUZZ_SANITIZE)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  target_compile_options(gcnfuzz-core PUBLIC ${sanitizers} -O1)
  target_link_options(gcnfuzz-core PUBLIC ${sanitizers})
endif()

sources_of(cli_sources cli)
add_executable(gcnfuzz ${cli_sources})
target_link_libraries(gcnfuzz gcnfuzz-core)

if(NOT GCNFUZZ_SANITIZE)
  include(cmake/engines.cmake)
  include(cmake/install.cmake)
endif()

enable_testing()
add_subdirectory(tests)
