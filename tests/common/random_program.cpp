#include "tests/common/random_program.h"

#include <cstring>

#include <utility>
#include "support/integer.h"
#include "tests/common/assemble.h"
#include "tests/common/random_dot.h"
#include "tests/common/random_lanes.h"
#include "tests/common/random_rows.h"

namespace takt::test {
namespace {

class RandomProgram {
 public:
  RandomProgram(const Config& config, std::mt19937& random) : hardware_(config), random_(random) {
    data_.resize(2 * kAreaBytes);
    for (std::size_t at = 0; at < data_.size(); at += 4) {
      const std::int32_t word = random_lane_word(random);
      std::memcpy(&data_[at], &word, sizeof word);
    }
    for (int m = 0; m < kMemoryCount; ++m) {
      if (pad(m).bytes > 0 && load_fills(Memory(m))) fillable_.push_back(m);
    }
    for (const int m : fillable_)
      load(m, 0, std::min<std::int64_t>(pad(m).bytes, kAreaBytes), kAreaBytes);
    if (hardware_.alu_lanes > 0) fill_work_memory();
  }

  Program finished() && {
    for (int step = 0; step < 16; ++step) {
      if (has_index(hardware_) && between(0, 7) == 0) add_index();
      if (has_loops(hardware_) && between(0, 7) == 0) add_repeats();
      add_step(Unit(between(0, kUnitCount - 1)));
    }
    Program program = assemble(hardware_.config, code_, round_up(std::ssize(data_), 4096), true);
    const auto read_only = data_.begin() + kAreaBytes;
    program.regions = {
        {"constants", kAreaBytes, data_.end() - read_only, {read_only, data_.end()}, true}};
    program.inputs = {{.name = "results", .shape = {kAreaBytes / 4}, .strides = {4}}};
    return program;
  }

 private:
  /// STOREs write the first area of DRAM, the program's input. LOADs read it and the second.
  static constexpr int kAreaBytes = 8192;
  /// Beside the scratchpads in `users_`.
  static constexpr int kStoredArea = kMemoryCount, kIndexOffset = kStoredArea + 1;
  /// Indexed transfers stay within this much of their unindexed place.
  static constexpr int kIndexReach = 512;
  using Counts = std::array<std::int32_t, kUnitCount>;

  int between(std::int64_t low, std::int64_t high) {
    return static_cast<int>(low + random_() % (high - low + 1));
  }
  const Scratchpad& pad(int memory) const { return hardware_.scratchpad(Memory(memory)); }

  /// Waits for the last user of each space in every other unit. NOPs take the waits past two.
  void add(Instruction instruction, const std::vector<int>& spaces) {
    const int own = index(instruction.unit);
    Counts needed{};
    for (const int space : spaces) {
      for (int u = 0; u < kUnitCount; ++u) needed[u] = std::max(needed[u], users_[space][u]);
    }
    Instruction nop{Opcode::Nop, instruction.unit};
    for (int u = 0, slot = 0; u < kUnitCount; ++u) {
      if (u == own || needed[u] == 0) continue;
      if (slot == 2) {
        nop.waits = std::exchange(instruction.waits, {});
        code_.push_back(nop);
        ++counts_[own];
        slot = 0;
      }
      instruction.waits[slot++] = {Unit(u), needed[u]};
    }
    code_.push_back(instruction);
    ++counts_[own];
    for (const int space : spaces) users_[space][own] = counts_[own];
  }

  void compute(const Instruction& instruction) {
    std::vector<int> spaces;
    for (int role = 0; role < kRoleCount; ++role)
      spaces.push_back(index(memory_of(instruction.unit, Role(role))));
    add(instruction, spaces);
  }

  void load(int memory, std::int64_t address, std::int64_t bytes, std::int64_t far) {
    add({Opcode::Load, Unit::Load,
         Transfer{.memory = memory,
                  .bytes = static_cast<int>(bytes),
                  .rows = 1,
                  .planes = 1,
                  .address = static_cast<int>(address),
                  .far_address = far}},
        {memory});
  }

  void fill_work_memory() {
    compute({Opcode::Map, Unit::Vector,
             Map{.columns = static_cast<int>(hardware_.capacity(Unit::Vector, Role::Work) / 4),
                 .rows = 1,
                 .planes = 1,
                 .immediate = random_lane_word(random_),
                 .a_source = code(Source::Immediate),
                 .b_source = code(Source::Immediate),
                 .y_to_work = 1,
                 .y_type = code(ElementType::I32)}});
  }

