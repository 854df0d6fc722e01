#include "compiler/quantise/onnx_document.h"

#include "compiler/import/onnx/onnx_proto.h"

#include <algorithm>
#include "support/error.h"

namespace takt {
namespace {

constexpr int kIrVersion = 7;
/// The first with types of 4 bits, and with scales in blocks.
constexpr int kFourBitOpset = 21, kFourBitIrVersion = 10;

/// By ElementType. An Array holds a 4-bit element in a byte.
constexpr int kOnnxUint4 = 21, kOnnxInt4 = 22;  // newer than Debian's header
constexpr std::array<int, kElementTypes.size()> kOnnxTypes{onnx::TensorProto::INT8,
                                                           onnx::TensorProto::UINT8,
                                                           onnx::TensorProto::INT16,
                                                           onnx::TensorProto::UINT16,
                                                           onnx::TensorProto::INT32,
                                                           onnx::TensorProto::FLOAT,
                                                           onnx::TensorProto::FLOAT16,
                                                           onnx::TensorProto::INT64,
                                                           onnx::TensorProto::BOOL,
                                                           onnx::TensorProto::DOUBLE,
                                                           kOnnxInt4,
                                                           kOnnxUint4,
                                                           onnx::TensorProto::BFLOAT16,
                                                           onnx::TensorProto::UINT32};

int onnx_type(ElementType type) { return kOnnxTypes[static_cast<std::size_t>(type)]; }

void describe(onnx::ValueInfoProto& value, const std::string& name, ElementType type,
              const Shape& shape) {
  value.set_name(name);
  auto& tensor = *value.mutable_type()->mutable_tensor_type();
  tensor.set_elem_type(onnx_type(type));
  auto& dimensions = *tensor.mutable_shape();
  for (const std::int64_t size : shape) {
    auto& dimension = *dimensions.add_dim();
    size < 0 ? dimension.set_dim_param("batch") : dimension.set_dim_value(size);
  }
}

void set_value(onnx::AttributeProto& to, std::int64_t value) {
  to.set_type(onnx::AttributeProto::INT);
  to.set_i(value);
}

void set_value(onnx::AttributeProto& to, ElementType type) {
  set_value(to, std::int64_t{onnx_type(type)});
}

void set_value(onnx::AttributeProto& to, float value) {
  to.set_type(onnx::AttributeProto::FLOAT);
  to.set_f(value);
}

void set_value(onnx::AttributeProto& to, const std::string& value) {
  to.set_type(onnx::AttributeProto::STRING);
  to.set_s(value);
}

void set_value(onnx::AttributeProto& to, const Shape& values) {
  to.set_type(onnx::AttributeProto::INTS);
  for (const std::int64_t value : values) to.add_ints(value);
}

/// Of the operators that we write, only the reductions differ between the two opsets.
void make_axes_inputs(onnx::GraphProto& graph) {
  for (onnx::NodeProto& node : *graph.mutable_node()) {
    auto& attributes = *node.mutable_attribute();
    const auto axes = std::find_if(attributes.begin(), attributes.end(),
                                   [](const auto& entry) { return entry.name() == "axes"; });
    if (!node.domain().empty() || axes == attributes.end()) continue;
    onnx::TensorProto& input = *graph.add_initializer();
    input.set_name(node.output(0) + "/reduced axes");
    input.set_data_type(onnx::TensorProto::INT64);
    input.add_dims(axes->ints_size());
    *input.mutable_int64_data() = axes->ints();
    node.add_input(input.name());
    attributes.erase(axes);
  }
}

}  // namespace

struct OnnxDocument::Proto {
  onnx::ModelProto model;
  onnx::GraphProto* graph = model.mutable_graph();
};

OnnxDocument::OnnxDocument(const std::string& name) : proto_(std::make_unique<Proto>()) {
  proto_->model.set_ir_version(kIrVersion);
  proto_->model.set_producer_name("takt");
  proto_->model.add_opset_import()->set_version(kOpset);
  proto_->graph->set_name(name.empty() ? "network" : name);
}

OnnxDocument::~OnnxDocument() = default;

void OnnxDocument::add_input(const std::string& name, ElementType type, const Shape& shape) {
  describe(*proto_->graph->add_input(), name, type, shape);
}

void OnnxDocument::add_output(const std::string& name, ElementType type, const Shape& shape) {
  describe(*proto_->graph->add_output(), name, type, shape);
}

void OnnxDocument::add_initializer(const std::string& name, const Array& values) {
  onnx::TensorProto& tensor = *proto_->graph->add_initializer();
  tensor.set_name(name);
  tensor.set_data_type(onnx_type(values.type));
  for (const std::int64_t size : values.shape) tensor.add_dims(size);
  if (bits_of(values.type) >= 8)
    return tensor.set_raw_data(values.bytes.data(), values.bytes.size());
  Bytes pairs(packed_bytes(values.type, values.size()));
  for (std::size_t i = 0; i < values.bytes.size(); ++i)
    pairs[i / 2] |= (values.bytes[i] & 15) << (i % 2 * 4);
  tensor.set_raw_data(pairs.data(), pairs.size());
  proto_->model.set_ir_version(kFourBitIrVersion);
  proto_->model.mutable_opset_import(0)->set_version(kFourBitOpset);
}

void OnnxDocument::add_node(const Node& node) {
  onnx::NodeProto& to = *proto_->graph->add_node();
  to.set_op_type(node.type);
  to.set_name(node.name);
  if (!node.domain.empty()) {
    to.set_domain(node.domain);
    const auto& imported = proto_->model.opset_import();
    if (std::ranges::count(imported, node.domain, &onnx::OperatorSetIdProto::domain) == 0) {
      onnx::OperatorSetIdProto& opset = *proto_->model.add_opset_import();
      opset.set_domain(node.domain);
      opset.set_version(1);
    }
  }
  for (const std::string& input : node.inputs) to.add_input(input);
  for (const std::string& output : node.outputs) to.add_output(output);
  for (const auto& [name, value] : node.attributes) {
    onnx::AttributeProto& attribute = *to.add_attribute();
    attribute.set_name(name);
    std::visit([&](const auto& held) { set_value(attribute, held); }, value);
  }
}

std::string OnnxDocument::serialised() const {
  if (proto_->model.opset_import(0).version() == kFourBitOpset) make_axes_inputs(*proto_->graph);
  if (proto_->model.ByteSizeLong() > INT32_MAX) {
    refuse("the quantised model is over 2 GiB, which one ONNX file cannot hold; cut it with {}",
           option("outputs"));
  }
  return proto_->model.SerializeAsString();
}

}  // namespace takt
