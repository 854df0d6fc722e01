#include <algorithm>

#include "isa/instructions/encoding.h"
#include "isa/program/stored_program.h"
#include "support/error.h"

namespace takt {
namespace {

bool lies_in_dram(const Program& program, std::int64_t address, std::int64_t bytes) {
  return address >= 0 && bytes >= 0 && address <= program.dram_bytes - bytes;
}

bool parts_cover_axis(const Binding& binding) {
  if (binding.parts.empty()) return true;
  if (std::ssize(binding.parts) > kMostOutputParts || binding.parts_axis < 0 ||
      binding.parts_axis >= std::ssize(binding.shape) || binding.padded_axis >= 0 ||
      binding.host_softmax_axis >= 0) {
    return false;
  }
  std::int64_t left = binding.shape[binding.parts_axis];
  for (const OutputPart& part : binding.parts) {
    if (part.length < 0 || part.length > left) return false;
    left -= part.length;
  }
  return left == 0;
}

bool is_sound(const Program& program, const Binding& binding) {
  const auto known = [](const NumberFormat& format) {
    return static_cast<std::size_t>(format.type) < kElementTypes.size();
  };
  if (!known(binding.stored) || !known(binding.model) ||
      binding.strides.size() != binding.shape.size() ||
      binding.host_softmax_axis >= std::ssize(binding.shape) || !parts_cover_axis(binding) ||
      binding.padded_axis >= std::ssize(binding.shape) ||
      (binding.padded_axis >= 0 &&
       !lies_in_dram(program, binding.count_address, sizeof(std::int32_t)))) {
    return false;
  }
  // In doubles, which cannot overflow and are exact wherever the answer is yes.
  double elements = 1, lowest = static_cast<double>(binding.address), highest = lowest;
  for (std::size_t axis = 0; axis < binding.shape.size(); ++axis) {
    if (binding.shape[axis] < 0) return false;
    const auto length = static_cast<double>(binding.shape[axis]);
    elements *= length;
    (binding.strides[axis] < 0 ? lowest : highest) +=
        (length - 1) * static_cast<double>(binding.strides[axis]);
  }
  return elements == 0 ||
         (elements <= INT32_MAX && lowest >= 0 &&
          highest + size_of(binding.stored.type) <= static_cast<double>(program.dram_bytes));
}

}  // namespace

void check_consistency(const Program& program) {
  if (program.dram_bytes < 0 ||
      program.dram_bytes > std::int64_t{1} << program.config.bus.address_bits ||
      !lies_in_dram(program, program.code_address, std::ssize(program.code))) {
    refuse("its code or its DRAM size is out of range");
  }
  for (const Region& region : program.regions) {
    if (!lies_in_dram(program, region.address, region.bytes) ||
        std::ssize(region.content) > region.bytes) {
      refuse("region '{}' is out of range", region.name);
    }
  }
  for (const auto* bindings : {&program.inputs, &program.outputs}) {
    for (const Binding& binding : *bindings) {
      if (!is_sound(program, binding)) refuse("tensor '{}' is out of range", binding.name);
    }
  }
  const std::vector<std::uint32_t>& owners = program.layer_of_instruction;
  CodeReader reader(Encoding(Hardware(program.config)).framing(), program.code);
  std::size_t count = 0;
  while (count <= owners.size() && !reader.next().empty()) ++count;
  if (count != owners.size() ||
      std::ranges::any_of(owners, [&](auto layer) { return layer >= program.layers.size(); })) {
    refuse("its layers do not match its instructions");
  }
}

}  // namespace takt
