# Two components: `cli` needs no Qt, and `desktop` needs `cli` for its child processes and audits.
set(packaging ${PROJECT_SOURCE_DIR}/packaging)
set(share ${CMAKE_INSTALL_DATADIR})

install(TARGETS syncscope-cli COMPONENT cli)
install(FILES ${packaging}/syncscope-cli.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT cli)
install(FILES ${packaging}/completion.bash RENAME syncscope-cli
        DESTINATION ${share}/bash-completion/completions COMPONENT cli)
install(FILES LICENSE RENAME copyright DESTINATION ${share}/doc/syncscope-cli COMPONENT cli)
install(FILES README.md DESTINATION ${share}/doc/syncscope-cli COMPONENT cli)
install(DIRECTORY docs DESTINATION ${share}/doc/syncscope-cli COMPONENT cli)
install(DIRECTORY resources/plans resources/kernels DESTINATION ${share}/syncscope COMPONENT cli)

if(SYNCSCOPE_GUI)
  install(TARGETS syncscope COMPONENT desktop)
  install(FILES ${packaging}/syncscope.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT desktop)
  install(FILES ${packaging}/completion.bash RENAME syncscope
          DESTINATION ${share}/bash-completion/completions COMPONENT desktop)
  install(FILES ${packaging}/syncscope.desktop DESTINATION ${share}/applications COMPONENT desktop)
  install(FILES ${packaging}/syncscope.xml DESTINATION ${share}/mime/packages COMPONENT desktop)
  install(FILES resources/syncscope.svg DESTINATION ${share}/icons/hicolor/scalable/apps
          COMPONENT desktop)
  install(FILES ${packaging}/copyright DESTINATION ${share}/doc/syncscope COMPONENT desktop)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The SyncScope project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "CUDA profiler that shows where a host timer is wrong")
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

set(CPACK_DEBIAN_CLI_PACKAGE_NAME syncscope-cli)
set(CPACK_COMPONENT_CLI_DESCRIPTION "The command line and the audit library. It needs no Qt.")
if(SYNCSCOPE_HAVE_CUDA)
  # These are loaded at run time, and most toolkits are installed without apt. Debian's name for
  # each comes first, and then NVIDIA's.
  set(major ${CUDAToolkit_VERSION_MAJOR})
  set(release ${major}-${CUDAToolkit_VERSION_MINOR})
  set(CPACK_DEBIAN_CLI_PACKAGE_RECOMMENDS
      "libcublas${major} | libcublas-${release}, libcupti${major} | cuda-cupti-${release}")
  set(CPACK_DEBIAN_CLI_PACKAGE_SUGGESTS
      "nvidia-driver, nvidia-cuda-toolkit | cuda-nvcc-${release}, openssh-client")
endif()

set(CPACK_DEBIAN_DESKTOP_PACKAGE_NAME syncscope)
set(CPACK_COMPONENT_DESKTOP_DESCRIPTION "The desktop app, with live charts.")
# Qt loads its plugins and fonts at run time, where the scan for libraries does not see them.
set(CPACK_DEBIAN_DESKTOP_PACKAGE_DEPENDS
    "syncscope-cli (= ${PROJECT_VERSION}), qt6-qpa-plugins, fonts-dejavu-core")
include(CPack)
