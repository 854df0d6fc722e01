// What a lowering works with: the graph, where its tensors lie in DRAM, and the emitter.
#pragma once

#include <memory>

#include "compiler/backend/buffer_allocator.h"
#include "compiler/backend/dram_allocator.h"
#include "compiler/backend/emitter.h"
#include "compiler/backend/layout.h"
#include "compiler/graph/graph.h"

namespace takt {

struct KnownTilings;

class Context {
  struct Storage {
    std::optional<View> view;
    std::shared_ptr<DramBlock> block;
    std::size_t reads_left = 0;
    const Node* producer = nullptr;
    bool computed = false;
    std::int64_t stand_in = 0;  // numbers the stand-ins from 1 on
  };

  Graph graph_;

 public:
  Context(const Graph& source, const Hardware& target, bool with_values);

  const Graph& graph = graph_;
  const Hardware& hardware;
  Emitter emitter;
  const Layouts layouts;
  std::shared_ptr<KnownTilings> tilings;

  /// Of DOT and WINDOW.
  Rounding engine_rounding() const {
    return graph.ties_to_even ? Rounding::Even : hardware.config.rounding;
  }

  /// Where a tensor lies, in the graph's own axis order and with any strides. The first call for
  /// a node's output allocates it, and the first for a constant adds it to the program (row-major).
  const View& view(TensorId tensor);
  /// Whether asking for its view would allocate nothing of its own.
  bool has_place(TensorId tensor) const { return storage_[tensor].view || layouts[tensor].home; }
  /// DRAM for an intermediate result, row-major unless `order` is given. It lasts until the node
  /// ends.
  View scratch(const Shape& shape, ElementType type, AxisOrder order = {});
  /// The same, row-major, but in the buffer if a gap holds it.
  View temporary(const Shape& shape, ElementType type);
  /// A row-major constant; `make` runs at once, unless the program is for timing only.
  View constant(const Shape& shape, ElementType type, const std::function<Array()>& make);
  /// The same, made once for all that give its name.
  View shared_constant(const std::string& name, const Shape& shape, ElementType type,
                       const std::function<Array()>& make);

  /// Makes `tensor` a view into the storage of `source`.
  void alias(TensorId tensor, TensorId source, View view);
  /// Whether the instructions that make a tensor have been emitted.
  bool computed(TensorId tensor) const { return storage_[tensor].computed; }
  void set_computed(TensorId tensor) { storage_[tensor].computed = true; }
  /// Puts the tensor in DRAM, and never reuses its storage.
  void keep(TensorId tensor) {
    ++storage_[tensor].reads_left;
    needs_dram_[tensor] = true;
  }
  /// Unless it has a place already.
  void place_in_dram(TensorId tensor) { needs_dram_[tensor] = true; }
  const Node* producer(TensorId tensor) const { return storage_[tensor].producer; }
  const std::vector<int>& readers(TensorId tensor) const { return readers_[tensor]; }
  bool is_output(TensorId tensor) const;
  /// Releases the node's scratch, and the tensors that no later node reads.
  void end_node(const Node& node);
  std::int64_t dram_bytes() const { return allocator_.top(); }

  /// A part of a tensor, which can take the tensor's place. The ordinary lowerings then work on
  /// that part alone.
  struct StandIn {
    TensorId id;
    Tensor tensor;
    Storage storage;
  };
  /// Without a view it gets storage of its own when first used, which lasts as long as it does.
  StandIn stand_in(TensorId tensor, const Shape& shape, std::optional<View> view = {});
  /// Puts a stand-in in its tensor's place, or takes it out again.
  void exchange(StandIn& stand_in);
  /// Gives a stand-in a new row-major place, in the buffer if a gap holds it.
  const View& relocate(StandIn& stand_in, const Shape& shape);
  /// Releases the scratch of one part of a node.
  void end_part() { scratch_.clear(); }
  bool is_stand_in(TensorId tensor) const { return storage_[tensor].stand_in != 0; }
  /// Differs between any two tensors or stand-ins.
  std::string name_of_content(TensorId tensor) const;

  /// Tensors that are alive at any of these nodes will leave a gap of `bytes` in the buffer.
  void leave_room(int first_node, int last_node, std::int64_t bytes);
  std::int64_t largest_gap() const { return buffer_.largest_gap(); }

 private:
  struct Room {
    int first_node, last_node;
    std::int64_t bytes;
  };

  std::shared_ptr<DramBlock> allocate_near(std::int64_t bytes);
  std::int64_t room_beside(TensorId tensor) const;

  DramAllocator allocator_;
  BufferAllocator buffer_;
  std::vector<bool> needs_dram_;
  std::vector<std::vector<int>> readers_;
  std::vector<Storage> storage_;
  std::vector<std::shared_ptr<DramBlock>> scratch_;
  std::vector<int> last_uses_;
  std::vector<Room> rooms_;  // of the nodes that are still to come
  std::int64_t stand_ins_ = 0;
};

}  // namespace takt
