#include "compiler/graph/operations.h"

#include <algorithm>
#include <utility>

#include "compiler/graph/traits.h"

namespace takt {

std::string kind_name(const Operation& operation) {
  static constexpr std::array kOperations{"Convolution",
                                          "Deconvolution",
                                          "MatMul",
                                          "Pool",
                                          "PoolIndices",
                                          "Unpool",
                                          "Binary",
                                          "Unary",
                                          "Softmax",
                                          "Reduce",
                                          "LRN",
                                          "Resize",
                                          "Reshape",
                                          "Transpose",
                                          "Slice",
                                          "Expand",
                                          "Gather",
                                          "Concat",
                                          "Pad",
                                          "Convert",
                                          "DetectionOutput",
                                          "DetectionPostProcess",
                                          "UserLayer",
                                          "Select",
                                          "Lookup",
                                          "Reinterpret",
                                          "Take",
                                          "TopK",
                                          "NonZero",
                                          "NonMaxSuppression",
                                          "LSTM",
                                          "LayerNorm"};
  static_assert(kOperations.size() == std::variant_size_v<Operation>);
  static constexpr std::array kPools{"MaxPool", "AveragePool"};
  static constexpr std::array kBinaries{"Add",         "Subtract",   "Multiply",
                                        "Divide",      "Minimum",    "Maximum",
                                        "Power",       "PReLU",      "SquaredDifference",
                                        "FloorDivide", "Modulo",     "Remainder",
                                        "ShiftLeft",   "ShiftRight", "And",
                                        "Or",          "Xor",        "Equal",
                                        "NotEqual",    "Less",       "LessOrEqual"};
#define TAKT_TITLE(kind, title, ...) title,
  static constexpr std::array kUnaries{TAKT_UNARY_FUNCTIONS(TAKT_TITLE)};
#undef TAKT_TITLE
  static constexpr std::array kReductions{"Mean",      "Sum",    "ReduceMax",
                                          "ReduceMin", "ArgMax", "ArgMin"};
  const auto pick = [](const auto& names, auto kind) { return names.at(static_cast<int>(kind)); };

  if (const auto* pool = std::get_if<op::Pool>(&operation)) return pick(kPools, pool->kind);
  if (const auto* binary = std::get_if<op::Binary>(&operation))
    return pick(kBinaries, binary->kind);
  if (const auto* reduce = std::get_if<op::Reduce>(&operation))
    return pick(kReductions, reduce->kind);
  if (const auto* user = std::get_if<op::UserLayer>(&operation)) return user->name;
  if (const auto* unary = std::get_if<op::Unary>(&operation)) {
    const bool rectifies = unary->kind == op::Unary::Kind::Clip && unary->alpha == 0;
    if (rectifies && std::isinf(unary->beta)) return "ReLU";
    if (rectifies && unary->beta == 6) return "ReLU6";
    return pick(kUnaries, unary->kind);
  }
  if (const auto* norm = std::get_if<op::Normalise>(&operation); norm != nullptr && !norm->centres)
    return "RMSNorm";
  const auto* softmax = std::get_if<op::Softmax>(&operation);
  return softmax && softmax->logarithm ? "LogSoftmax" : kOperations[operation.index()];
}

template <typename Real>
Real unary_value(const op::Unary& unary, Real x) {
  using namespace std;
  const Real alpha = unary.alpha, beta = unary.beta;
  switch (unary.kind) {
#define TAKT_CASE(kind, title, onnx, tflite, tensorflow, ...) \
  case op::Unary::Kind::kind: return __VA_ARGS__;
    TAKT_UNARY_FUNCTIONS(TAKT_CASE)
#undef TAKT_CASE
  }
  return x;
}
template float unary_value(const op::Unary&, float);
template double unary_value(const op::Unary&, double);

const op::Clamp* fused_clamp(const Operation& operation) {
  return std::visit(
      [](const auto& kind) -> const op::Clamp* {
        if constexpr (requires { kind.clamp; }) return &kind.clamp;
        return nullptr;
      },
      operation);
}

op::Clamp* fused_clamp(Operation& operation) {
  return const_cast<op::Clamp*>(fused_clamp(std::as_const(operation)));
}

const op::Hybrid* hybrid_mode(const Operation& operation) {
  return std::visit(
      [](const auto& kind) -> const op::Hybrid* {
        if constexpr (requires { kind.hybrid; }) return &kind.hybrid;
        return nullptr;
      },
      operation);
}

op::Hybrid* hybrid_mode(Operation& operation) {
  return const_cast<op::Hybrid*>(hybrid_mode(std::as_const(operation)));
}

}  // namespace takt
