add_executable(syncscope-audit-subject subject.cpp)
target_compile_options(syncscope-audit-subject PRIVATE -g -fno-sanitize=all)
target_link_options(syncscope-audit-subject PRIVATE -fno-sanitize=all)
target_link_libraries(syncscope-audit-subject PRIVATE Threads::Threads)

target_sources(syncscope-tests PRIVATE trace_text.cpp)
target_compile_definitions(syncscope-tests PRIVATE
  SYNCSCOPE_AUDIT_SUBJECT="$<TARGET_FILE:syncscope-audit-subject>")
add_dependencies(syncscope-tests syncscope-audit-subject)
target_sources(syncscope-gpu-tests PRIVATE on_gpu.cpp)

add_executable(syncscope-record-trace EXCLUDE_FROM_ALL record_trace.cpp trace_text.cpp)
target_link_libraries(syncscope-record-trace PRIVATE syncscope_core)
add_dependencies(syncscope-record-trace syncscope-audit)
