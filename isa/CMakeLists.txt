find_package(ZLIB REQUIRED)
find_path(PEGTL_HEADERS tao/pegtl.hpp REQUIRED)

takt_folder(isa)
target_link_libraries(takt_isa PUBLIC takt_support PRIVATE ZLIB::ZLIB ${XXHASH})
target_include_directories(takt_isa SYSTEM PRIVATE ${PEGTL_HEADERS})

find_program(FLATC flatc REQUIRED)
set(schema ${CMAKE_CURRENT_SOURCE_DIR}/program/program.fbs)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
add_custom_command(OUTPUT ${generated}/program_generated.h
                   COMMAND ${FLATC} --cpp -o ${generated} ${schema} DEPENDS ${schema})
target_sources(takt_isa PRIVATE ${generated}/program_generated.h)
target_include_directories(takt_isa SYSTEM PUBLIC $<BUILD_INTERFACE:${generated}>)
