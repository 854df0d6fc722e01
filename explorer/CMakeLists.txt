find_package(SQLiteCpp REQUIRED)
takt_archive_for_command(sqlite sqlite3 SQLite::SQLite3)
set_property(TARGET SQLiteCpp PROPERTY INTERFACE_LINK_LIBRARIES ${sqlite})

takt_folder(explorer)
target_link_libraries(takt_explorer PRIVATE SQLiteCpp ${XXHASH})
target_link_libraries(takt_explorer PUBLIC takt_lanes takt_reports)

file(RELATIVE_PATH program_from_data ${CMAKE_INSTALL_FULL_DATADIR}/takt ${CMAKE_INSTALL_FULL_BINDIR}/takt)
set_source_files_properties(workers/worker_program.cpp PROPERTIES COMPILE_DEFINITIONS
  "TAKT_BUILT_PROGRAM=\"${PROJECT_BINARY_DIR}/takt\";TAKT_PROGRAM_FROM_DATA=\"${program_from_data}\"")

# Stored results are reused only by a Takt built from the same sources: all of them, from this
# folder down, so that no list can miss one. workers/versions.cpp hashes the data that is read.
foreach(folder support isa compiler models hardware lanes reports explorer)
  file(GLOB_RECURSE found CONFIGURE_DEPENDS
       ${PROJECT_SOURCE_DIR}/${folder}/*.cpp ${PROJECT_SOURCE_DIR}/${folder}/*.h)
  list(APPEND model_sources ${found})
endforeach()
set(version_script ${PROJECT_SOURCE_DIR}/cmake/model_version.cmake)
file(CONFIGURE OUTPUT model_sources.txt CONTENT "${model_sources}")
add_custom_command(OUTPUT model_version.cpp VERBATIM
  DEPENDS ${model_sources} ${version_script} ${CMAKE_CURRENT_BINARY_DIR}/model_sources.txt
  COMMAND ${CMAKE_COMMAND} -DLIST=model_sources.txt -DOUTPUT=model_version.cpp
          -DRELEASE=${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR} -P ${version_script})
target_sources(takt_explorer PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/model_version.cpp)
