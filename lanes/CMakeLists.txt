takt_folder(lanes)
target_link_libraries(takt_lanes PUBLIC takt_compiler takt_hardware PRIVATE ${XXHASH} ${CMAKE_DL_LIBS})
