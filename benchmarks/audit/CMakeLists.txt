if(SYNCSCOPE_HAVE_CUDA)
  add_executable(syncscope-audit-launches launches.cu)
  add_executable(syncscope-audit-replayed replayed.cu)
  add_executable(syncscope-audit-benchmark main.cpp)
  target_link_libraries(syncscope-audit-benchmark PRIVATE syncscope_core)
  target_compile_definitions(syncscope-audit-benchmark PRIVATE
    SYNCSCOPE_BENCHMARK="${CMAKE_CURRENT_SOURCE_DIR}")
  add_dependencies(syncscope-audit-benchmark syncscope-cli syncscope-audit-launches
                   syncscope-audit-replayed)
endif()
