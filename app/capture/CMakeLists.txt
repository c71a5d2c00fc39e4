syncscope_sources(sources *.cpp)
add_library(syncscope-capture MODULE ${sources})
syncscope_compile_as(fast syncscope-capture)
target_link_libraries(syncscope-capture PRIVATE syncscope_core)
target_include_directories(syncscope-capture SYSTEM PRIVATE ${SYNCSCOPE_CUPTI_INCLUDE}
                                                            ${CUDAToolkit_INCLUDE_DIRS})
# A program may bring an older C++ library, so ours is private.
target_link_options(syncscope-capture PRIVATE -static-libstdc++ LINKER:-z,nodelete
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(syncscope-capture PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
add_dependencies(syncscope-cli syncscope-capture)
if(TARGET syncscope)
  add_dependencies(syncscope syncscope-capture)
endif()

install(TARGETS syncscope-capture LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/syncscope COMPONENT cli)
