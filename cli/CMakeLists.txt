pkg_check_modules(POPT REQUIRED IMPORTED_TARGET popt)
pkg_check_modules(TOMMATH REQUIRED IMPORTED_TARGET libtommath)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(cellwarp ${sources})
target_include_directories(cellwarp PRIVATE .)
# Of the internals it uses base/file.h alone; all else comes through the public header.
target_link_libraries(cellwarp PRIVATE cellwarp_internals PkgConfig::POPT PkgConfig::TOMMATH rt)
