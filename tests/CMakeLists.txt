find_package(Catch2 2 REQUIRED)
include(Catch)

add_library(test_main STATIC common/main.cpp)
target_link_libraries(test_main PUBLIC Catch2::Catch2)
target_compile_options(test_main PUBLIC -O0)
target_compile_definitions(test_main PUBLIC CATCH_CONFIG_FAST_COMPILE)

# The program test_FOLDER, made of tests/FOLDER and linked with what follows.
function(takt_tests folder)
  add_executable(test_${folder} common/paths.cpp)
  takt_add_sources(test_${folder} ${CMAKE_CURRENT_SOURCE_DIR}/${folder})
  target_link_libraries(test_${folder} PRIVATE test_main ${ARGN})
  catch_discover_tests(test_${folder} TEST_PREFIX "${folder}: "
                       PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED:")
endfunction()
set_source_files_properties(common/paths.cpp PROPERTIES COMPILE_DEFINITIONS
  "TAKT_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";TAKT_BINARY_DIR=\"${PROJECT_BINARY_DIR}\"")

add_library(test_programs STATIC)
takt_add_sources(test_programs ${CMAKE_CURRENT_SOURCE_DIR}/common /common/main /common/paths)
target_link_libraries(test_programs PUBLIC test_main takt_models)

takt_tests(isa takt_isa)
takt_tests(compiler takt_compiler onnx onnx_proto flatbuffers jpeg png)
takt_tests(models test_programs)
takt_tests(hardware test_programs takt_lanes takt_driver)
target_sources(test_hardware PRIVATE hardware/driver/two_networks.c)
takt_tests(reports takt_reports)
takt_tests(explorer takt_explorer)
takt_tests(cli takt_cli onnx onnx_proto protobuf jpeg png)
takt_tests(system takt_reports takt_lanes onnx onnx_proto protobuf)
add_dependencies(test_cli takt)
add_dependencies(test_explorer takt)

foreach(browser chromium firefox)
  add_test(NAME "browser: ${browser}"
           COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/browser/reports_test.mjs $<TARGET_FILE:takt>
                   ${browser})
endforeach()
foreach(script calibrate durability formats install layer_trust limits readme slurm tutorial)
  add_test(NAME "cli: ${script}"
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/cli/${script}_test.sh $<TARGET_FILE:takt>)
endforeach()
if(TARGET takt_python)
  get_directory_property(python DIRECTORY ${PROJECT_SOURCE_DIR}/python DEFINITION Python_EXECUTABLE)
  add_test(NAME "python: the package"
           COMMAND ${python} -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/python)
  set_tests_properties("python: the package" PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
endif()
foreach(script board folder linux simulation vendors)
  add_test(NAME "emit: ${script}"
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/hardware/emit/${script}.sh $<TARGET_FILE:takt>)
endforeach()
foreach(group core edge onnx onnx_suite caffe tf tflite integer hybrid faults operators transformer vision recurrent)
  add_test(NAME "corpus: ${group}"
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/cli/corpus_test.sh $<TARGET_FILE:takt> ${group})
  set_tests_properties("corpus: ${group}" PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED:")
endforeach()
