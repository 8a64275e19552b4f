pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET zlib libxxhash)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)

file(GLOB vector_sources CONFIGURE_DEPENDS kernel/vector/*.c)
list(REMOVE_ITEM sources ${vector_sources})
compile_per_instruction_set(kernels objects ${vector_sources})
embed_gpu_sources(sources)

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
