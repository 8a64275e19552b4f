pkg_check_modules(POPT REQUIRED IMPORTED_TARGET popt)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(cellwarp ${sources})
# For base/file.h alone; all else comes through the public header.
target_include_directories(cellwarp PRIVATE ../src)
target_link_libraries(cellwarp PRIVATE cellwarp_static PkgConfig::POPT rt)
