# What `make install` and `make deb` hold. The installed files name no prefix, so they can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(staged ${PROJECT_BINARY_DIR}/packaging)

install(TARGETS cellwarp_shared cellwarp_static)
install(DIRECTORY include/cellwarp TYPE INCLUDE)
install(FILES LICENSE README.md CHANGELOG.md CONTRIBUTING.md TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(FILES packaging/BUNDLED.md DESTINATION ${CMAKE_INSTALL_DOCDIR}/packaging)
install(DIRECTORY docs examples TYPE DOC)

set(static_needs tommath xxhash jansson md png z cgif pthread dl m)
list(JOIN static_needs " -l" static_flags)
file(RELATIVE_PATH lib_to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(packaging/cellwarp.pc.in ${staged}/cellwarp.pc @ONLY)
configure_file(packaging/cellwarp-config.cmake.in ${staged}/cellwarp-config.cmake @ONLY)
write_basic_package_version_file(${staged}/cellwarp-config-version.cmake
                                 COMPATIBILITY SameMajorVersion)
install(FILES ${staged}/cellwarp.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES ${staged}/cellwarp-config.cmake ${staged}/cellwarp-config-version.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/cellwarp)

if(TARGET cellwarp)
  install(TARGETS cellwarp)
endif()
if(TARGET cellwarp-mpi)
  install(TARGETS cellwarp-mpi OPTIONAL)
  file(WRITE ${staged}/cellwarp-mpi.1 ".so man1/cellwarp.1\n")
  install(FILES ${staged}/cellwarp-mpi.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  # Under the mpirun of another MPI, each process would take itself for the only rank.
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS openmpi-bin)
  if(MPI_C_LIBRARIES MATCHES mpich)
    set(CPACK_DEBIAN_PACKAGE_RECOMMENDS mpich)
  endif()
endif()
if(TARGET cellwarp AND NOT CMAKE_CROSSCOMPILING)
  set(from_help ${staged}/cellwarp.1 ${staged}/cellwarp.bash ${staged}/_cellwarp)
  add_custom_command(
    OUTPUT ${from_help}
    COMMAND sh ${PROJECT_SOURCE_DIR}/packaging/from-help.sh $<TARGET_FILE:cellwarp> ${staged}
    DEPENDS cellwarp packaging/from-help.sh
    VERBATIM)
  add_custom_target(manual ALL DEPENDS ${from_help})
  install(FILES ${staged}/cellwarp.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${staged}/cellwarp.bash RENAME cellwarp
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
  # Debian's zsh looks in vendor-completions under /usr, and in site-functions under /usr/local.
  foreach(folder site-functions vendor-completions)
    install(FILES ${staged}/_cellwarp DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/${folder})
  endforeach()
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The cellwarp project" CACHE STRING "The maintainer that the .deb names")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "cellular automata on CPU vectors and CUDA")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "The cellwarp program, and its C library with headers.")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "ffmpeg, libtommath-dev, libxxhash-dev, libpng-dev, zlib1g-dev, libcgif-dev, libjansson-dev, libmd-dev")
include(CPack)
