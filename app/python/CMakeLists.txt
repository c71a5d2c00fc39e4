syncscope_sources(sources *.cpp)
add_library(syncscope-python MODULE ${sources})
syncscope_compile_as(fast syncscope-python)
target_link_libraries(syncscope-python PRIVATE syncscope_kernels nlohmann_json::nlohmann_json)
# A Python may bring an older C++ library or another CUDA runtime, so ours are private.
target_link_options(syncscope-python PRIVATE -static-libstdc++ LINKER:-z,nodelete
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set(package ${PROJECT_BINARY_DIR}/python/syncscope)
set_target_properties(syncscope-python PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package}
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
add_dependencies(syncscope-cli syncscope-python)
if(TARGET syncscope)
  add_dependencies(syncscope syncscope-python)
endif()

file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS syncscope/*.py syncscope/py.typed)
foreach(module ${modules})
  configure_file(${module} ${package} COPYONLY)
endforeach()

# So that pytest finds the plugin where the package is only on PYTHONPATH. A wheel has its own.
set(about ${PROJECT_BINARY_DIR}/python/syncscope.dist-info)
file(CONFIGURE OUTPUT ${about}/METADATA
     CONTENT "Metadata-Version: 2.1\nName: syncscope\nVersion: ${PROJECT_VERSION}\n")
file(CONFIGURE OUTPUT ${about}/entry_points.txt
     CONTENT "[pytest11]\nsyncscope = syncscope.pytest_plugin\n")
if(NOT SKBUILD)
  install(DIRECTORY ${about} DESTINATION ${SYNCSCOPE_PACKAGE_FOLDER}/.. COMPONENT cli)
endif()

install(TARGETS syncscope-python LIBRARY DESTINATION ${SYNCSCOPE_PACKAGE_FOLDER} COMPONENT cli)
install(FILES ${modules} DESTINATION ${SYNCSCOPE_PACKAGE_FOLDER} COMPONENT cli)
