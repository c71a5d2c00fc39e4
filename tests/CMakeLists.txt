find_package(GTest REQUIRED)
include(GoogleTest)

# Tests need no speed, and compile in half the time without it.
add_compile_options(-O0)
syncscope_add_kind(test LIBRARIES GTest::gmock HEADERS <gmock/gmock.h>)
add_compile_definitions(SYNCSCOPE_CLI="$<TARGET_FILE:syncscope-cli>"
                        SYNCSCOPE_SOURCE="${PROJECT_SOURCE_DIR}")

# Builds a program with the tests that run it. With add_dependencies, they would not even start to
# compile until it was linked, but only Ninja can follow a dependency on another target's file.
function(syncscope_runs tests program)
  if(CMAKE_GENERATOR MATCHES Ninja)
    set_property(TARGET ${tests} APPEND PROPERTY LINK_DEPENDS $<TARGET_FILE:${program}>)
  else()
    add_dependencies(${tests} ${program})
  endif()
endfunction()

syncscope_sources(support support/*.cpp)
add_library(syncscope_test_support STATIC ${support})
target_link_libraries(syncscope_test_support PUBLIC syncscope_kernels)

syncscope_sources(sources core/*.cpp kernels/*.cpp app/*.cpp audit/*_test.cpp)
add_executable(syncscope-tests ${sources})
target_link_libraries(syncscope-tests PRIVATE syncscope_test_support GTest::gmock GTest::gtest_main
                                              nlohmann_json::nlohmann_json SQLite::SQLite3)
if(SYNCSCOPE_CUPTI_INCLUDE)
  target_include_directories(syncscope-tests SYSTEM PRIVATE ${SYNCSCOPE_CUPTI_INCLUDE} ${CUDAToolkit_INCLUDE_DIRS})
endif()
syncscope_runs(syncscope-tests syncscope-cli)
gtest_discover_tests(syncscope-tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                     PROPERTIES TIMEOUT 300)

add_library(syncscope-mock-nvml MODULE mocks/nvml.cpp)
target_compile_definitions(syncscope-tests PRIVATE SYNCSCOPE_MOCK_NVML="$<TARGET_FILE:syncscope-mock-nvml>")
add_dependencies(syncscope-tests syncscope-mock-nvml)

# Always compiled, so that it is checked with the rest.
add_library(syncscope_fuzz_entry OBJECT fuzz/main.cpp)
target_link_libraries(syncscope_fuzz_entry PUBLIC syncscope_test_support)
if(SYNCSCOPE_FUZZ)
  add_executable(syncscope-fuzz)
  target_link_libraries(syncscope-fuzz PRIVATE syncscope_fuzz_entry -fsanitize=fuzzer)
endif()

# They measure, so nothing runs beside them. With no GPU they report themselves as skipped.
syncscope_sources(sources gpu/*.cpp)
add_executable(syncscope-gpu-tests ${sources})
target_link_libraries(syncscope-gpu-tests PRIVATE syncscope_test_support GTest::gmock GTest::gtest_main)
if(SYNCSCOPE_CUPTI_INCLUDE)
  target_include_directories(syncscope-gpu-tests SYSTEM PRIVATE ${SYNCSCOPE_CUPTI_INCLUDE} ${CUDAToolkit_INCLUDE_DIRS})
endif()
syncscope_runs(syncscope-gpu-tests syncscope-cli)
gtest_discover_tests(syncscope-gpu-tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                     PROPERTIES LABELS gpu RUN_SERIAL ON TIMEOUT 600)
syncscope_compile_as(test syncscope-tests syncscope-gpu-tests)

if(SYNCSCOPE_GUI)
  find_package(Qt6 REQUIRED COMPONENTS Test Charts)
  syncscope_sources(sources ui/*.cpp)
  add_executable(syncscope-window-tests ${sources})
  target_link_libraries(syncscope-window-tests PRIVATE syncscope_test_support syncscope_ui Qt6::Test
                                                       Qt6::Charts GTest::gmock)
  target_compile_definitions(syncscope-window-tests PRIVATE SYNCSCOPE_DESKTOP="$<TARGET_FILE:syncscope>")
  syncscope_runs(syncscope-window-tests syncscope)
  syncscope_runs(syncscope-window-tests syncscope-cli)
  gtest_discover_tests(syncscope-window-tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES LABELS window TIMEOUT 300)
endif()

add_subdirectory(audit)
add_subdirectory(python)
