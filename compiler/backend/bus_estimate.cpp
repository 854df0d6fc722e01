#include "compiler/backend/bus_estimate.h"

#include <cmath>

#include "isa/instructions/control_delays.h"

namespace takt {
namespace {

/// For each port. A deeper queue gets the same program; to plan for it gained nothing, and
/// reordered loads by chance.
constexpr std::int64_t kMostPlannedBursts = 8;
/// Typical lengths. The real ones grow with the memories' addresses, which is no reason to tile
/// differently.
constexpr double kDotBits = 700, kTransferBits = 350;
/// From an instruction's release of its unit until the next one asks for the bus.
constexpr double kRestartCycles = delay::kConditionToStart + delay::kStartToRequest;
/// What a MOVE takes beyond its words.
constexpr double kMoveCycles = kScratchpadReadCycles + 3 + delay::kConditionToStart;

/// How many aligned units of a power of two a run touches, on average.
double units_touched(const Runs& runs, std::int64_t unit) {
  const std::int64_t step = std::min(runs.alignment, unit);
  return static_cast<double>(((runs.bytes + step - 1) & -step) + unit - step) /
         static_cast<double>(unit);
}

}  // namespace

BusEstimate::BusEstimate(const Hardware& hardware)
    : word_bytes_(hardware.bus_bytes), burst_bytes_(word_bytes_ * hardware.burst_words) {
  const Config& config = hardware.config;
  const DramConfig& dram = config.dram;
  const double cycles_per_ns = config.frequency_mhz / 1000;
  ports_ = static_cast<double>(config.bus.ports);
  slots_ = ports_ * static_cast<double>(std::min(config.bus.outstanding, kMostPlannedBursts));
  dot_words = std::ceil(kDotBits / 8 / hardware.bus_bytes);
  transfer_words_ = std::ceil(kTransferBits / 8 / hardware.bus_bytes);

  const double refreshing =
      dram.refresh_interval_ns > dram.refresh_ns ? dram.refresh_ns / dram.refresh_interval_ns : 0;
  const double word = hardware.bus_bytes * cycles_per_ns /
                      (dram.bandwidth_gbps * (1 - dram.others_share) * (1 - refreshing));
  read_word_ = word / dram.read_efficiency;
  write_word_ = word / dram.write_efficiency;
  mixed_read_ = std::max(0.0, dram.read_efficiency / dram.mixed_efficiency - 1);
  mixed_write_ = std::max(0.0, dram.write_efficiency / dram.mixed_efficiency - 1);

  const double handshakes = delay::kGrantToAddress + delay::kResponseToGrant +
                            (ports_ > 1 ? delay::kPortToCore + ports_ / 2 : 0);
  read_answer_ = dram.latency_ns * cycles_per_ns + handshakes;
  write_answer_ = std::max<double>(dram.latency_ns * cycles_per_ns * dram.write_latency_ratio,
                                   delay::kGrantToWriteData) +
                  handshakes;
  latency = read_answer_ + dram.row_miss_ns * cycles_per_ns + kRestartCycles;

  const Cut block{static_cast<double>(hardware.block_words), 1};
  const double round_trip = slot_cycles(block, read_answer_);
  code_word_ = {
      .loading = 1,
      .reads = read_word_,
      .slots = round_trip / slots_ / block.words,
      .fetching = (round_trip / block.words + 1) / static_cast<double>(config.fetch.blocks)};
}

BusEstimate::Cut BusEstimate::cut(const Runs& runs) const {
  const auto count = static_cast<double>(runs.count);
  return {count * units_touched(runs, word_bytes_), count * units_touched(runs, burst_bytes_)};
}

/// A burst holds its slot while its beats cross a port, and with several ports while its words
/// cross the core too.
double BusEstimate::slot_cycles(const Cut& cut, double answer) const {
  return cut.bursts * answer + cut.words * std::max(ports_ + (ports_ > 1 ? 1 : 0), read_word_);
}

Traffic BusEstimate::code(double words) const { return words * code_word_; }

Traffic BusEstimate::load(const Runs& runs) const {
  const Cut pieces = cut(runs);
  Traffic traffic{.reads = pieces.words * read_word_,
                  .slots = slot_cycles(pieces, read_answer_) / slots_};
  traffic.loading = std::max(pieces.words, pieces.bursts + kRestartCycles + transfer_words_);
  return traffic + code(transfer_words_);
}

Traffic BusEstimate::store(const Runs& runs) const {
  const Cut pieces = cut(runs);
  Traffic traffic{.writes = pieces.words * write_word_,
                  .slots = slot_cycles(pieces, write_answer_) / slots_};
  // A MOVE waits for the unit, which is held until the last grant.
  traffic.storing = std::max({pieces.words, pieces.bursts + kRestartCycles + transfer_words_,
                              traffic.writes, traffic.slots});
  return traffic + code(transfer_words_);
}

Traffic BusEstimate::move(const Runs& runs) const {
  const auto words = static_cast<double>(
      runs.count * divide_by_power_of_two(runs.bytes + word_bytes_ - 1, word_bytes_));
  return code(transfer_words_) + Traffic{.storing = words + kMoveCycles + transfer_words_};
}

}  // namespace takt
