#include "compiler/backend/emitter.h"

#include <algorithm>
#include <memory>
#include <numeric>
#include <utility>

#include "support/error.h"
#include "support/integer.h"
#include "support/large_buffer.h"

namespace takt {
namespace {

/// Slots that go round a whole scratchpad repeat their addresses too seldom for a loop. So once a
/// lap has shown that none is reused, a long layer takes turns between this many. Short layers keep
/// the whole ring, which lets them overlap their neighbours.
constexpr int kSlotsInShortLap = 2;
constexpr double kLongLayer = 2048;

/// Of a long layer's computing instructions: how many show what else it takes.
constexpr double kSampleInstructions = 4096, kSampledLayer = 8 * kSampleInstructions;
/// A layer's first tiles load more than its later ones, and a guess must not refuse what would fit.
constexpr double kSampleDiscount = 0.9;

/// Room for most networks' weights, and for the DRAM image that `take_dram_image` makes in it.
constexpr std::int64_t kFewWeights = 1 << 20, kRoomForWeights = 256 << 20;

/// The MOVE that stands for a LOAD or STORE whose far side is the buffer.
Transfer as_move(Opcode opcode, Transfer t) {
  t.far_memory = index(kBuffer);
  t.far_address -= kBufferBase;
  if (opcode == Opcode::Store) return t;
  const auto exchange_sides = [](std::int32_t& near, std::int64_t& far) {
    near = static_cast<std::int32_t>(std::exchange(far, near));
  };
  std::swap(t.memory, t.far_memory);
  exchange_sides(t.address, t.far_address);
  exchange_sides(t.row_stride, t.far_row_stride);
  exchange_sides(t.plane_stride, t.far_plane_stride);
  return t;
}

}  // namespace

bool takes_short_laps(const Hardware& hardware, double instructions) {
  return has_loops(hardware) && (instructions >= kLongLayer || code_is_scarce(hardware));
}

void Emitter::notice_length(double instructions) {
  if (instructions >= kLongProgram && on_long_program) std::exchange(on_long_program, nullptr)();
}

void Emitter::expect_instructions(double count, Unit unit) {
  budget_.expect(layer_, unit, count);
  notice_length(count);
  if (count >= kLongLayer) long_layer_ = layer_;
  if (mode_ != Mode::Foresee || count < kSampledLayer) return;
  if (sample_ && sample_->layer == layer_ && sample_->before == budget_.by_unit()) {
    // It has emitted nothing since it last spoke, so it is rehearsing, which takes as long.
    if (count < kLongProgram) return;
    budget_.spend(layer_, unit, static_cast<std::int64_t>(count));
    throw LayerForeseen{};
  }
  sample_ = {layer_, unit, count, budget_.by_unit()};
}

void Emitter::extrapolate_sample() {
  const InstructionBudget::Counts now = budget_.by_unit();
  const auto sampled = [&, before = sample_->before](int unit) {
    return static_cast<double>(now[unit] - before[unit]);
  };
  if (sampled(index(sample_->unit)) < kSampleInstructions) return;
  const double repeats = sample_->count / kSampleInstructions - 1;
  const Unit computing = std::exchange(sample_, std::nullopt)->unit;
  for (int u = kUnitCount - 1; u >= 0; --u) {
    const double rest = sampled(u) * repeats * (Unit(u) == computing ? 1 : kSampleDiscount);
    if (rest > 0) budget_.spend(layer_, Unit(u), static_cast<std::int64_t>(rest));
  }
  throw LayerForeseen{};
}

void Emitter::expect_dram(std::int64_t bytes) const {
  const std::int64_t bits = hardware_.config.bus.address_bits;
  if (bytes <= std::int64_t{1} << bits) return;
  refuse(
      "the network needs {} bytes of DRAM, more than {} address bits reach; raise bus.address_bits",
      bytes, bits);
}

void Emitter::emit(Opcode opcode, Unit unit, const Operands& operands) {
  budget_.spend(layer_, unit);
  notice_length(static_cast<double>(budget_.total()));
  if (sample_ && sample_->layer == layer_) extrapolate_sample();
  if (mode_ == Mode::Assemble) assembler_.add(opcode, unit, operands, layer_);
}

void Emitter::credit(std::uint32_t layer, Unit unit) { budget_.spend(layer, unit, 0); }

Slot Emitter::allocate(Memory memory, std::int64_t bytes) {
  const Scratchpad& pad = hardware_.scratchpad(memory);
  if (bytes > pad.bytes) {
    refuse("{} holds {} bytes and a tile needs {}; make it larger", name_of(memory), pad.bytes,
           bytes);
  }
  const int alignment = slot_alignment(pad);
  const std::int64_t half = round_down(pad.bytes / 2, alignment);
  Ring& ring = rings_[index(memory)];
  if (std::exchange(ring.layer, layer_) != layer_) ring.laps_without_reuse = 0;
  const std::int64_t lap = round_down(std::max<std::int64_t>(ring.position - 1, 0), pad.bytes);
  std::int64_t address = round_up(ring.position - lap, alignment);
  if (bytes <= half && address < half && address + bytes > half) address = half;
  const bool wants_loops =
      has_loops(hardware_) && (long_layer_ == layer_ || code_is_scarce(hardware_));
  // The first lap of a layer may have begun in the layer before.
  const bool cuts_lap = wants_loops && ring.laps_without_reuse > 1 &&
                        ring.slots >= kSlotsInShortLap && bytes <= ring.last_address;
  const bool wraps = address + bytes > pad.bytes || cuts_lap;
  if (wraps) {
    ring.slots = 0;
    ++ring.laps_without_reuse;
  }
  ++ring.slots;
  const std::int64_t start = lap + (wraps ? pad.bytes : address);
  ring.position = start + bytes;
  ring.last_address = start % pad.bytes;
  return {memory, static_cast<std::int32_t>(ring.last_address), start};
}

bool Emitter::intact(const Slot& slot) {
  Ring& ring = rings_[index(slot.memory)];
  if (slot.position < 0 ||
      ring.position - slot.position > hardware_.scratchpad(slot.memory).bytes) {
    return false;
  }
  ring.laps_without_reuse = 0;
  return true;
}

void Emitter::load(const View& from, Memory memory, std::int64_t address, const Shape& strides) {
  transfer(Opcode::Load, memory, address, strides, from);
}

void Emitter::store(Memory memory, std::int64_t address, const View& to, const Shape& strides) {
  transfer(Opcode::Store, memory, address, strides, to, indexes_stores_);
}

void Emitter::store_from_buffer(const View& from, const View& to) {
  store(kBuffer, from.address - kBufferBase, to, from.strides);
}

void Emitter::with_indexed_stores(const std::function<void()>& work) {
  indexes_stores_ = true;
  const std::unique_ptr<bool, void (*)(bool*)> restore(&indexes_stores_,
                                                       [](bool* flag) { *flag = false; });
  work();
}

void Emitter::set_index(const Index& index) {
  if (!has_index(hardware_)) refuse("an address that comes from data needs bus.indexed");
  if (index.count >> kIndexBits != 0) {
    refuse("its table has {} entries, and INDEX takes fewer than {}", index.count, 1 << kIndexBits);
  }
  emit(Opcode::Index, Unit::Load, index);
}

void Emitter::load_indexed(const View& from, Memory memory, std::int64_t address,
                           const Shape& strides) {
  transfer(Opcode::Load, memory, address, strides, from, true);
}

void Emitter::store_indexed(Memory memory, std::int64_t address, const View& to,
                            const Shape& strides) {
  transfer(Opcode::Store, memory, address, strides, to, true);
}

void Emitter::move(Memory from, std::int64_t from_address, Memory to, std::int64_t to_address,
                   std::int64_t bytes) {
  emit(Opcode::Move, Unit::Store,
       Transfer{.memory = index(from),
                .far_memory = index(to),
                .bytes = static_cast<std::int32_t>(bytes),
                .rows = 1,
                .planes = 1,
                .address = static_cast<std::int32_t>(from_address),
                .far_address = to_address});
}

void Emitter::transfer(Opcode opcode, Memory memory, std::int64_t address, const Shape& strides,
                       const View& far, bool indexed) {
  if (far.size() == 0) return;
  if (far.address < kBufferBase) expect_dram(far.address);
  std::int64_t bytes = size_of(far.type);
  if (strides.empty()) {
    dense_strides_.resize(far.shape.size());
    std::exclusive_scan(far.shape.rbegin(), far.shape.rend(), dense_strides_.rbegin(), bytes,
                        std::multiplies());
  }
  std::vector<PairedAxis>& axes = axes_;
  merge_axes(far.shape, strides.empty() ? dense_strides_ : strides, far.strides, axes);
  if (!axes.empty() && axes.back().stride == bytes && axes.back().other_stride == bytes) {
    bytes *= axes.back().count;
    axes.pop_back();
  }
  while (axes.size() < 2) axes.insert(axes.begin(), {1, 0, 0});

  const auto walk = [&](const auto& self, std::size_t depth, std::int64_t near_at,
                        std::int64_t far_at) -> void {
    const PairedAxis& axis = axes[depth];
    if (depth + 2 < axes.size()) {
      for (std::int64_t i = 0; i < axis.count; ++i) {
        self(self, depth + 1, near_at + i * axis.stride, far_at + i * axis.other_stride);
      }
      return;
    }
    const PairedAxis& row = axes.back();
    const std::int64_t most = hardware_.largest_count();
    for (std::int64_t p = 0; p < axis.count; p += most) {
      for (std::int64_t r = 0; r < row.count; r += most) {
        const Transfer runs{
            .memory = index(memory),
            .bytes = static_cast<std::int32_t>(bytes),
            .rows = static_cast<std::int32_t>(std::min(most, row.count - r)),
            .planes = static_cast<std::int32_t>(std::min(most, axis.count - p)),
            .address = static_cast<std::int32_t>(near_at + p * axis.stride + r * row.stride),
            .row_stride = static_cast<std::int32_t>(row.stride),
            .plane_stride = static_cast<std::int32_t>(axis.stride),
            .far_address = far_at + p * axis.other_stride + r * row.other_stride,
            .far_row_stride = row.other_stride,
            .far_plane_stride = axis.other_stride,
            .indexed = indexed ? 1 : 0};
        if (indexed && is_in_buffer(far)) throw std::logic_error("only DRAM can be indexed");
        if (is_in_buffer(far)) {
          emit(Opcode::Move, Unit::Store, as_move(opcode, runs));
        } else {
          emit(opcode, opcode == Opcode::Load ? Unit::Load : Unit::Store, runs);
        }
      }
    }
  };
  walk(walk, 0, address, far.address);
}

std::int64_t Emitter::step_constant(std::int64_t bytes,
                                    const std::function<void(std::span<std::uint8_t>)>& fill,
                                    const std::string& region_name) {
  std::vector<StepConstant>& own = step_constants_[layer_];
  const std::vector<StepConstant>& first = step_constants_[assembler_.first_alike(layer_)];
  const auto serves = [&](const StepConstant& earlier) {
    if (earlier.bytes != bytes || !with_values_) return earlier.bytes == bytes;
    // The layers that are fused into the two could still differ.
    Bytes wanted(bytes);
    fill(wanted);
    const std::int64_t place = earlier.address - kConstants;
    const Bytes& region = constants_[place / Assembler::kRegionSpan].content;
    return std::equal(wanted.begin(), wanted.end(),
                      region.begin() + place % Assembler::kRegionSpan);
  };
  const bool is_stored = own.size() < first.size() && serves(first[own.size()]);
  own.push_back(
      {is_stored ? first[own.size()].address : constant(bytes, fill, region_name), bytes});
  return own.back().address;
}

std::int64_t Emitter::constant(std::int64_t bytes,
                               const std::function<void(std::span<std::uint8_t>)>& fill,
                               const std::string& region_name) {
  const std::int64_t at =
      std::ranges::find(constants_, region_name, &Region::name) - constants_.begin();
  if (at == std::ssize(constants_)) constants_.push_back({.name = region_name, .constant = true});
  Region& region = constants_[at];
  const std::int64_t offset = round_up(region.bytes, std::max(hardware_.bus_bytes, 8));
  region.bytes = offset + bytes;
  expect_dram(region.bytes);
  if (with_values_) {
    resize_large(region.content, region.bytes, region.bytes > kFewWeights ? kRoomForWeights : 0);
    fill(std::span(region.content).subspan(offset));
  }
  return kConstants + at * Assembler::kRegionSpan + offset;
}

bool Emitter::keeps_table(Unit unit, const std::string& name) {
  // Other lowerings use the vector unit's table too.
  return std::exchange(tables_[index(unit)], name) == name && !name.empty() && unit != Unit::Vector;
}

void Emitter::finish(std::int64_t first_free, Program& program) && {
  if (budget_.total() == 0) emit(Opcode::Nop, Unit::Load, Nothing{});
  const std::int64_t alignment =
      std::max<std::int64_t>(hardware_.bus_bytes * hardware_.burst_words, 8);
  for (Region& region : constants_) {
    region.address = round_up(first_free, alignment);
    first_free = region.address + region.bytes;
  }
  expect_dram(first_free);
  std::move(assembler_).finish(constants_, program);

  for (Region& region : constants_) {
    if (region.bytes > 0) program.regions.push_back(std::move(region));
  }
  program.code_address = round_up(first_free, alignment);
  program.regions.push_back({"instructions", program.code_address, std::ssize(program.code)});
  program.dram_bytes = round_up(program.code_address + std::ssize(program.code), alignment);
  expect_dram(program.dram_bytes);
}

}  // namespace takt
