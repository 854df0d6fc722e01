#include "isa/instructions/activity.h"

#include <algorithm>

#include "isa/instructions/packed_weights.h"
#include "support/integer.h"

namespace takt {
namespace {

constexpr int kAluWordBytes = 4;
/// Operands a and b each read their own copy.
constexpr int kWorkCopies = 2;

class ActivityCounter {
 public:
  ActivityCounter(const Hardware& hardware, const Instruction& instruction, Activity& activity)
      : hardware_(hardware),
        opcode_(instruction.opcode),
        unit_(instruction.unit),
        activity_(activity) {}

  void operator()(const Nothing& /*nop*/) const {}
  void operator()(const Index& /*index*/) const {}

  void operator()(const Transfer& t) const {
    const std::int64_t bytes = std::int64_t{t.planes} * t.rows * t.bytes;
    MemoryActivity& near = activity_.memories[t.memory];
    (opcode_ == Opcode::Load ? near.written_bytes : near.read_bytes) += bytes;
    if (opcode_ == Opcode::Move) activity_.memories[t.far_memory].written_bytes += bytes;
  }

  void operator()(const Dot& d) const {
    const Engine& engine = hardware_.engine(unit_);
    // A 16-bit operand takes two lanes and two taps.
    const std::int64_t width = engine.wide ? size_of(ElementType(d.input_type)) : 1;
    const std::int64_t pixels = std::int64_t{d.rows} * d.columns, lanes = d.channels * width;
    const std::int64_t runs = std::int64_t{d.kernel_rows} * d.runs;
    const std::int64_t groups = ceil_div(lanes, engine.threads);
    const bool weighs = d.reduction == code(Reduction::Weighted);
    (weighs ? own().macs : own().lane_operations) += pixels * d.channels * runs * d.run_length;
    read(Role::Input, pixels * groups * runs * ceil_div(d.run_length * width, engine.taps));
    if (weighs) {
      read(Role::Weights,
           ceil_div(pixels, d.block_pixels) * groups * weight_rows(engine, d) * width);
    }
    if (d.load_table != 0) read(Role::Parameters, table_entries(d.lookup));
    if (d.hold != 0) return;

    own().results += pixels * d.channels;
    memory(Role::Output).written_bytes +=
        packed_bytes(ElementType(d.output_type), pixels * d.channels);
    const bool bare = !is_float(engine.format.input) && d.output_type == code(ElementType::I32);
    const std::int64_t passes = bare ? size_of(ElementType::I32) / width : 1;
    const std::int64_t slices =
        lanes / engine.threads * ceil_div(engine.threads, engine.requantisers) +
        ceil_div(lanes % engine.threads, engine.requantisers);
    if (d.reduction != code(Reduction::Maximum)) read(Role::Parameters, pixels * slices * passes);
    if (d.lookup == code(Lookup::Residual)) read(Role::Residual, pixels * slices * passes);
  }

  void operator()(const Map& m) const {
    const std::int64_t rows = std::int64_t{m.planes} * m.rows;
    const std::int64_t steps =
        rows * (opcode_ == Opcode::Gather ? m.columns : ceil_div(m.columns, hardware_.alu_lanes));
    own().lane_operations += rows * m.columns;
    for (const auto& [source, role] :
         {std::pair(m.a_source, Role::Input), {m.b_source, Role::Weights}}) {
      if (source == code(Source::Memory)) read(role, steps);
      if (source == code(Source::Work)) read(Role::Work, steps);
    }
    const std::int64_t bytes = packed_bytes(ElementType(m.y_type), rows * m.columns);
    if (m.y_to_work != 0) {
      memory(Role::Work).written_bytes += kWorkCopies * bytes;
    } else {
      memory(Role::Output).written_bytes += bytes;
    }
  }

  void operator()(const RowPass& r) const {
    const std::int64_t elements = std::int64_t{r.rows} * r.columns;
    const std::int64_t steps = r.rows * ceil_div(r.columns, hardware_.row_lanes);
    own().lane_operations += elements;
    read(Role::Input, steps + (r.load_table != 0 ? kRowTableWords : 0));
    if (r.term == code(RowTerm::Product)) read(Role::Weights, steps);
    if (r.per_row != 0) read(Role::Work, kWorkCopies * steps);
    if (r.result == code(RowResult::ByColumn)) read(Role::Parameters, steps);
    if (folds(r)) {
      memory(Role::Work).written_bytes += std::int64_t{r.rows} * kWorkCopies * kAluWordBytes;
    } else {
      own().results += elements;
      memory(Role::Output).written_bytes += elements;
    }
  }

  void operator()(const Custom& c) const {
    own().lane_operations += c.elements;
    // Both operands are read, even for a function of one.
    read(Role::Input, ceil_div(c.elements, hardware_.custom_lanes));
    read(Role::Weights, ceil_div(c.elements, hardware_.custom_lanes));
    memory(Role::Output).written_bytes +=
        packed_bytes(hardware_.config.custom.data_type, c.elements);
  }

 private:
  UnitActivity& own() const { return activity_.units[index(unit_)]; }
  MemoryActivity& memory(Role role) const {
    return activity_.memories[index(memory_of(unit_, role))];
  }
  void read(Role role, std::int64_t reads) const {
    memory(role).read_bytes += reads * port_bytes(role);
  }

  /// Of the unit's own port for reading a scratchpad.
  std::int64_t port_bytes(Role role) const {
    if (unit_ == Unit::Custom) {
      return packed_bytes(hardware_.config.custom.data_type, hardware_.custom_lanes);
    }
    const Engine& engine = hardware_.engine(unit_);
    const std::int64_t alu = engine.per_lane ? hardware_.alu_lanes * kAluWordBytes : 0;
    switch (role) {
      case Role::Input:
        return std::max(
            alu, packed_bytes(engine.format.input, engine.per_lane ? engine.threads : engine.taps));
      case Role::Weights: return std::max(alu, packed_bytes(engine.format.weight, engine.threads));
      case Role::Parameters: return std::int64_t{engine.requantisers} * engine.parameter_bytes;
      case Role::Work: return alu;
      case Role::Residual: return engine.requantisers;
      case Role::Output:
      case Role::Buffer: break;
    }
    return 0;
  }

  const Hardware& hardware_;
  Opcode opcode_;
  Unit unit_;
  Activity& activity_;
};

}  // namespace

DramActivity& DramActivity::operator+=(const DramActivity& other) {
  read_bytes += other.read_bytes;
  written_bytes += other.written_bytes;
  activations += other.activations;
  return *this;
}

DramActivity Activity::dram() const {
  DramActivity all = weights;
  all += tensors;
  return all += code;
}

Activity& Activity::operator+=(const Activity& other) {
  for (int u = 0; u < kUnitCount; ++u) {
    units[u].macs += other.units[u].macs;
    units[u].lane_operations += other.units[u].lane_operations;
    units[u].results += other.units[u].results;
  }
  for (int m = 0; m < kMemoryCount; ++m) {
    memories[m].read_bytes += other.memories[m].read_bytes;
    memories[m].written_bytes += other.memories[m].written_bytes;
  }
  weights += other.weights;
  tensors += other.tensors;
  code += other.code;
  return *this;
}

void add_activity(const Hardware& hardware, const Instruction& instruction, Activity& activity) {
  std::visit(ActivityCounter(hardware, instruction, activity), instruction.operands);
}

}  // namespace takt
