# The readers alone, with libFuzzer and the sanitizers. benchmarks/fuzz.sh builds this with clang.
cmake_minimum_required(VERSION 3.25)
project(takt_fuzz LANGUAGES C CXX)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_UNITY_BUILD ON)
cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../../)
include(${root}cmake/folder.cmake)
include(${root}cmake/schemas.cmake)

add_compile_options(-O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined
                    -fno-sanitize=vptr,function -fno-sanitize-recover=all)
add_executable(fuzz_readers fuzz_readers.cpp ${root}api/common/fields.cpp ${root}compiler/mma/kernel_file.cpp
               ${root}compiler/mma/row_kernel.cpp)
foreach(folder support isa compiler/graph compiler/reference compiler/builder compiler/import
        compiler/inputs compiler/session explorer/config_import explorer/metrics explorer/search
        explorer/store explorer/workload)
  takt_add_sources(fuzz_readers ${root}${folder})
endforeach()
takt_add_sources(fuzz_readers ${root}explorer/sweep "/(estimator|runner|run_sweep)")
takt_add_sources(fuzz_readers ${root}api/scoring "/(evaluation|labels|score_views|top_classes)")
takt_add_schemas(fuzz_readers ${root}compiler/import)
add_custom_command(OUTPUT program_generated.h COMMAND ${FLATC} --cpp ${root}isa/program/program.fbs
                   DEPENDS ${root}isa/program/program.fbs)
target_sources(fuzz_readers PRIVATE program_generated.h)
target_include_directories(fuzz_readers PRIVATE ${root} ${PROJECT_BINARY_DIR})
target_compile_definitions(fuzz_readers PRIVATE TAKT_CHECKOUT="${root}" TAKT_DATA_FROM_BIN="none")
# These sources also call the compiler and the models, but no reader does.
target_link_options(fuzz_readers PRIVATE LINKER:--unresolved-symbols=ignore-in-object-files -no-pie)
target_link_libraries(fuzz_readers PRIVATE -fsanitize=fuzzer,address,undefined
                      exif fmt jpeg onnx_proto png SQLiteCpp sqlite3 xxhash yaml-cpp z)
