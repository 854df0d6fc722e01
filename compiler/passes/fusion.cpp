#include <algorithm>

#include "compiler/graph/shapes.h"
#include "compiler/graph/traits.h"
#include "compiler/passes/rules.h"

namespace takt {
namespace {

/// Whether padding that adds `before` and `after` zeros can become the pool's own.
bool pool_takes_padding(const op::Pool& pool, op::Pair before, op::Pair after, const Node* source) {
  const op::Window& window = pool.window;
  if (pool.kind == op::Pool::Kind::Average) {
    return pool.counted_before == window.pad_before && pool.counted_after == window.pad_after;
  }
  // A zero never wins over a rectified value, and every window must still hold one of those.
  const op::Clamp* clamp = source != nullptr ? fused_clamp(source->operation) : nullptr;
  const auto fits = [&](int a) {
    return window.dilation[a] == 1 && std::max(before[a] + window.pad_before[a],
                                               after[a] + window.pad_after[a]) < window.kernel[a];
  };
  return clamp != nullptr && clamp->lowest >= 0 && clamp->highest >= 0 && fits(0) && fits(1);
}

}  // namespace

op::Clamp chained(op::Clamp first, op::Clamp second) {
  const auto clipped = [&](float x) {
    return std::min(std::max(x, second.lowest), second.highest);
  };
  return {clipped(first.lowest), clipped(first.highest)};
}

bool rule::fuse_clip(Rewriter& graph, Node& node) {
  const auto* clip = operation_of<op::Unary>(&node);
  if (clip == nullptr || clip->kind != op::Unary::Kind::Clip) return false;
  Node* host = graph.private_producer(node.inputs[0]);
  const Tensor& output = graph[node.outputs[0]];
  const bool real = is_float(output.type) || output.quantisation;
  // An engine gives int32 sums as they are.
  if (host == nullptr || !real || output.type == ElementType::I32 ||
      !same_format(graph[node.inputs[0]], output))
    return false;
  const op::Clamp range{clip->alpha, clip->beta};
  if (op::Clamp* clamp = fused_clamp(host->operation)) {
    *clamp = chained(*clamp, range);
  } else if (auto* first = operation_of<op::Unary>(host);
             first != nullptr && first->kind == clip->kind) {
    const op::Clamp both = chained({first->alpha, first->beta}, range);
    *first = {clip->kind, both.lowest, both.highest};
  } else {
    return false;
  }
  graph.absorb(*host, node);
  return true;
}

bool rule::fold_padding(Rewriter& graph, Node& node) {
  auto* convolution = operation_of<op::Convolution>(&node);
  auto* pool = operation_of<op::Pool>(&node);
  Node* before = graph.producer(node.inputs[0]);
  const auto* pad = operation_of<op::Pad>(before);
  if ((convolution == nullptr && pool == nullptr) || pad == nullptr ||
      pad->mode != op::Pad::Mode::Constant || pad->value != 0 ||
      !same_format(graph[before->inputs[0]], graph[node.inputs[0]])) {
    return false;
  }
  const op::Layout layout = pool != nullptr ? pool->layout : convolution->layout;
  const ImageShape first = ImageShape::of(pad->before, layout),
                   last = ImageShape::of(pad->after, layout);
  if (first.batch + first.channels + last.batch + last.channels > 0 ||
      (pool != nullptr &&
       !pool_takes_padding(*pool, first.size, last.size, graph.producer(before->inputs[0])))) {
    return false;
  }
  op::Window& window = pool != nullptr ? pool->window : convolution->window;
  for (const int a : {0, 1}) {
    window.pad_before[a] += first.size[a];
    window.pad_after[a] += last.size[a];
  }
  if (pool != nullptr && pool->kind == op::Pool::Kind::Average) {
    pool->counted_before = window.pad_before;
    pool->counted_after = window.pad_after;
  }
  note_fused(node, *before);
  node.inputs[0] = before->inputs[0];
  graph.visit_next({node});
  return true;
}

void simplify(Graph& graph, const Rewriter::Rule& extra) {
  // These rules round differently from the model, which must not show as a whole step.
  const auto where_unseen = [decides = decides_steps(graph)](Rewriter::Rule reorder) {
    return [=](Rewriter& rewriter, Node& node) {
      const TensorId y = node.outputs[0];
      return (y >= std::ssize(decides) || !decides[y]) && reorder(rewriter, node);
    };
  };
  std::vector<Rewriter::Rule> rules{rule::drop_identity,
                                    rule::merge_chain,
                                    rule::gather_as_slice,
                                    rule::reshape_before_transpose,
                                    where_unseen(rule::normalise_affine),
                                    rule::drop_neutral_step};
  if (extra) rules.emplace_back(where_unseen(extra));
  rules.insert(rules.end(), {where_unseen(rule::fold_affine), rule::hoist_affine, rule::fuse_clip,
                             rule::fold_padding});
  Rewriter::run(graph, rules);
}

}  // namespace takt
