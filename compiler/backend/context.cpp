#include "compiler/backend/context.h"

#include <algorithm>

namespace takt {

Context::Context(const Graph& source, const Hardware& target, bool with_values)
    : graph_(source),
      hardware(target),
      emitter(target, with_values),
      layouts(plan_layouts(source)),
      allocator_(std::max<std::int64_t>(target.bus_bytes * target.burst_words, 8)),
      buffer_(target.scratchpad(kBuffer).bytes, target.bus_bytes),
      needs_dram_(tensors_at_edges(source)),
      readers_(readers_of(source)),
      storage_(source.tensors.size()),
      last_uses_(last_uses(source, layouts)) {
  for (std::size_t t = 0; t < storage_.size(); ++t) storage_[t].reads_left = readers_[t].size();
  for (const TensorId tensor : graph.outputs) keep(tensor);
  // A Concat's inputs come before it, and may be made in place.
  for (const TensorId input : graph.inputs) {
    if (const std::optional<TensorId> home = layouts[input].home) needs_dram_[*home] = true;
  }
  for (const Node& node : graph.nodes) {
    const std::optional<TensorId> home = layouts[node.outputs[0]].home;
    if (home && needs_dram_[node.outputs[0]]) needs_dram_[*home] = true;
    for (const TensorId output : node.outputs) storage_[output].producer = &node;
  }
}

const View& Context::view(TensorId id) {
  Storage& storage = storage_[id];
  if (storage.view) return *storage.view;
  const Tensor& tensor = graph[id];
  const TensorLayout& layout = layouts[id];
  if (tensor.constant) {
    storage.view =
        shared_constant("tensor " + std::to_string(tensor.constant.identity()), tensor.shape,
                        tensor.type, [&] { return tensor.constant.values(); });
  } else if (layout.home && storage.stand_in == 0) {
    const View place = view(*layout.home).slice(layout.axis, layout.offset, layout.count);
    alias(id, *layout.home, place.shape == tensor.shape ? place : *place.reshaped(tensor.shape));
  } else {
    const std::int64_t bytes = element_count(tensor.shape) * size_of(tensor.type);
    if (!needs_dram_[id]) {
      const std::int64_t room = storage.stand_in == 0 ? room_beside(id) : 0;
      // The tensor takes an end of the gap, and the rest stays whole.
      if (room == 0 || buffer_.largest_gap() >= bytes + room)
        storage.block = buffer_.allocate(bytes);
    }
    if (!storage.block) storage.block = allocator_.allocate(bytes);
    storage.view = dense_view(storage.block->address, tensor.shape, tensor.type, layout.order);
  }
  return *storage.view;
}

View Context::scratch(const Shape& shape, ElementType type, AxisOrder order) {
  if (order.empty()) order = row_major(static_cast<int>(shape.size()));
  scratch_.push_back(allocator_.allocate(element_count(shape) * size_of(type)));
  return dense_view(scratch_.back()->address, shape, type, order);
}

std::shared_ptr<DramBlock> Context::allocate_near(std::int64_t bytes) {
  std::shared_ptr<DramBlock> block = buffer_.allocate(bytes);
  return block ? block : allocator_.allocate(bytes);
}

View Context::temporary(const Shape& shape, ElementType type) {
  scratch_.push_back(allocate_near(element_count(shape) * size_of(type)));
  return {scratch_.back()->address, shape, dense_strides(shape, size_of(type)), type};
}

View Context::constant(const Shape& shape, ElementType type, const std::function<Array()>& make) {
  const std::int64_t address =
      emitter.constant(element_count(shape) * size_of(type), [&](std::span<std::uint8_t> bytes) {
        const Array values = make();
        if (values.bytes.size() != bytes.size())
          throw std::logic_error("a constant has the wrong size");
        std::ranges::copy(values.bytes, bytes.begin());
      });
  return {address, shape, dense_strides(shape, size_of(type)), type};
}

View Context::shared_constant(const std::string& name, const Shape& shape, ElementType type,
                              const std::function<Array()>& make) {
  std::int64_t& address = emitter.shared(name).address;
  if (address < 0) address = constant(shape, type, make).address;
  return {address, shape, dense_strides(shape, size_of(type)), type};
}

void Context::alias(TensorId tensor, TensorId source, View view) {
  storage_[tensor].view = std::move(view);
  storage_[tensor].block = storage_[source].block;
}

bool Context::is_output(TensorId tensor) const {
  return std::ranges::find(graph.outputs, tensor) != graph.outputs.end();
}

void Context::end_node(const Node& node) {
  scratch_.clear();
  for (const TensorId output : node.outputs) set_computed(output);
  for (const TensorId input : node.inputs) {
    if (--storage_[input].reads_left == 0) storage_[input].block.reset();
  }
  allocator_.tick();
  std::erase_if(rooms_, [&](const Room& room) { return &graph.nodes[room.last_node] <= &node; });
}

Context::StandIn Context::stand_in(TensorId tensor, const Shape& shape, std::optional<View> view) {
  const Tensor& whole = graph[tensor];
  const Storage& storage = storage_[tensor];
  const bool is_known = view && (storage.computed || whole.constant);
  return {tensor,
          {whole.name, shape, whole.type, whole.quantisation},
          {std::move(view), nullptr, 0, storage.producer, is_known, ++stand_ins_}};
}

void Context::exchange(StandIn& stand_in) {
  std::swap(graph_[stand_in.id], stand_in.tensor);
  std::swap(storage_[stand_in.id], stand_in.storage);
}

const View& Context::relocate(StandIn& stand_in, const Shape& shape) {
  const ElementType type = stand_in.tensor.type;
  Storage& storage = stand_in.storage;
  storage.block = allocate_near(element_count(shape) * size_of(type));
  storage.view = View{storage.block->address, shape, dense_strides(shape, size_of(type)), type};
  return *storage.view;
}

std::string Context::name_of_content(TensorId tensor) const {
  return "content " + std::to_string(tensor) + " " + std::to_string(storage_[tensor].stand_in);
}

void Context::leave_room(int first_node, int last_node, std::int64_t bytes) {
  rooms_.push_back({first_node, last_node, bytes});
}

std::int64_t Context::room_beside(TensorId tensor) const {
  std::int64_t bytes = 0;
  for (const Room& room : rooms_) {
    if (room.first_node <= last_uses_[tensor]) bytes = std::max(bytes, room.bytes);
  }
  return bytes;
}

}  // namespace takt
