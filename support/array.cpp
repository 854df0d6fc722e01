#include "support/array.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "support/half.h"
#include "support/large_buffer.h"

namespace takt {
namespace {

template <typename T>
T saturated(double value) {
  using Limits = std::numeric_limits<T>;
  if (std::isnan(value)) return 0;
  if (value >= static_cast<double>(Limits::max())) return Limits::max();
  return static_cast<T>(std::nearbyint(std::max(value, static_cast<double>(Limits::min()))));
}

}  // namespace

std::int64_t element_count(const Shape& shape) {
  return std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies<>());
}

std::string shape_text(const Shape& shape) {
  return shape.empty() ? "scalar" : fmt::format("{}", fmt::join(shape, "x"));
}

Shape dense_strides(const Shape& shape, std::int64_t element_size) {
  Shape strides(shape.size());
  std::exclusive_scan(shape.rbegin(), shape.rend(), strides.rbegin(), element_size,
                      std::multiplies<>());
  return strides;
}

Array Array::zeros(ElementType type, Shape shape) {
  Bytes bytes;
  resize_large(bytes, element_count(shape) * size_of(type));
  return {type, std::move(shape), std::move(bytes)};
}

Array Array::of(ElementType type, Shape shape, const std::vector<double>& values) {
  Array array = zeros(type, std::move(shape));
  for (std::int64_t i = 0; i < array.size(); ++i) array.set(i, values.at(i));
  return array;
}

double Array::get(std::int64_t index) const {
  switch (type) {
    case ElementType::I4:
    case ElementType::I8: return as<std::int8_t>()[index];
    case ElementType::U4:
    case ElementType::U8:
    case ElementType::Bool: return bytes[index];
    case ElementType::I16: return as<std::int16_t>()[index];
    case ElementType::U16: return as<std::uint16_t>()[index];
    case ElementType::I32: return as<std::int32_t>()[index];
    case ElementType::U32: return as<std::uint32_t>()[index];
    case ElementType::BF16: return bf16_to_float(as<std::uint16_t>()[index]);
    case ElementType::I64: return static_cast<double>(as<std::int64_t>()[index]);
    case ElementType::F16: return half_to_float(as<std::uint16_t>()[index]);
    case ElementType::F32: return as<float>()[index];
    case ElementType::F64: break;
  }
  return as<double>()[index];
}

void Array::set(std::int64_t index, double value) {
  switch (type) {
    case ElementType::I8: as<std::int8_t>()[index] = saturated<std::int8_t>(value); break;
    case ElementType::U8: bytes[index] = saturated<std::uint8_t>(value); break;
    case ElementType::I4:
    case ElementType::U4:
      as<std::int8_t>()[index] = static_cast<std::int8_t>(
          std::clamp(saturated<std::int64_t>(value), info(type).lowest, info(type).highest));
      break;
    case ElementType::U32: as<std::uint32_t>()[index] = saturated<std::uint32_t>(value); break;
    case ElementType::BF16:
      as<std::uint16_t>()[index] = float_to_bf16(static_cast<float>(value));
      break;
    case ElementType::Bool: bytes[index] = value != 0; break;
    case ElementType::I16: as<std::int16_t>()[index] = saturated<std::int16_t>(value); break;
    case ElementType::U16: as<std::uint16_t>()[index] = saturated<std::uint16_t>(value); break;
    case ElementType::I32: as<std::int32_t>()[index] = saturated<std::int32_t>(value); break;
    case ElementType::I64: as<std::int64_t>()[index] = saturated<std::int64_t>(value); break;
    case ElementType::F16:
      as<std::uint16_t>()[index] = float_to_half(static_cast<float>(value));
      break;
    case ElementType::F32: as<float>()[index] = static_cast<float>(value); break;
    case ElementType::F64: as<double>()[index] = value; break;
  }
}

}  // namespace takt
