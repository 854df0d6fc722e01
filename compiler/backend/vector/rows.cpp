#include "compiler/backend/vector/rows.h"

#include <algorithm>
#include <utility>

#include "compiler/backend/byte_function.h"
#include "compiler/backend/stored_clamp.h"
#include "compiler/backend/vector/numbers.h"
#include "isa/config/scale_range.h"

namespace takt::alu {
namespace {

bool has_consecutive_rows(const View& view, const Space& space) {
  return view.rank() > 0 && view.shape.back() == space.shape.back() && view.strides.back() == 1;
}

}  // namespace

std::optional<Space> as_rows(const Hardware& hardware, std::vector<View> views,
                             const std::vector<int>& axes) {
  if (!has_rows(hardware)) return std::nullopt;
  Space space = Space::simplified(std::move(views), axes);
  const std::int64_t longest =
      std::min({hardware.largest_count(), hardware.capacity(Unit::Vector, Role::Input) / 2,
                hardware.capacity(Unit::Vector, Role::Output) / 2});
  const auto suits = [&](const View& view) {
    return view.shape.back() == 1 || has_consecutive_rows(view, space);
  };
  if (std::ranges::count(space.reduced, true) != 1 || !space.reduced.back() ||
      space.shape.back() > longest || !std::ranges::all_of(space.views, suits)) {
    return std::nullopt;
  }
  space.whole_rows = true;
  return space;
}

RowPass folding(RowTerm term, RowResult result, std::int32_t x_zero) {
  return {.term = code(term), .result = code(result), .x_zero = x_zero, .a = 1};
}

RowPass requantising(RowTerm term, RowResult result, const Tensor& y, op::Clamp clamp,
                     Rounding rounding) {
  const auto [lowest, highest] = stored_clamp(y, clamp);
  return {.term = code(term),
          .result = code(result),
          .rounding = code(rounding),
          .y_zero = y.zero_point(),
          .lowest = lowest,
          .highest = highest};
}

bool multiply_by_rows(Machine& machine, const Site& site, const op::Binary& product) {
  if (!has_rows(site.hardware) || !is_quantised_byte(site.x) || !is_quantised_byte(site.input(1)) ||
      !is_quantised_byte(site.y)) {
    return false;
  }
  Context& context = machine.context;
  const Space space =
      Space::simplified({context.view(site.node.outputs[0]), context.view(site.node.inputs[0]),
                         context.view(site.node.inputs[1])});
  const int x = has_consecutive_rows(space.views[1], space) ? 1 : 2, w = 3 - x;
  const View& factors = space.views[w];
  if (!has_consecutive_rows(space.views[0], space) ||
      !has_consecutive_rows(space.views[x], space) ||
      (factors.shape.back() > 1 && factors.strides.back() != 0 && factors.strides.back() != 1)) {
    return false;
  }

  RowPass pass =
      requantising(RowTerm::Product, RowResult::ByRow, site.y, product.clamp, site.rounding());
  pass.x_zero = site.input(x - 1).zero_point();
  pass.w_zero = site.input(w - 1).zero_point();
  const Scale scale = narrowed(byte_product_scale(site.graph, site.node));
  pass.a = scale.multiplier;
  pass.b = scale.shift * (1 << kRowShiftPosition);
  for_each_tile(machine, space, [&](const Tile& tile) {
    RowWork work{pass, tile.load_rows(x), tile.load_rows(w)};
    work.x.view = work.x.view.broadcast(tile.counts);
    machine.store_rows(work, tile.part(0));
  });
  return true;
}

}  // namespace takt::alu
