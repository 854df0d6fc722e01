find_package(nlohmann_json REQUIRED)
find_package(yaml-cpp REQUIRED)

takt_folder(support)
takt_archive_for_command(yaml yaml-cpp yaml-cpp)
target_link_libraries(takt_support PUBLIC fmt::fmt nlohmann_json::nlohmann_json PRIVATE ${yaml} ${XXHASH})

file(RELATIVE_PATH data_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/takt)
set_source_files_properties(shipped_files.cpp PROPERTIES COMPILE_DEFINITIONS
  "TAKT_CHECKOUT=\"${PROJECT_SOURCE_DIR}\";TAKT_DATA_FROM_BIN=\"${data_from_bin}\"")
