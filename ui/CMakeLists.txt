syncscope_sources(sources *.cpp *.h)
add_library(syncscope_ui STATIC ${sources})
set_target_properties(syncscope_ui PROPERTIES AUTOMOC ON)
target_compile_definitions(syncscope_ui PUBLIC QT_NO_KEYWORDS)
target_link_libraries(syncscope_ui PUBLIC syncscope_core Qt6::Widgets PRIVATE Qt6::Charts Qt6::Svg)
qt_add_resources(syncscope_ui resources PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources
  FILES ${PROJECT_SOURCE_DIR}/resources/syncscope.svg
        ${PROJECT_SOURCE_DIR}/resources/example.syncscope)
# Generated code stays out of the unity files, which clang-tidy reads.
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/syncscope_ui_autogen/mocs_compilation.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