  /// Gives the far side rows that do not overlap, forwards or backwards, within `room` bytes.
  bool place_far_side(Transfer& t, std::int64_t room, int granule) {
    const std::int64_t row = t.bytes + granule * between(0, 5), plane = row * t.rows;
    if (plane * t.planes > room) return false;
    const bool backwards = between(0, 3) == 0;
    t.far_row_stride = backwards ? -row : row;
    t.far_plane_stride = plane;
    t.far_address =
        granule * between(0, (room - plane * t.planes) / granule) + (backwards ? plane - row : 0);
    return true;
  }

  bool place_in_area(Transfer& t, int granule) {
    t.indexed = has_offset_ && between(0, 1) == 0 ? 1 : 0;
    const int margin = t.indexed * kIndexReach;
    if (!place_far_side(t, kAreaBytes - 2 * margin, granule)) return false;
    t.far_address += margin;
    return true;
  }

  void add_index() {
    constexpr int kWidestGranule = 64;
    const int count = between(0, 3) == 0 ? between(1, (1 << kIndexBits) - 1) : between(1, 4);
    const int wraps = between(0, 1);
    const std::int32_t value = between(wraps != 0 ? -count : 0, count - 1);
    const std::int64_t at = round_up(std::ssize(data_), kIndexBytes);
    data_.resize(at + kIndexBytes);
    std::memcpy(&data_[at], &value, kIndexBytes);
    const int stride = count > 4 ? 0 : kWidestGranule * between(-2, 2);
    add({Opcode::Index, Unit::Load, Index{at, count, stride, wraps}}, {kIndexOffset});
    has_offset_ = true;
  }

  /// Nested repeats of a LOAD and of NOPs that wait for it, with addresses that advance.
  void add_repeats() {
    const int memory = fillable_[between(0, std::ssize(fillable_) - 1)];
    const int granule = pad(memory).granule, depth = between(1, kMostLoopDepth);
    std::vector<std::array<int, 3>> levels(depth);
    for (auto& level : levels)
      level = {between(3, depth > 2 ? 3 : 7), between(-3, 3), between(0, 1)};
    const auto repeat = [&](const auto& self, int level, int offset) -> void {
      if (level == depth) return load(memory, 0, granule, kAreaBytes + (64 + offset) * granule);
      const auto [turns, step, waits] = levels[level];
      for (int turn = 0; turn < turns; ++turn) {
        self(self, level + 1, offset + turn * step);
        if (waits != 0) add({Opcode::Nop, Unit::Store}, {memory});
      }
    };
    repeat(repeat, 0, 0);
  }

  void add_strided_load() {
    const int memory = fillable_[between(0, std::ssize(fillable_) - 1)],
              granule = pad(memory).granule;
    Transfer t{.memory = memory,
               .bytes = granule * between(1, 40),
               .rows = between(1, 3),
               .planes = between(1, 2)};
    if (!place_far_side(t, pad(memory).bytes, granule)) return;
    std::tie(t.address, t.row_stride, t.plane_stride) =
        std::tuple{t.far_address, t.far_row_stride, t.far_plane_stride};
    if (!place_in_area(t, granule)) return;
    const bool reads_results = between(0, 2) == 0;
    t.far_address += reads_results ? 0 : kAreaBytes;
    add({Opcode::Load, Unit::Load, t},
        {memory, reads_results ? kStoredArea : memory, t.indexed != 0 ? kIndexOffset : memory});
  }

  /// `t` has its near side. The results go to DRAM, and now and then over the link too: to another
  /// unit, or to the buffer and on from there.
  void take_results(Memory memory, Transfer t) {
    t.memory = index(memory);
    const int granule = pad(t.memory).granule;
    if (place_in_area(t, granule))
      add({Opcode::Store, Unit::Store, t}, {t.memory, kStoredArea, kIndexOffset});
    t.indexed = 0;
    const bool to_buffer = memory != kBuffer && pad(index(kBuffer)).bytes > 0 && between(0, 1) == 0;
    t.far_memory = to_buffer ? index(kBuffer) : fillable_[between(0, std::ssize(fillable_) - 1)];
    const bool has_link = Encoding(hardware_).runs(Unit::Store, Opcode::Move);
    if (!has_link || (!to_buffer && between(0, 1) != 0) || pad(t.far_memory).granule > granule ||
        !place_far_side(t, pad(t.far_memory).bytes, granule)) {
      return;
    }
    add({Opcode::Move, Unit::Store, t}, {t.memory, t.far_memory});
    if (!to_buffer) return;
    std::tie(t.address, t.row_stride, t.plane_stride) =
        std::tuple{t.far_address, t.far_row_stride, t.far_plane_stride};
    take_results(kBuffer, t);
  }

