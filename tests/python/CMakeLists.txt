find_package(Python3 3.9 COMPONENTS Interpreter)
if(NOT Python3_FOUND OR NOT TARGET syncscope-python)
  return()
endif()

set(python_tests Python.OnGpu)
foreach(name Package Files Imports Faults Checks Comparing Window)
  string(TOLOWER test_${name} module)
  add_test(NAME Python.${name} COMMAND Python3::Interpreter -B -m unittest ${module}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  list(APPEND python_tests Python.${name})
endforeach()
add_test(NAME Python.OnGpu COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/on_gpu.py)
set_tests_properties(${python_tests} PROPERTIES TIMEOUT 300 ENVIRONMENT
  "PYTHONPATH=${PROJECT_BINARY_DIR}/python;SYNCSCOPE_CLI=$<TARGET_FILE:syncscope-cli>")
set_tests_properties(Python.OnGpu PROPERTIES LABELS gpu RUN_SERIAL ON TIMEOUT 900 SKIP_RETURN_CODE 77)
