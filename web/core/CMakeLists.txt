# Builds core.wasm, and gathers the page in PAGE_FOLDER. `make web` runs it, with cmake/Wasi.cmake.
cmake_minimum_required(VERSION 3.18)
project(cellwarp_web LANGUAGES C)

set(PAGE_FOLDER ${PROJECT_BINARY_DIR}/page CACHE PATH "Where the page goes")
option(CELLWARP_WERROR "Treat warnings as errors" OFF)
get_filename_component(root ../.. ABSOLUTE)
set(CMAKE_C_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(CheckCSourceCompiles)
check_c_source_compiles("#include <stdio.h>\nint main(void) { return puts(\"\"); }" LINKS_FOR_WASI)
if(NOT LINKS_FOR_WASI)
  unset(LINKS_FOR_WASI CACHE)
  message(FATAL_ERROR "The page cannot be built without lld, wasi-libc and clang's wasm32 runtime.\n"
                      "'scripts/setup web' installs them. Where they are not packaged, as on Ubuntu 22.04,\n"
                      "put the bin folder of wasi-sdk first on the PATH.\n")
endif()

# Whole folders of the library, less the files that need the system; system/ stands in for those.
# The linker drops what the page does not use.
set(folders algebra analysis ants/world base cells engine generate io render rule world)
set(unwanted
    "[a-z/]*/cuda/.*" "engine/batch/.*" "engine/dense/cpu_line/.*" "engine/streamlife/.*"
    "world/checkpoint/.*" engine/registry
    base/counts base/cpu base/file base/memory base/pool base/task io/source io/checkpoint/file
    rule/table/folders generate/shapes/image render/gif render/plot render/png render/series render/video)
list(TRANSFORM folders REPLACE ".+" "${root}/src/\\0/*.c")
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${root}/src ${folders})
list(JOIN unwanted "|" unwanted)
list(FILTER sources EXCLUDE REGEX "^(${unwanted})\\.c$")
list(APPEND sources ants/job.c ants/walker.c ants/plain.c ants/rule.c ants/prove/lookout.c
     ants/prove/quick.c ants/prove/quick_board.c)
list(TRANSFORM sources PREPEND ${root}/src/)
file(GLOB own CONFIGURE_DEPENDS *.c system/*.c)

# Only this one of the system's headers, whose code is all inline.
find_file(XXHASH_HEADER xxhash.h PATHS /usr/include /usr/local/include REQUIRED)
configure_file(${XXHASH_HEADER} xxhash/xxhash.h COPYONLY)

add_executable(core ${own} ${sources})
set_target_properties(core PROPERTIES SUFFIX .wasm)
target_include_directories(core PRIVATE ${root}/src ${root}/include system
                                        ${PROJECT_BINARY_DIR}/xxhash)
target_compile_definitions(core PRIVATE _GNU_SOURCE ISA=baseline)
file(STRINGS ${root}/CMakeLists.txt version REGEX "^project")
string(REGEX MATCH "[0-9.]+" version "${version}")
set_source_files_properties(${root}/src/base/sized.c ${root}/src/base/version.c
                            PROPERTIES COMPILE_DEFINITIONS CELLWARP_VERSION="${version}")
target_compile_options(core PRIVATE -O2 -msimd128 -mbulk-memory -msign-ext -ffp-contract=off
                                    -ftls-model=local-exec -Wall -Wextra
                                    -Wconversion $<$<BOOL:${CELLWARP_WERROR}>:-Werror>)
set_source_files_properties(system/files.c system/machine.c PROPERTIES COMPILE_OPTIONS
                                                                       -Wno-unused-parameter)
# With the stack first, an overflow traps and cannot reach the data.
target_link_options(
  core PRIVATE -mexec-model=reactor
  "LINKER:--export=calloc,--export=free,--strip-all,--stack-first,-z,stack-size=4194304"
  "LINKER:--max-memory=3221225472")

add_custom_target(
  page ALL
  COMMAND ${CMAKE_COMMAND} -DFROM=${root}/web -DTO=${PAGE_FOLDER} -DCORE=$<TARGET_FILE:core> -P
          ${root}/cmake/GatherPage.cmake
  VERBATIM)
add_dependencies(page core)
