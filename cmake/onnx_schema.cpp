// Writes the schema of libonnx's classes, which is not installed with them, for protoc to read.
#include <google/protobuf/descriptor.pb.h>

#include <fstream>

#include "compiler/import/onnx/onnx_proto.h"

int main(int argc, char** argv) {
  if (argc != 2) return 1;
  google::protobuf::FileDescriptorSet schemas;
  onnx::ModelProto::descriptor()->file()->CopyTo(schemas.add_file());
  std::ofstream out(argv[1], std::ios::binary);
  return schemas.SerializeToOstream(&out) && out.flush() ? 0 : 1;
}
