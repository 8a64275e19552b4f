# The Python package: its modules, the library and the program. BUILD/python/cellwarp has the layout
# of the installed one, so it can be imported with PYTHONPATH=BUILD/python.
find_package(Python3 QUIET)
execute_process(COMMAND "${Python3_EXECUTABLE}" -c "import pycparser" RESULT_VARIABLE lacks ERROR_QUIET)
if(lacks)
  message(WARNING "The Python package is left out: it needs pycparser (Debian's python3-pycparser) "
                  "in '${Python3_EXECUTABLE}'. -DPython3_EXECUTABLE names another Python.")
  return()
endif()

set(package ${PROJECT_BINARY_DIR}/python/cellwarp)
set(package_source ${PROJECT_SOURCE_DIR}/python/cellwarp)

# The package's own library is the public one together with the C files under python/.
file(GLOB_RECURSE glue CONFIGURE_DEPENDS python/*.c)
get_target_property(objects cellwarp_shared SOURCES)
add_library(cellwarp_python MODULE ${objects} ${glue})
target_include_directories(cellwarp_python PRIVATE include src)
target_link_libraries(cellwarp_python PRIVATE cellwarp_dependencies)
set_target_properties(cellwarp_python PROPERTIES OUTPUT_NAME cellwarp LINKER_LANGUAGE C
                                                 LIBRARY_OUTPUT_DIRECTORY ${package})

file(GLOB headers CONFIGURE_DEPENDS include/cellwarp/*.h python/*.h python/*.py)
add_custom_command(
  OUTPUT ${package}/_capi.py
  COMMAND ${CMAKE_COMMAND} -E make_directory ${package}
  COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/python/generate.py ${CMAKE_C_COMPILER}
          ${package}/_capi.py
  DEPENDS ${headers}
  VERBATIM)
add_custom_target(python_declarations DEPENDS ${package}/_capi.py)
add_dependencies(cellwarp_python python_declarations)

file(GLOB_RECURSE modules CONFIGURE_DEPENDS RELATIVE ${package_source} ${package_source}/*.py
     ${package_source}/*.pyi ${package_source}/py.typed)
set(copies ${package}/bin/cellwarp)
foreach(module ${modules})
  add_custom_command(
    OUTPUT ${package}/${module}
    COMMAND ${CMAKE_COMMAND} -E copy ${package_source}/${module} ${package}/${module}
    DEPENDS ${package_source}/${module}
    VERBATIM)
  list(APPEND copies ${package}/${module})
endforeach()

set(program $<TARGET_FILE:cellwarp>)
if(CELLWARP_SANITIZE)
  # Python runs with the sanitizer's runtime preloaded, which clashes with the program's own.
  set(program ${PROJECT_BINARY_DIR}/without-preload)
  file(GENERATE OUTPUT ${program}
       CONTENT "#!/bin/sh\nunset LD_PRELOAD\nexec '$<TARGET_FILE:cellwarp>' \"$@\"\n")
endif()
add_custom_command(
  OUTPUT ${package}/bin/cellwarp
  COMMAND ${CMAKE_COMMAND} -E copy ${program} ${package}/bin/cellwarp
  COMMAND chmod +x ${package}/bin/cellwarp
  DEPENDS cellwarp
  VERBATIM)

add_custom_target(python_package ALL DEPENDS ${copies})
add_dependencies(python_package cellwarp_python)

add_executable(cellwarp_launcher packaging/launcher.c)
if(SKBUILD)
  include(cmake/Wheel.cmake)
endif()
