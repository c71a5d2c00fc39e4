add_library(syncscope_program STATIC program.cpp)
target_link_libraries(syncscope_program PUBLIC syncscope_kernels CLI11::CLI11)

syncscope_sources(cli_sources cli/*.cpp)
add_executable(syncscope-cli ${cli_sources})
target_link_libraries(syncscope-cli PRIVATE syncscope_program nlohmann_json::nlohmann_json)

if(SYNCSCOPE_GUI)
  syncscope_sources(desktop_sources desktop/*.cpp)
  add_executable(syncscope ${desktop_sources})
  target_link_libraries(syncscope PRIVATE syncscope_program syncscope_ui)
endif()

add_subdirectory(audit)
# Python has no sanitizer's run-time library.
if(NOT SYNCSCOPE_SANITIZE)
  add_subdirectory(python)
endif()
