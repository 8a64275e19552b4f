file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
file(GLOB_RECURSE mpi_sources CONFIGURE_DEPENDS mpi/*.c)
list(REMOVE_ITEM sources ${mpi_sources} ${CMAKE_CURRENT_SOURCE_DIR}/main.c)

add_library(commands OBJECT ${sources})
target_include_directories(commands PUBLIC .)
# Worlds come through the public headers. docs/architecture.md lists the internals that it may use.
target_link_libraries(commands PUBLIC cellwarp_internals PkgConfig::POPT PkgConfig::JANSSON PkgConfig::TOMMATH m rt)

add_executable(cellwarp main.c)
target_link_libraries(cellwarp PRIVATE commands)

if(MPI_C_FOUND)
  add_executable(cellwarp-mpi ${mpi_sources})
  target_link_libraries(cellwarp-mpi PRIVATE commands MPI::MPI_C PkgConfig::XXHASH Threads::Threads)
endif()
