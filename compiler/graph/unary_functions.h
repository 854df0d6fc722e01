// The functions of one element. A new one is a row here and its fp32 steps in
// compiler/backend/vector/unary.cpp; importers, the interpreter and int8 tables follow from the
// row.
#pragma once

// X(kind, title, name in ONNX, in TFLite, in TensorFlow, value for x, alpha and beta).
// A format has no name here if it lacks the function, or if its importer must read attributes.
// clang-format off
#define TAKT_UNARY_FUNCTIONS(X)                                                                    \
  X(Clip, "Clip", "", "", "", min(max(x, alpha), beta))                                            \
  X(LeakyRelu, "LeakyReLU", "", "", "", x < 0 ? alpha * x : x)                                     \
  X(HardSigmoid, "HardSigmoid", "", "", "", min(max(alpha * x + beta, Real{0}), Real{1}))          \
  X(Elu, "ELU", "", "", "", x < 0 ? alpha * expm1(x) : x)                                          \
  X(HardSwish, "HardSwish", "HardSwish", "HARD_SWISH", "",                                         \
    x * min(max(x / 6 + Real{0.5}, Real{0}), Real{1}))                                             \
  X(Sigmoid, "Sigmoid", "Sigmoid", "LOGISTIC", "Sigmoid", 1 / (1 + exp(-x)))                       \
  X(Swish, "SiLU", "", "", "", x / (1 + exp(-alpha * x)))                                          \
  X(Tanh, "Tanh", "Tanh", "TANH", "Tanh", tanh(x))                                                 \
  X(Softplus, "Softplus", "Softplus", "", "Softplus", max(x, Real{0}) + log1p(exp(-abs(x))))       \
  X(Softsign, "Softsign", "Softsign", "", "Softsign", x / (1 + abs(x)))                            \
  X(Gelu, "GELU", "", "", "", x / 2 * erfc(-x / sqrt(Real{2})))                                    \
  X(GeluByTanh, "GELU", "", "", "",                                                                \
    x / 2 * (1 + tanh(Real(kGeluSlope) * (x + Real(kGeluCubic) * x * x * x))))                     \
  X(Erf, "Erf", "Erf", "", "Erf", erf(x))                                                          \
  X(Exp, "Exp", "Exp", "EXP", "Exp", exp(x))                                                       \
  X(Log, "Log", "Log", "LOG", "Log", log(x))                                                       \
  X(Sin, "Sin", "Sin", "SIN", "Sin", sin(x))                                                       \
  X(Cos, "Cos", "Cos", "COS", "Cos", cos(x))                                                       \
  X(Sqrt, "Sqrt", "Sqrt", "SQRT", "Sqrt", sqrt(x))                                                 \
  X(Rsqrt, "Rsqrt", "", "RSQRT", "Rsqrt", 1 / sqrt(x))                                             \
  X(Reciprocal, "Reciprocal", "Reciprocal", "", "Reciprocal", 1 / x)                               \
  X(Abs, "Abs", "Abs", "ABS", "Abs", abs(x))                                                       \
  X(Negate, "Negate", "Neg", "NEG", "Neg", -x)                                                     \
  X(Sign, "Sign", "Sign", "SIGN", "Sign", Real((x > 0) - (x < 0)))                                 \
  X(Floor, "Floor", "Floor", "FLOOR", "Floor", floor(x))                                           \
  X(Ceil, "Ceil", "Ceil", "CEIL", "Ceil", ceil(x))                                                 \
  X(Round, "Round", "Round", "ROUND", "Round", nearbyint(x))
// clang-format on

namespace takt {

/// The constants of GELU's approximation by tanh. The first is the root of 2 / pi.
inline constexpr double kGeluSlope = 0.7978845608028654, kGeluCubic = 0.044715;

}  // namespace takt
