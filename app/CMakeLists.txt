add_library(syncscope_program STATIC program.cpp)
target_link_libraries(syncscope_program PUBLIC syncscope_kernels CLI11::CLI11)

syncscope_sources(cli_sources cli/*.cpp)
add_executable(syncscope-cli ${cli_sources})
target_link_libraries(syncscope-cli PRIVATE syncscope_program nlohmann_json::nlohmann_json)
syncscope_compile_as(light syncscope_program syncscope-cli)

if(SYNCSCOPE_GUI)
  syncscope_sources(desktop_sources desktop/*.cpp)
  add_executable(syncscope ${desktop_sources})
  target_link_libraries(syncscope PRIVATE syncscope_program syncscope_ui)
  syncscope_compile_as(window syncscope)
endif()

add_subdirectory(audit)
# Python and users' programs have no sanitizer's run-time library.
if(NOT SYNCSCOPE_SANITIZE)
  add_subdirectory(python)
  if(SYNCSCOPE_HAVE_CUDA AND SYNCSCOPE_CUPTI_INCLUDE)
    add_subdirectory(capture)
  endif()
endif()
