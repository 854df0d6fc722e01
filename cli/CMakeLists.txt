takt_folder(cli /cli/main\\.cpp)
target_link_libraries(takt_cli PUBLIC takt_api)
target_link_options(takt_cli INTERFACE LINKER:--gc-sections)
set_source_files_properties(cli.cpp PROPERTIES COMPILE_OPTIONS -O1)

add_executable(takt main.cpp)
target_link_libraries(takt PRIVATE takt_cli)
takt_start_quickly(takt)
set_target_properties(takt PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
