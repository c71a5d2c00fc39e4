include(GNUInstallDirs)
find_path(SYNCSCOPE_LIBDW_INCLUDE elfutils/libdwfl.h REQUIRED)
find_library(SYNCSCOPE_LIBDW dw REQUIRED)
find_library(SYNCSCOPE_LIBELF elf REQUIRED)
find_library(SYNCSCOPE_LIBZSTD zstd REQUIRED)
file(RELATIVE_PATH audit_from_bin ${CMAKE_INSTALL_FULL_BINDIR}
     ${CMAKE_INSTALL_FULL_LIBDIR}/syncscope)

# What everything that includes core's headers needs.
add_library(syncscope_base INTERFACE)
target_include_directories(syncscope_base INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_definitions(syncscope_base INTERFACE SYNCSCOPE_VERSION="${PROJECT_VERSION}")
# The shared fmt would bring the shared C++ library into the archive.
target_link_libraries(syncscope_base INTERFACE
  $<IF:$<BOOL:${SYNCSCOPE_ARCHIVE}>,fmt::fmt-header-only,fmt::fmt> Threads::Threads ${CMAKE_DL_LIBS})

syncscope_add_kind(fast)
syncscope_add_kind(light OPTIONS ${SYNCSCOPE_LIGHT_OPTIMISATION})

# The timers, the experiments and what they call for each sample stay fully optimised.
syncscope_sources(sources *.cpp)
syncscope_take_folders(light_sources sources analysis audit engine findings io profile races
                       report sources trace)
add_library(syncscope_core_light OBJECT ${light_sources})
add_library(syncscope_core STATIC ${sources} $<TARGET_OBJECTS:syncscope_core_light>)
syncscope_compile_as(light syncscope_core_light)
syncscope_compile_as(fast syncscope_core)

foreach(target syncscope_core syncscope_core_light)
  target_include_directories(${target} SYSTEM PRIVATE ${SYNCSCOPE_LIBDW_INCLUDE})
  target_compile_definitions(${target} PRIVATE SYNCSCOPE_AUDIT_FROM_BIN="${audit_from_bin}")
  target_link_libraries(${target} PUBLIC syncscope_base
    PRIVATE nlohmann_json::nlohmann_json Boost::headers Iconv::Iconv ZLIB::ZLIB
            SQLite::SQLite3 ${SYNCSCOPE_LIBDW} ${SYNCSCOPE_LIBELF} ${SYNCSCOPE_LIBZSTD})
endforeach()
