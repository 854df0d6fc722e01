#include "isa/dram_image.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "support/error.h"
#include "support/large_buffer.h"

namespace takt {
namespace {

double real_value(double stored, const NumberFormat& format) {
  return (stored - format.zero_point) * format.scale;
}

/// Quantises as the frameworks do, by a float quotient.
double stored_value(double real, const NumberFormat& format, bool ties_to_even) {
  if (is_float(format.type) || (format.scale == 1 && real == std::floor(real))) {
    return real + format.zero_point;
  }
  const double steps = static_cast<float>(real) / format.scale;
  return (ties_to_even ? std::nearbyint(steps) : std::round(steps)) + format.zero_point;
}

Array reformatted(Array values, const NumberFormat& from, const NumberFormat& to,
                  bool ties_to_even = false) {
  if (from == to) return values;
  Array result = Array::zeros(to.type, values.shape);
  for (std::int64_t i = 0; i < result.size(); ++i) {
    result.set(i, stored_value(real_value(values.get(i), from), to, ties_to_even));
  }
  return result;
}

Array reals_of_parts(const Array& values, const Binding& output) {
  Array reals = Array::zeros(ElementType::F64, values.shape);
  const std::int64_t step = dense_strides(values.shape)[output.parts_axis];
  for (std::int64_t i = 0; i < values.size();) {
    for (const OutputPart& part : output.parts) {
      for (const std::int64_t end = i + part.length * step; i < end; ++i)
        reals.set(i, real_value(values.get(i), part.format));
    }
  }
  return reals;
}

Shape counted_shape(const Binding& output, std::span<const std::uint8_t> dram) {
  Shape shape = output.shape;
  if (output.padded_axis < 0) return shape;
  std::int32_t count = 0;
  if (output.padded_axis >= std::ssize(shape) || output.count_address < 0 ||
      output.count_address > std::ssize(dram) - std::int64_t{sizeof count}) {
    refuse("the count of the output '{}' lies outside the program; compile it again", output.name);
  }
  std::memcpy(&count, dram.data() + output.count_address, sizeof count);
  shape[output.padded_axis] = std::clamp<std::int64_t>(count, 0, shape[output.padded_axis]);
  return shape;
}

void host_softmax(Array& reals, int axis, double beta) {
  if (reals.size() == 0) return;
  const std::int64_t length = reals.shape[axis];
  const std::int64_t step = dense_strides(reals.shape)[axis];
  for (std::int64_t line = 0; line < reals.size() / length; ++line) {
    double* const first = &reals.as<double>()[line / step * step * length + line % step];
    double largest = -INFINITY;
    double sum = 0;
    for (std::int64_t i = 0; i < length; ++i) largest = std::max(largest, first[i * step] * beta);
    for (std::int64_t i = 0; i < length; ++i) {
      sum += first[i * step] = std::exp(first[i * step] * beta - largest);
    }
    for (std::int64_t i = 0; i < length; ++i) first[i * step] /= sum;
  }
}

Bytes filled_image(Bytes dram, const Program& program, const std::vector<Array>& inputs) {
  resize_large(dram, program.dram_bytes);
  for (const Region& region : program.regions) {
    std::copy_n(region.content.data(), region.content.size(), dram.data() + region.address);
  }
  std::ranges::copy(program.code, dram.begin() + program.code_address);
  write_inputs(program, inputs, dram);
  return dram;
}

}  // namespace

Bytes make_dram_image(const Program& program, const std::vector<Array>& inputs) {
  return filled_image({}, program, inputs);
}

Bytes take_dram_image(Program& program, const std::vector<Array>& inputs) {
  const auto largest = std::ranges::max_element(
      program.regions, {}, [](const Region& region) { return region.content.size(); });
  if (largest == program.regions.end() ||
      largest->content.capacity() < static_cast<std::size_t>(program.dram_bytes)) {
    return make_dram_image(program, inputs);
  }
  Bytes dram = std::exchange(largest->content, {});
  dram.insert(dram.begin(), largest->address, 0);
  return filled_image(std::move(dram), program, inputs);
}

void write_inputs(const Program& program, const std::vector<Array>& inputs,
                  std::span<std::uint8_t> dram) {
  if (inputs.size() != program.inputs.size()) {
    refuse("{} has {} input(s), but {} were given; give one for each", program.network,
           program.inputs.size(), inputs.size());
  }
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const Binding& binding = program.inputs[i];
    if (binding.is_state && inputs[i].bytes.empty()) continue;
    if (inputs[i].shape != binding.shape || inputs[i].type != binding.model.type) {
      refuse("input '{}' is {} {}, but the model takes {} {}; convert it to that", binding.name,
             info(inputs[i].type).name, shape_text(inputs[i].shape), info(binding.model.type).name,
             shape_text(binding.shape));
    }
    const Array stored =
        reformatted(inputs[i], binding.model, binding.stored, binding.ties_to_even);
    const int size = size_of(stored.type);
    copy_strided(binding.shape, size, stored.bytes.data(), dense_strides(binding.shape, size),
                 dram.data() + binding.address, binding.strides);
  }
}

std::vector<Array> read_outputs(const Program& program, std::span<const std::uint8_t> dram) {
  std::vector<Array> outputs;
  for (const Binding& binding : program.outputs) {
    NumberFormat format = binding.stored;
    const Shape shape = counted_shape(binding, dram);
    Array values = Array::zeros(format.type, shape);
    const int size = size_of(format.type);
    copy_strided(shape, size, dram.data() + binding.address, binding.strides, values.bytes.data(),
                 dense_strides(shape, size));
    if (!binding.parts.empty()) {
      format = {ElementType::F64};
      values = reals_of_parts(values, binding);
    } else if (binding.host_softmax_axis >= 0) {
      format = {ElementType::F64};
      values = reformatted(std::move(values), binding.stored, format);
      host_softmax(values, binding.host_softmax_axis, binding.host_softmax_beta);
    }
    outputs.push_back(reformatted(std::move(values), format, binding.model, binding.ties_to_even));
  }
  return outputs;
}

}  // namespace takt
