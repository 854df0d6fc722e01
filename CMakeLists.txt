cmake_minimum_required(VERSION 3.25)
project(takt VERSION 0.2.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The Python module links the same objects as the command.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME runtime)
option(TAKT_PYTHON "Build the Python package" ON)
option(TAKT_TESTS "Build the tests" ON)
set(TAKT_OPTIMISATION -O2 CACHE STRING "The compiler's flag; -O0 builds soonest")
option(TAKT_SANITIZE "Build with AddressSanitizer and UBSan" OFF)

# No contraction: the RTL rounds every product before it adds.
add_compile_options(${TAKT_OPTIMISATION} -Wall -Wextra -Werror -Wno-missing-field-initializers
                    -ffp-contract=off)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC 12 reports these inside std::string, std::variant and std::vector (GCC bug 105329 and kin).
  add_compile_options(-Wno-restrict -Wno-maybe-uninitialized -Wno-array-bounds
                      -Wno-stringop-overflow -Wno-stringop-overread)
  # Otherwise position-independent code inlines none of its own functions.
  add_compile_options(-fno-semantic-interposition)
  # Otherwise -O2 vectorises only loops whose length it knows.
  add_compile_options(-fvect-cost-model=dynamic)
endif()
if(TAKT_SANITIZE)
  set(sanitizers -fsanitize=address,undefined)
  add_compile_options(${sanitizers} -fno-sanitize-recover=all)
  add_link_options(${sanitizers})
endif()

include(GNUInstallDirs)
include(cmake/folder.cmake)
include(cmake/start_up.cmake)
find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
takt_archive_for_command(XXHASH xxhash xxhash)

# Each folder depends only on those before it; scripts/lint-includes has the exact rule.
foreach(folder support isa compiler models hardware lanes reports explorer api cli)
  add_subdirectory(${folder})
endforeach()
include(cmake/library.cmake)
# An interpreter cannot load a module that is built with the sanitizers.
if(TAKT_PYTHON AND NOT TAKT_SANITIZE)
  add_subdirectory(python)
endif()
include(cmake/package.cmake)
if(TAKT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
