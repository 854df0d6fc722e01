# Loading shared libraries, whose symbols are looked up one by one, would take as long as a short
# run. So the command `takt` links these from their archives; all else links them as usual. The
# decoders of pictures stay shared, so that the system's security updates reach them.

# Sets VARIABLE to what links the library NAME: its archive for the command, else SHARED.
function(takt_archive_for_command variable name shared)
  find_library(${name}_archive lib${name}.a)
  set(${variable} ${shared} PARENT_SCOPE)
  if(${name}_archive)
    set(${variable} $<IF:$<BOOL:$<TARGET_PROPERTY:TAKT_IS_COMMAND>>,${${name}_archive},${shared}> PARENT_SCOPE)
  endif()
endfunction()

# Makes TARGET the command. ONNX's classes come only as a shared library, which would bring a second
# protobuf with it, so the command gets its own, generated from that library's schema.
function(takt_start_quickly target)
  find_package(Protobuf REQUIRED)
  add_executable(onnx_schema ${PROJECT_SOURCE_DIR}/cmake/onnx_schema.cpp)
  target_include_directories(onnx_schema PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_options(onnx_schema PRIVATE -O0)
  target_link_libraries(onnx_schema PRIVATE ${ONNX_PROTO} protobuf::libprotobuf)
  set(classes ${CMAKE_CURRENT_BINARY_DIR}/onnx/onnx-ml.pb.cc)
  add_custom_command(OUTPUT ${classes} VERBATIM DEPENDS ${ONNX_PROTO}
    COMMAND onnx_schema onnx.descriptors
    COMMAND protobuf::protoc --descriptor_set_in=onnx.descriptors --cpp_out . onnx/onnx-ml.proto)
  set_source_files_properties(${classes} PROPERTIES COMPILE_OPTIONS "-O1;-w;-DONNX_API=")
  target_sources(${target} PRIVATE ${classes})
  set_target_properties(${target} PROPERTIES TAKT_IS_COMMAND ON)
  # Most look-ups end in these two, so they come first.
  target_link_options(${target} PRIVATE
                      "SHELL:-Wl,--no-as-needed -lstdc++ ${pkgcfg_lib_SYSTEMC_systemc} -Wl,--as-needed")
endfunction()
