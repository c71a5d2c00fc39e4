syncscope_sources(sources *.cpp)
add_library(syncscope_core STATIC ${sources})
target_include_directories(syncscope_core PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(syncscope_core PUBLIC SYNCSCOPE_VERSION="${PROJECT_VERSION}")
target_link_libraries(syncscope_core
  PUBLIC fmt::fmt Threads::Threads
  PRIVATE nlohmann_json::nlohmann_json Boost::headers)
