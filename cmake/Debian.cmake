# A package for each component.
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