  void take_results(Unit unit, const Transfer& t) {
    take_results(memory_of(unit, Role::Output), t);
  }

  void fill(Memory memory, std::int64_t address, const Bytes& content) {
    if (content.empty()) return;
    data_.resize(round_up(std::ssize(data_), std::max(4, pad(index(memory)).granule)));
    load(index(memory), address, std::ssize(content), std::ssize(data_));
    data_.insert(data_.end(), content.begin(), content.end());
  }

  void add_dot(Unit unit) {
    const DotCase drawn = random_dot_case(hardware_, unit, random_);
    for (const auto& [memory, address, content] : drawn.fills) {
      fill(memory, address, content);
    }
    for (const Instruction& instruction : drawn.instructions) compute(instruction);
    const Dot& dot = std::get<Dot>(drawn.instructions.back().operands);
    take_results(unit, {.bytes = dot.channels * size_of(ElementType(dot.output_type)),
                        .rows = dot.columns,
                        .planes = dot.rows,
                        .address = dot.output,
                        .row_stride = dot.output_column_stride,
                        .plane_stride = dot.output_row_stride});
  }

  void add_map(const Instruction& instruction) {
    compute(instruction);
    const Map& map = std::get<Map>(instruction.operands);
    if (map.y_to_work != 0) return;
    take_results(Unit::Vector, {.bytes = map.columns * size_of(ElementType(map.y_type)),
                                .rows = map.rows,
                                .planes = map.planes,
                                .address = map.y,
                                .row_stride = map.y_row_stride,
                                .plane_stride = map.y_plane_stride});
  }

  void add_rows() {
    const auto [pass, records] = random_row_case(hardware_, has_row_table_, random_);
    has_row_table_ = has_row_table_ || pass.load_table != 0;
    fill(memory_of(Unit::Vector, Role::Parameters), pass.parameters, records);
    compute({Opcode::Row, Unit::Vector, pass});
    if (!folds(pass)) {
      return take_results(Unit::Vector, {.bytes = pass.columns,
                                         .rows = pass.rows,
                                         .planes = 1,
                                         .address = pass.y,
                                         .row_stride = pass.y_row_stride});
    }
    const int word = code(ElementType::I32);
    add_map({Opcode::Map, Unit::Vector,
             Map{.columns = 1,
                 .rows = pass.rows,
                 .planes = 1,
                 .a_source = code(Source::Work),
                 .a_type = word,
                 .a = pass.y,
                 .a_row_stride = pass.y_row_stride,
                 .b_source = code(Source::Immediate),
                 .y_type = word,
                 .y_row_stride = 4}});
  }

  void add_custom(const Instruction& instruction) {
    compute(instruction);
    const Custom& custom = std::get<Custom>(instruction.operands);
    take_results(Unit::Custom,
                 {.bytes = custom.elements * size_of(hardware_.config.custom.data_type),
                  .rows = 1,
                  .planes = 1,
                  .address = custom.y});
  }

  void add_step(Unit unit) {
    if (unit == Unit::Load || !hardware_.has(unit)) return add_strided_load();
    if (unit == Unit::Store) return add({Opcode::Nop, unit}, {between(0, kStoredArea)});
    if (unit == Unit::Custom) return add_custom(random_custom(hardware_, random_).value());
    if (unit == Unit::Vector && has_rows(hardware_) && between(0, 2) == 0) return add_rows();
    if (unit == Unit::Vector && hardware_.alu_lanes > 0 && between(0, 1) == 0)
      return add_map(random_map(hardware_, random_).value());
    add_dot(unit);
  }

  const Hardware hardware_;
  std::mt19937& random_;
  Bytes data_;
  std::vector<int> fillable_;
  std::vector<Instruction> code_;
  Counts counts_{};
  std::array<Counts, kIndexOffset + 1> users_{};
  bool has_offset_ = false, has_row_table_ = false;
};

}  // namespace

Program random_program(const Config& config, std::mt19937& random) {
  return RandomProgram(config, random).finished();
}

}  // namespace takt::test
