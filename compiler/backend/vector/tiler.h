// Cuts a layer into the largest tiles that fit, by rehearsing its kernel on them.
#pragma once

#include <span>

#include "compiler/backend/vector/machine.h"

namespace takt::alu {

/// Views of one rank, walked together. An axis of size 1 broadcasts.
struct Space {
  /// Tiles are row-major in these axes.
  explicit Space(std::vector<View> operands, const std::vector<int>& reduced_axes = {});
  /// For kernels that do not care which axis is which: puts the axes in the memory order of the
  /// first view, and joins those that it can. Views of lower rank broadcast as in numpy.
  static Space simplified(std::vector<View> operands, const std::vector<int>& reduced_axes = {});

  std::vector<View> views;
  Shape shape;
  std::vector<bool> reduced;              // every tile spans these axes, in chunks if it must
  bool whole_rows = false;                // no tile cuts the last axis
  std::int64_t largest_tile = INT64_MAX;  // in elements
};

struct Tile {
  Machine& machine;
  const Space& space;
  Shape start, counts;
  const Shape& box;

  /// The tile's part of one of the space's views.
  View part(int view) const;
  Value load(int view) const { return machine.load(part(view)); }
  Value load_rows(int view) const { return machine.load_rows(part(view)); }
  void store(Value value, int view) const { machine.store(std::move(value), part(view)); }
  /// Each element's index along an axis of the whole space.
  Value indices(int axis) const;

  bool is_one_chunk() const;
  void for_each_chunk(const std::function<void(const Tile&)>& visit) const;

  using Combine = Value (*)(const Value&, const Value&);
  /// Combines `term(chunk)` over the reduced axes, in an order that depends on the memories' sizes.
  Value reduce(Combine combine, const std::function<Value(const Tile&)>& term) const;
};

/// The kernel must keep no Value from one call to the next.
void for_each_tile(Machine& machine, const Space& space,
                   const std::function<void(const Tile&)>& kernel);

/// output = formula(inputs), element by element.
void map_elements(Machine& machine, const View& output, const std::vector<View>& inputs,
                  const std::function<Value(std::span<const Value>)>& formula);

}  // namespace takt::alu
