pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET zlib libxxhash)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)

# The vector kernels are one source, compiled once per instruction set.
file(GLOB vector_sources CONFIGURE_DEPENDS kernel/vector/*.c)
list(REMOVE_ITEM sources ${vector_sources})
set(instruction_sets baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND instruction_sets avx2 avx512)
  set(avx2_flags -mavx2 -mbmi -mbmi2 -mpopcnt)
  set(avx512_flags ${avx2_flags} -mavx512f -mavx512bw -mavx512vl)
endif()
foreach(isa ${instruction_sets})
  add_library(kernels_${isa} OBJECT ${vector_sources})
  target_compile_options(kernels_${isa} PRIVATE ${${isa}_flags})
  target_compile_definitions(kernels_${isa} PRIVATE ISA=${isa})
  target_include_directories(kernels_${isa} PRIVATE . ../include)
  list(APPEND objects $<TARGET_OBJECTS:kernels_${isa}>)
endforeach()

# GPU kernels are compiled at run time, from text: dense/tiles.cu becomes `dense_tiles_cu`.
file(GLOB_RECURSE gpu_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cu *.cuh)
foreach(source ${gpu_sources})
  string(MAKE_C_IDENTIFIER ${source} symbol)
  add_custom_command(
    OUTPUT ${symbol}.c
    COMMAND ${CMAKE_COMMAND} -DINPUT=${CMAKE_CURRENT_SOURCE_DIR}/${source} -DOUTPUT=${symbol}.c
            -DSYMBOL=${symbol} -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    DEPENDS ${source})
  list(APPEND sources ${symbol}.c)
endforeach()

add_library(core OBJECT ${sources})
target_include_directories(core PRIVATE . ../include)
target_compile_definitions(core PRIVATE CELLWARP_VERSION="${PROJECT_VERSION}")
target_link_libraries(core PRIVATE PkgConfig::LIBRARIES)

add_library(cellwarp_shared SHARED $<TARGET_OBJECTS:core> ${objects})
add_library(cellwarp_static STATIC $<TARGET_OBJECTS:core> ${objects})
foreach(library cellwarp_shared cellwarp_static)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME cellwarp)
  target_include_directories(${library} PUBLIC ../include)
  target_link_libraries(${library} PRIVATE PkgConfig::LIBRARIES Threads::Threads ${CMAKE_DL_LIBS} m)
endforeach()
set_target_properties(cellwarp_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)

# Tests and benchmarks link this, to see the private headers too.
add_library(cellwarp_internals INTERFACE)
target_include_directories(cellwarp_internals INTERFACE .)
target_link_libraries(cellwarp_internals INTERFACE cellwarp_static Threads::Threads m)
