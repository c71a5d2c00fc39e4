find_package(Python3 3.9 COMPONENTS Interpreter)
if(NOT Python3_FOUND OR NOT TARGET syncscope-python)
  return()
endif()

add_test(NAME Python.Package COMMAND Python3::Interpreter -B -m unittest test_package
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
add_test(NAME Python.Files COMMAND Python3::Interpreter -B -m unittest test_files
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
add_test(NAME Python.Imports COMMAND Python3::Interpreter -B -m unittest test_imports
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
add_test(NAME Python.Faults COMMAND Python3::Interpreter -B -m unittest test_faults
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
add_test(NAME Python.OnGpu COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/on_gpu.py)
set_tests_properties(Python.Package Python.Files Python.Imports Python.Faults Python.OnGpu
  PROPERTIES TIMEOUT 300 ENVIRONMENT
  "PYTHONPATH=${PROJECT_BINARY_DIR}/python;SYNCSCOPE_CLI=$<TARGET_FILE:syncscope-cli>")
set_tests_properties(Python.OnGpu PROPERTIES LABELS gpu RUN_SERIAL ON SKIP_RETURN_CODE 77)
