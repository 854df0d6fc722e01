#include "compiler/quantise/qdq_writer.h"

#include <algorithm>
#include "compiler/graph/grouped_weights.h"

namespace takt {

QdqWriter::QdqWriter(const Graph& graph, bool open_batch)
    : graph_(graph), open_batch_(open_batch), model_(graph.name), stored_(graph.tensors.size()) {
  // The edges keep their names, whatever else wants them.
  for (const auto& edge : {graph.inputs, graph.outputs}) {
    for (const TensorId id : edge) {
      if (stored_[id].empty()) stored_[id] = value_names_.take(graph[id].name);
    }
  }
  for (const Node& node : graph.nodes) {
    for (const TensorId id : node.outputs) {
      if (stored_[id].empty()) stored_[id] = value_names_.take(graph[id].name);
    }
  }
  for (const TensorId id : graph.inputs)
    model_.add_input(stored_[id], graph[id].type, batched(graph[id].shape));
}

void QdqWriter::emit(const std::string& type, Names inputs, const std::string& output,
                     Attributes attributes) {
  model_.add_node({type,
                   node_names_.take(layer_ + "/" + type),
                   std::move(inputs),
                   {output},
                   std::move(attributes)});
}

std::string QdqWriter::add(const std::string& type, Names inputs, Attributes attributes) {
  std::string output = value_names_.take(layer_ + "/" + type);
  emit(type, std::move(inputs), output, std::move(attributes));
  return output;
}

std::string QdqWriter::add_layer(const std::string& type, Names inputs, Attributes attributes,
                                 int outputs) {
  Names results;
  while (std::ssize(results) < outputs) results.push_back(value_names_.take(layer_ + "/" + type));
  model_.add_node(
      {type, node_names_.take(layer_), std::move(inputs), results, std::move(attributes)});
  return results.back();
}

std::string QdqWriter::add_user_layer(const op::UserLayer& use, Names inputs,
                                      Attributes attributes) {
  std::string result = value_names_.take(layer_ + "/" + use.name);
  const bool is_standard = use.domain.empty() || use.domain == "ai.onnx";
  model_.add_node({use.name,
                   node_names_.take(layer_),
                   std::move(inputs),
                   {result},
                   std::move(attributes),
                   is_standard ? "takt" : use.domain});
  return result;
}

std::string QdqWriter::literal(const Array& values) {
  std::string name = value_names_.take(layer_ + "/constant");
  model_.add_initializer(name, values);
  return name;
}

std::string QdqWriter::scalar(float value) {
  return literal(Array::of(ElementType::F32, {}, {value}));
}

std::string QdqWriter::integers(const Shape& values) {
  Array array = Array::zeros(ElementType::I64, {std::ssize(values)});
  std::ranges::copy(values, array.as<std::int64_t>().begin());
  return literal(array);
}

Shape QdqWriter::batched(Shape shape) const {
  if (open_batch_ && !shape.empty()) shape[0] = -1;
  return shape;
}

std::string QdqWriter::shape_in_batch(const Shape& shape) {
  if (!open_batch_) return integers(shape);
  const std::string batch =
      add("Gather", {add("Shape", {stored_[graph_.inputs[0]]}), integers({0})});
  const std::string first = add("Mul", {batch, integers({shape[0]})});
  return add("Concat", {first, integers({shape.begin() + 1, shape.end()})},
             {{"axis", std::int64_t{0}}});
}

QdqWriter::Names QdqWriter::with_steps(const std::string& value, const Tensor& format) {
  const auto& [scales, zero_points, axis] = *format.quantisation;
  const Shape shape = scales.size() > 1 ? Shape{std::ssize(scales)} : Shape{};
  return {value, literal(Array::of(ElementType::F32, shape, {scales.begin(), scales.end()})),
          literal(Array::of(format.type, shape, {zero_points.begin(), zero_points.end()}))};
}

void QdqWriter::dequantise(const std::string& stored, const Tensor& format,
                           const std::string& output) {
  Attributes attributes;
  if (format.quantisation->scales.size() > 1)
    attributes.emplace_back("axis", std::int64_t{format.quantisation->axis});
  emit("DequantizeLinear", with_steps(stored, format), output, attributes);
}

// Each reader gets a DequantizeLinear of its own, which lets a runtime fuse the two.
std::string QdqWriter::real(TensorId id) {
  if (graph_[id].constant) return real_constant(graph_[id]);
  if (!graph_[id].quantisation) return stored_[id];
  std::string output = value_names_.take(stored_[id] + "/real");
  dequantise(stored_[id], graph_[id], output);
  return output;
}

// The blocks' scales are themselves dequantised from the spacings, so that a reader can tell both.
std::string QdqWriter::real_groups(const Tensor& weights, FourBitGroups groups) {
  const GroupedWeights parts = groups_of_int8(weights.constant.values(), groups);
  const std::string codes = value_names_.take(weights.name),
                    scales = value_names_.take(codes + "/scales");
  model_.add_initializer(codes, parts.codes);
  Tensor format = weights;
  format.type = parts.spacings.type;
  dequantise(literal(parts.spacings), format, scales);
  return add("DequantizeLinear", {codes, scales, literal(parts.zeros)},
             {{"axis", std::int64_t{groups.axis}}, {"block_size", groups.length}});
}

std::string QdqWriter::real_constant(const Tensor& constant) {
  std::string& stored = initializers_[{constant.constant.identity(), constant.shape}];
  const std::optional<FourBitGroups>& groups = constant.constant.four_bits();
  if (groups && groups->length != FourBitGroups::kWholeTensor && constant.quantisation) {
    if (stored.empty()) stored = real_groups(constant, *groups);
    return stored;
  }
  // With session.x64quantprecision, onnxruntime fails on an int8 scalar that layers share.
  if (stored.empty() || element_count(constant.shape) == 1) {
    stored = value_names_.take(constant.name);
    model_.add_initializer(stored, constant.constant.values());
  }
  if (!constant.quantisation) return stored;
  std::string output = value_names_.take(stored + "/real");
  dequantise(stored, constant, output);
  return output;
}

std::string QdqWriter::rounded(const std::string& value, const Tensor& format) {
  if (!format.quantisation) return value;
  return add("DequantizeLinear",
             with_steps(add("QuantizeLinear", with_steps(value, format)), format));
}

void QdqWriter::define(TensorId id, const std::string& value, ElementType type) {
  const Tensor& tensor = graph_[id];
  if (tensor.quantisation) {
    const std::string fp32 =
        type == ElementType::F32 ? value : add("Cast", {value}, {{"to", ElementType::F32}});
    emit("QuantizeLinear", with_steps(fp32, tensor), stored_[id]);
  } else if (tensor.type != type) {
    emit("Cast", {value}, stored_[id], {{"to", tensor.type}});
  } else {
    emit("Identity", {value}, stored_[id]);
  }
}

void QdqWriter::convert(TensorId from, TensorId to) {
  const Tensor& source = graph_[from];
  if (source.quantisation && !source.constant && graph_[to].type == ElementType::F32)
    return dequantise(stored_[from], source, stored_[to]);
  define(to, real(from), source.quantisation ? ElementType::F32 : source.type);
}

std::string QdqWriter::finish() && {
  std::set<TensorId> written;
  for (const TensorId id : graph_.outputs) {
    if (!written.insert(id).second) continue;
    const Tensor& output = graph_[id];
    if (output.constant) emit("Identity", {real(id)}, stored_[id]);
    model_.add_output(stored_[id], output.type, batched(output.shape));
  }
  return model_.serialised();
}

}  // namespace takt
