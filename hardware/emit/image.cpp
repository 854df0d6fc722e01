#include "hardware/emit/image.h"

#include <algorithm>

#include <cmath>
#include "hardware/driver/takt_image.h"
#include "hardware/emit/second_inputs.h"
#include "isa/checks/race_checker.h"
#include "isa/fingerprint.h"
#include "isa/instructions/encoding.h"
#include "isa/registers.h"
#include "support/error.h"

namespace takt {
namespace {

template <typename T>
void append_records(std::string& image, const std::vector<T>& records) {
  image.append(reinterpret_cast<const char*>(records.data()), records.size() * sizeof(T));
}

/// What becomes a segment.
struct Content {
  std::int64_t address;
  std::span<const std::uint8_t> bytes;
  std::int64_t state_bytes = 0;
};

std::span<const std::uint8_t> without_last_zeros(std::span<const std::uint8_t> bytes) {
  while (!bytes.empty() && bytes.back() == 0) bytes = bytes.first(bytes.size() - 1);
  return bytes;
}

takt_tensor tensor_record(const Binding& binding) {
  if (binding.shape.size() > TAKT_MOST_AXES) {
    refuse("'{}' has {} axes, and the driver takes {}; reshape it in the model", binding.name,
           binding.shape.size(), TAKT_MOST_AXES);
  }
  takt_tensor tensor{};
  binding.name.copy(tensor.name, sizeof tensor.name - 1);
  info(binding.stored.type).name.copy(tensor.type, sizeof tensor.type - 1);
  tensor.address = binding.address;
  tensor.bytes = extent_of(binding);
  tensor.elements = element_count(binding.shape);
  std::ranges::copy(binding.shape, tensor.shape);
  std::ranges::copy(binding.strides, tensor.strides);
  tensor.axes = binding.shape.size();
  tensor.element_bytes = size_of(binding.stored.type);
  tensor.scale = binding.stored.scale;
  tensor.zero_point = binding.stored.zero_point;
  tensor.softmax_axis = binding.host_softmax_axis;
  tensor.softmax_beta = binding.host_softmax_beta;
  tensor.is_state = binding.is_state ? 1 : 0;
  tensor.padded_axis = binding.padded_axis;
  tensor.count_address = binding.count_address;
  static_assert(kMostOutputParts == TAKT_MOST_PARTS);
  for (const auto& [length, format] : binding.parts) {
    tensor.part[tensor.parts++] = {static_cast<std::uint32_t>(length), format.scale,
                                   format.zero_point};
    tensor.parts_axis = binding.parts_axis;
    tensor.scale = NAN;
  }
  return tensor;
}

std::vector<takt_layer> layer_records(const Program& program, const Timeline& timeline) {
  const auto instructions = Encoding(Hardware(program.config)).decode_all(program.code);
  std::vector<takt_layer> layers(program.layers.size());
  std::array<std::uint32_t, kUnitCount> retired{};
  for (std::size_t i = 0; i < instructions.size(); ++i) {
    const std::uint32_t unit = index(instructions[i].unit);
    const std::uint32_t mark = unit << kMarkUnitShift | ++retired[unit];
    const std::uint64_t end = timeline.instructions[i].end;
    takt_layer& layer = layers[program.layer_of_instruction[i]];
    if (end >= layer.modelled_end) layer = {.modelled_end = end, .mark = mark};
  }
  for (std::size_t i = 0; i < layers.size(); ++i)
    program.layers[i].name.copy(layers[i].name, TAKT_NAME_BYTES - 1);
  std::erase_if(layers, [](const takt_layer& layer) { return layer.mark == 0; });
  std::ranges::stable_sort(layers, {}, &takt_layer::modelled_end);
  return layers;
}

}  // namespace

std::int64_t extent_of(const Binding& binding) {
  if (element_count(binding.shape) == 0) return 0;
  std::int64_t bytes = size_of(binding.stored.type);
  for (std::size_t axis = 0; axis < binding.shape.size(); ++axis)
    bytes += (binding.shape[axis] - 1) * std::max<std::int64_t>(binding.strides[axis], 0);
  return bytes;
}

std::string stored_tensor(const Binding& binding, std::span<const std::uint8_t> dram) {
  const int size = size_of(binding.stored.type);
  std::string dense(element_count(binding.shape) * size, '\0');
  copy_strided(binding.shape, size, dram.data() + binding.address, binding.strides,
               reinterpret_cast<std::uint8_t*>(dense.data()), dense_strides(binding.shape, size));
  return dense;
}

std::string driver_image(const Program& program, const Timeline& timeline) {
  prove_race_free(program);
  return unproved_image(program, timeline);
}

std::string unproved_image(const Program& program, const Timeline& timeline) {
  std::vector<Content> contents{{program.code_address, program.code}};
  for (const Region& region : program.regions) {
    if (region.holds_state()) {
      contents.push_back({region.address, without_last_zeros(region.content), region.bytes});
    } else if (!region.content.empty()) {
      contents.push_back({region.address, region.content});
    }
  }
  std::vector<takt_tensor> tensors;
  const auto add_tensors = [&](const std::vector<Binding>& bindings) {
    std::ranges::transform(bindings, std::back_inserter(tensors), tensor_record);
  };
  add_tensors(program.inputs);
  const std::optional<SecondInputs> second = second_inputs(program);
  if (second) {
    contents.push_back({second->code_address, second->code});
    add_tensors(second->inputs);
  }
  add_tensors(program.outputs);
  const std::vector<takt_layer> layers = layer_records(program, timeline);

  const Hardware hardware(program.config);
  takt_header header{};
  std::string_view(TAKT_IMAGE_MAGIC).copy(header.magic, sizeof header.magic);
  header.memory_bytes =
      round_up(second ? second->dram_bytes : program.dram_bytes, hardware.bus_bytes);
  header.modelled_cycles = timeline.cycles;
  header.fingerprint = hardware_fingerprint(hardware);
  header.address_bits = program.config.bus.address_bits;
  header.beat_bytes = hardware.port_bytes;
  header.buffer_sets = second ? 2 : 1;
  header.code_address[0] = program.code_address;
  header.code_bytes[0] = program.code.size();
  if (second) {
    header.code_address[1] = second->code_address;
    header.code_bytes[1] = second->code.size();
  }
  header.segments = contents.size();
  header.inputs = program.inputs.size();
  header.outputs = program.outputs.size();
  header.layers = layers.size();
  std::uint64_t offset = sizeof header + contents.size() * sizeof(takt_segment) +
                         tensors.size() * sizeof(takt_tensor) + layers.size() * sizeof(takt_layer);
  std::vector<takt_segment> segments;
  for (const auto& [address, bytes, state_bytes] : contents) {
    segments.push_back({static_cast<std::uint64_t>(address), bytes.size(), offset,
                        static_cast<std::uint64_t>(state_bytes)});
    offset += bytes.size();
  }

  std::string image;
  append_records(image, std::vector{header});
  append_records(image, segments);
  append_records(image, tensors);
  append_records(image, layers);
  for (const Content& content : contents)
    image.append(reinterpret_cast<const char*>(content.bytes.data()), content.bytes.size());
  return image;
}

}  // namespace takt
