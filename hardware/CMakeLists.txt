# Only an emitted project compiles the test bench and the flows.
takt_folder(hardware /hardware/bench/ /hardware/flows/)
target_link_libraries(takt_hardware PUBLIC takt_models PRIVATE ${XXHASH} ${CMAKE_DL_LIBS})

# The C driver, for platforms that run it against the models.
add_library(takt_driver STATIC driver/takt.c)
target_include_directories(takt_driver PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/driver>)
