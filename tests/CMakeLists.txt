# The benchmarks check kernels with these too.
file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC cellwarp_internals)

file(GLOB unit_tests CONFIGURE_DEPENDS unit/test_*.c)
foreach(source ${unit_tests})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  # More optimisation takes longer than it saves.
  target_compile_options(${name} PRIVATE -Og)
  target_link_libraries(${name} PRIVATE test_support PkgConfig::CMOCKA)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT
                                          CELLWARP_CACHE=${PROJECT_BINARY_DIR}/kernel-cache)
endforeach()
target_compile_options(test_highway PRIVATE -O1) # its own search is most of its time
target_link_options(test_allocation PRIVATE
                    LINKER:--wrap=fsync,--wrap=mmap,--wrap=mremap,--wrap=munmap,--wrap=pthread_create)

# A test for each FOLDER/test_*.py, run with the given VARIABLE=value settings.
function(add_pytest_files folder)
  # Plug-ins, NumPy's threads and compiling the modules anew would only slow down each start.
  list(APPEND ARGN PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 OPENBLAS_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE=)
  file(GLOB files CONFIGURE_DEPENDS ${folder}/test_*.py)
  foreach(source ${files})
    get_filename_component(name ${source} NAME_WE)
    add_test(NAME ${folder}_${name} COMMAND Python3::Interpreter -m pytest -q -rs ${source})
    # A file whose tests were all skipped shows as skipped.
    set_tests_properties(${folder}_${name} PROPERTIES ENVIRONMENT "${ARGN}" SKIP_REGULAR_EXPRESSION
                                                      "\n[0-9]+ skipped in ")
  endforeach()
endfunction()

if(CELLWARP_PROGRAM)
  find_package(Python3 REQUIRED)
  add_pytest_files(cli CELLWARP=$<TARGET_FILE:cellwarp>)

  set(settings PYTHONPATH=${PROJECT_BINARY_DIR}/python
               CELLWARP=${PROJECT_BINARY_DIR}/python/cellwarp/bin/cellwarp
               CELLWARP_CACHE=${PROJECT_BINARY_DIR}/kernel-cache)
  if(CELLWARP_SANITIZE)
    # Python is not built with ASan, so the runtime is preloaded, and it does not free all it takes.
    execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=libasan.so OUTPUT_VARIABLE asan
                    OUTPUT_STRIP_TRAILING_WHITESPACE)
    list(APPEND settings LD_PRELOAD=${asan} ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1)
  endif()
  add_pytest_files(python ${settings})

  if(NOT CELLWARP_SANITIZE)
    add_test(NAME web COMMAND ${PROJECT_SOURCE_DIR}/scripts/test-web ${PROJECT_BINARY_DIR})
    set_tests_properties(web PROPERTIES SKIP_RETURN_CODE 77 LABELS web)
  endif()
endif()

# The longest start first, so that no core idles at the end of a first run.
foreach(name test_cuda_compile test_dense cli_test_golly cli_test_golly_collection cli_test_limits
             cli_test_mpi_run cli_test_mpi_work cli_test_saving python_test_info)
  if(TEST ${name})
    set_tests_properties(${name} PROPERTIES COST 100)
  endif()
endforeach()

# The examples see only the public header and the shared library.
add_executable(example_soup ../examples/soup.c)
target_link_libraries(example_soup PRIVATE cellwarp_shared)
add_test(NAME example_soup COMMAND example_soup)
set_tests_properties(example_soup PROPERTIES PASS_REGULAR_EXPRESSION "^46451 cells live")
add_executable(example_frames ../examples/frames.c)
target_link_libraries(example_frames PRIVATE cellwarp_shared)
add_test(NAME example_frames COMMAND example_frames)
set_tests_properties(example_frames PROPERTIES PASS_REGULAR_EXPRESSION
                                               "generation 4\n......\n..o...\n...o..\n.ooo..\n")
find_package(CUDAToolkit QUIET)
if(TARGET CUDA::cudart AND NOT CMAKE_CROSSCOMPILING)
  add_executable(example_device_memory ../examples/device_memory.c)
  target_link_libraries(example_device_memory PRIVATE cellwarp_shared CUDA::cudart)
  add_test(NAME example_device_memory COMMAND example_device_memory)
  set_tests_properties(
    example_device_memory PROPERTIES PASS_REGULAR_EXPRESSION "^4096 of 4096 gliders"
                                     SKIP_REGULAR_EXPRESSION "^no GPU")
endif()

add_test(NAME only_public_names_are_exported COMMAND ${CMAKE_NM} --extern-only --defined-only
                                                     $<TARGET_FILE:cellwarp_static>)
set_tests_properties(only_public_names_are_exported PROPERTIES FAIL_REGULAR_EXPRESSION
                                                               " [TDRB] ([^c_]|c[^w])")
