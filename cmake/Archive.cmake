# The programs with all that they need but glibc, to be unpacked anywhere. scripts/make-archive
# installs the two components, and packs them.

# A user's code is loaded into the program, and may need a newer C++ library than ours.
target_link_options(syncscope-cli PRIVATE -static-libstdc++ -static-libgcc)
target_link_options(syncscope-python PRIVATE -static-libgcc)
target_link_options(syncscope-capture PRIVATE -static-libgcc)

# Compressed PTX would hide the paths of the build from packaging/finish-archive.
target_compile_options(syncscope_kernels PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--no-compress>)

set(bundled ${CMAKE_INSTALL_LIBDIR}/syncscope)
set(glibc "^ld-linux" "^lib(c|m|dl|rt|pthread)\\.so")
find_program(SYNCSCOPE_PATCHELF patchelf REQUIRED)
if(POLICY CMP0207)
  install(CODE "cmake_policy(SET CMP0207 NEW)" ALL_COMPONENTS)
endif()

# Conda's compiler writes its own folder into each program, to be searched on any machine.
function(syncscope_relocate component file)
  list(JOIN ARGN " " options)
  string(CONFIGURE [[
    execute_process(COMMAND "@SYNCSCOPE_PATCHELF@" @options@ "${CMAKE_INSTALL_PREFIX}/@file@"
                    COMMAND_ERROR_IS_FATAL ANY)
  ]] code @ONLY)
  install(CODE "${code}" COMPONENT ${component})
endfunction()

install(TARGETS syncscope-cli COMPONENT cli RUNTIME_DEPENDENCY_SET libraries)
install(RUNTIME_DEPENDENCY_SET libraries DESTINATION ${bundled} COMPONENT cli
        DIRECTORIES ${CMAKE_PREFIX_PATH}/lib PRE_EXCLUDE_REGEXES ${glibc})
syncscope_relocate(cli bin/syncscope-cli --set-rpath $ORIGIN/../${bundled})
syncscope_relocate(cli ${SYNCSCOPE_PACKAGE_FOLDER}/libsyncscope-python.so --set-rpath $ORIGIN/../..)
syncscope_relocate(cli ${bundled}/libsyncscope-capture.so --set-rpath $ORIGIN)
syncscope_relocate(cli ${bundled}/libsyncscope-audit.so --remove-rpath)

file(CONFIGURE OUTPUT archive-name.txt
     CONTENT "syncscope-${PROJECT_VERSION}-cuda${CUDAToolkit_VERSION_MAJOR}-x86_64")

if(NOT SYNCSCOPE_GUI)
  return()
endif()

# The window's libraries have a folder of their own, which nothing that runs a user's code searches.
set(desktop ${bundled}/desktop)
install(TARGETS syncscope COMPONENT desktop RUNTIME_DEPENDENCY_SET desktop_libraries)
foreach(plugin
        platforms/libqxcb platforms/libqoffscreen platforms/libqwayland
        wayland-shell-integration/libxdg-shell wayland-decoration-client/libbradient
        platforminputcontexts/libcomposeplatforminputcontextplugin
        platforminputcontexts/libibusplatforminputcontextplugin
        platformthemes/libqxdgdesktopportal iconengines/libqsvgicon imageformats/libqsvg)
  cmake_path(GET plugin PARENT_PATH kind)
  cmake_path(GET plugin FILENAME name)
  add_library(plugin_${name} MODULE IMPORTED)
  set_target_properties(plugin_${name} PROPERTIES
    IMPORTED_LOCATION ${QT6_INSTALL_PREFIX}/${QT6_INSTALL_PLUGINS}/${plugin}.so)
  install(IMPORTED_RUNTIME_ARTIFACTS plugin_${name} RUNTIME_DEPENDENCY_SET desktop_libraries
          LIBRARY DESTINATION ${desktop}/plugins/${kind} COMPONENT desktop)
endforeach()
install(RUNTIME_DEPENDENCY_SET desktop_libraries DESTINATION ${desktop} COMPONENT desktop
        DIRECTORIES ${CMAKE_PREFIX_PATH}/lib PRE_EXCLUDE_REGEXES ${glibc})
# The older kind of search path comes before LD_LIBRARY_PATH, which may lead to another Qt, and it
# also serves the libraries' own libraries.
syncscope_relocate(desktop bin/syncscope --force-rpath
                   --set-rpath $ORIGIN/../${desktop}:$ORIGIN/../${bundled})

set(fonts Ubuntu-R Ubuntu-RI Ubuntu-B SourceCodePro-Regular SourceCodePro-Bold DejaVuSans)
list(TRANSFORM fonts REPLACE ".+" "${CMAKE_PREFIX_PATH}/fonts/\\0.ttf")
install(FILES ${fonts} DESTINATION ${desktop}/fonts COMPONENT desktop)
install(FILES packaging/fonts.conf DESTINATION ${desktop} COMPONENT desktop)
