// Writes tensors in ONNX's QDQ form: float operators between DequantizeLinear and QuantizeLinear.
#pragma once

#include <map>

#include "compiler/graph/graph.h"
#include "compiler/quantise/onnx_document.h"

namespace takt {

class QdqWriter {
 public:
  using Names = std::vector<std::string>;
  using Attributes = decltype(OnnxDocument::Node::attributes);

  QdqWriter(const Graph& graph, bool open_batch);
  const Tensor& operator[](TensorId id) const { return graph_[id]; }

  /// Names what is added from now on.
  void begin_layer(const Node& node) { layer_ = node.name; }
  /// These add an operator and return its last output. The second gives it the layer's own name.
  std::string add(const std::string& type, Names inputs, Attributes attributes = {});
  std::string add_layer(const std::string& type, Names inputs, Attributes attributes = {},
                        int outputs = 1);
  /// In the domain that it came in, or else in "takt".
  std::string add_user_layer(const op::UserLayer& use, Names inputs, Attributes attributes);
  std::string literal(const Array& values);
  std::string scalar(float value);
  std::string integers(const Shape& values);

  bool has_open_batch() const { return open_batch_; }
  /// With an open batch, the first size becomes -1.
  Shape batched(Shape shape) const;
  /// A tensor that holds `shape`, whose first size follows an open batch.
  std::string shape_in_batch(const Shape& shape);

  /// The real values of a tensor that is constant or already defined.
  std::string real(TensorId id);
  std::string real_constant(const Tensor& constant);
  /// `value`, rounded to the steps of `format` if that has any.
  std::string rounded(const std::string& value, const Tensor& format);
  /// Stores real values of `type` in the tensor's own format.
  void define(TensorId id, const std::string& value, ElementType type);
  /// `to` holds the values of `from`.
  void convert(TensorId from, TensorId to);

  std::string finish() &&;

 private:
  void emit(const std::string& type, Names inputs, const std::string& output,
            Attributes attributes = {});
  /// `value` and then the scale and zero point of `format`.
  Names with_steps(const std::string& value, const Tensor& format);
  /// Weights of 4 bits, as a DequantizeLinear in blocks.
  std::string real_groups(const Tensor& weights, FourBitGroups groups);
  void dequantise(const std::string& stored, const Tensor& format, const std::string& output);

  const Graph& graph_;
  bool open_batch_;
  OnnxDocument model_;
  UniqueNames value_names_, node_names_;
  Names stored_;                                                         // by tensor
  std::map<std::pair<std::uint64_t, Shape>, std::string> initializers_;  // shared by their readers
  std::string layer_;
};

}  // namespace takt
