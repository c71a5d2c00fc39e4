if(SYNCSCOPE_HAVE_CUDA)
  syncscope_sources(sources gpu/*.cpp gpu/*.cu)
  add_executable(syncscope-benchmark ${sources})
  target_link_libraries(syncscope-benchmark PRIVATE syncscope_kernels CUDA::cudart_static CUDA::cublas)
  target_compile_definitions(syncscope-benchmark PRIVATE
    SYNCSCOPE_KERNELS="${PROJECT_SOURCE_DIR}/resources/kernels")

  find_package(nvbench QUIET)
  if(nvbench_FOUND)
    add_executable(syncscope-nvbench-peer nvbench/vector_add.cu)
    target_link_libraries(syncscope-nvbench-peer PRIVATE nvbench::main)
  endif()
endif()

if(SYNCSCOPE_GUI)
  syncscope_sources(sources window/*.cpp)
  add_executable(syncscope-window-benchmark ${sources})
  target_link_libraries(syncscope-window-benchmark PRIVATE syncscope_kernels syncscope_ui)
  target_compile_definitions(syncscope-window-benchmark PRIVATE
    SYNCSCOPE_EDITED="${CMAKE_CURRENT_SOURCE_DIR}/audit/replayed.cu")
endif()

add_subdirectory(audit)
