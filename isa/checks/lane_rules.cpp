// The rules of MAP, GATHER and CUSTOM.
#include <bit>

#include "isa/checks/rules.h"
#include "isa/config/scale_range.h"
#include "isa/instructions/custom_function.h"
#include "isa/instructions/map_operation.h"
#include "support/error.h"

namespace takt {
namespace {

constexpr int kLaneBytes = 4;

struct LaneOperand {
  char name;
  Role role;
  std::int32_t source, type, repeats, first, row_stride, plane_stride;

  bool is_stored() const { return source == code(Source::Memory) || source == code(Source::Work); }

  void check_type(const Hardware& hardware) const {
    if (!is_stored()) return;
    const auto element = ElementType(type);
    if (!hardware.knows(element) || bits_of(element) < 8 || size_of(element) > kLaneBytes) {
      refuse("{} is {}, which a lane cannot hold", name, info(element).name);
    }
    const bool aligned = (first | row_stride | plane_stride) % kLaneBytes == 0;
    if (source == code(Source::Work) && (size_of(element) != kLaneBytes || !aligned)) {
      refuse("{} is in vector.work, which holds only aligned 32-bit words", name);
    }
  }

  void check_bounds(const Hardware& hardware, const Map& map) const {
    if (!is_stored()) return;
    const std::int64_t bytes = packed_bytes(ElementType(type), repeats != 0 ? 1 : map.columns);
    check_inside(hardware,
                 memory_of(Unit::Vector, source == code(Source::Work) ? Role::Work : role),
                 {first, bytes, map.rows, row_stride, map.planes, plane_stride});
  }
};

void check_lane_shifts(const Custom& custom) {
  PropertyWords words;
  for (std::size_t i = 0; i < words.size(); ++i) words[i] = custom.*kCustomProperties[i];
  const auto shifts = std::bit_cast<IntegerLaneProperties>(words).shift;
  for (int i = custom.function == kAdditionFunction ? 0 : 2; i < 3; ++i) {
    if (shifts[i] < kSmallestShift || shifts[i] > (i < 2 ? 0 : kLargestShift)) {
      refuse("its shift {} is {}, which is out of range", i, int{shifts[i]});
    }
  }
}

}  // namespace

void check_map(const Hardware& hardware, Opcode opcode, const Map& m) {
  const bool gathers = opcode == Opcode::Gather;
  const MapOperationInfo& operation = kMapOperations[m.operation];
  const std::string_view key = missing_key(hardware, gathers ? AluBlock::Tables : operation.block);
  if (!key.empty()) refuse("{} needs {}", gathers ? info(opcode).name : operation.name, key);

  const LaneOperand a{'a',         Role::Input, m.a_source,     m.a_type,
                      m.a_repeats, m.a,         m.a_row_stride, m.a_plane_stride};
  const LaneOperand b{'b',         Role::Weights, m.b_source,     m.b_type,
                      m.b_repeats, m.b,           m.b_row_stride, m.b_plane_stride};
  const LaneOperand y{'y',
                      Role::Output,
                      code(m.y_to_work != 0 ? Source::Work : Source::Memory),
                      m.y_type,
                      0,
                      m.y,
                      m.y_row_stride,
                      m.y_plane_stride};
  if (gathers && !a.is_stored()) refuse("its table is in neither vector.input nor vector.work");
  for (const LaneOperand* operand : {&a, &b, &y}) {
    operand->check_type(hardware);
    // Data decide where a table is read, and an element outside its scratchpad is zero.
    if (!gathers || operand != &a) operand->check_bounds(hardware, m);
  }
}

void check_custom(const Hardware& hardware, const Custom& custom) {
  const CustomConfig& config = hardware.config.custom;
  const std::int64_t layer = custom.function - kFirstLayerFunction;
  const bool built = custom.function == kAdditionFunction ? config.addition
                     : custom.function == kMultiplicationFunction
                         ? config.multiplication
                         : layer >= 0 && layer < std::ssize(config.layers);
  if (!built) refuse("the custom module has no function {}", custom.function);
  if (custom.elements == 0) refuse("it is empty");
  if (layer < 0 && !is_float(config.data_type)) check_lane_shifts(custom);

  const std::int64_t size = size_of(config.data_type);
  const auto check_operand = [&](Role role, std::int64_t address) {
    if (address % size != 0) refuse("an address is no multiple of {}", size);
    check_inside(hardware, memory_of(Unit::Custom, role), address,
                 address + custom.elements * size);
  };
  check_operand(Role::Input, custom.x0);
  if (layer < 0 || config.layers[layer].inputs == 2) check_operand(Role::Weights, custom.x1);
  check_operand(Role::Output, custom.y);
}

}  // namespace takt
