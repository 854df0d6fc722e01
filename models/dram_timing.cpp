#include "models/dram_timing.h"

#include <algorithm>
#include <cmath>

namespace takt {
namespace {

/// Rounds up, but not on account of floating-point error.
std::int64_t whole(double value) { return static_cast<std::int64_t>(std::ceil(value - 1e-6)); }

}  // namespace

DramCycles::DramCycles(const Config& config)
    : port_byte_ticks((1 << kTickBits) / (config.bus.bits / 8)),
      banks(config.dram.banks),
      row_shift(bits_for(config.dram.row_bytes - 1)) {
  const DramConfig& dram = config.dram;
  const auto cycles = [&](double ns) { return whole(ns * config.frequency_mhz / 1000); };
  const auto ticks = [&](double ns) { return cycles(std::ldexp(ns, kTickBits)); };
  const auto per_byte = [&](double efficiency) {
    return ticks(1 / (dram.bandwidth_gbps * efficiency * (1 - dram.others_share)));
  };
  read_latency = std::max<Cycle>(1, cycles(dram.latency_ns));
  write_latency = cycles(dram.latency_ns * dram.write_latency_ratio);
  answer_ticks = {(read_latency - 1) << kTickBits, write_latency << kTickBits};
  for (const bool write : {false, true}) {
    const double alone = write ? dram.write_efficiency : dram.read_efficiency;
    byte_ticks[false][write] = per_byte(alone);
    byte_ticks[true][write] = per_byte(std::min(alone, dram.mixed_efficiency));
  }
  row_miss = ticks(dram.row_miss_ns);
  turnaround = ticks(dram.turnaround_ns);
  lookahead = ticks(dram.lookahead_ns);
  refresh = ticks(dram.refresh_ns);
  refresh_interval = ticks(dram.refresh_interval_ns);
}

Cycle DramCycles::longest_wait(std::int64_t bytes) const {
  const Ticks transfer = bytes * std::ranges::max(byte_ticks[true]);
  return std::max(read_latency, write_latency) +
         whole_cycles(refresh + turnaround + row_miss * (1 + (bytes >> row_shift)) + transfer);
}

DramTiming::DramTiming(const Config& config)
    : cycles_(config),
      banks_(cycles_.banks),
      next_refresh_(cycles_.refresh > 0 && cycles_.refresh_interval > 0 ? cycles_.refresh_interval
                                                                        : INT64_MAX) {}

DramTiming::Ticks DramTiming::serve_rows(std::int64_t address, std::int64_t end, Ticks arrival,
                                         Ticks time, Ticks per_byte, int& activations) {
  std::int64_t row = address >> cycles_.row_shift;
  const auto row_end = [&] { return std::min(end, (row + 1) << cycles_.row_shift); };
  time = serve_row(row, arrival, time, (row_end() - address) * per_byte, activations);
  while (row_end() < end) {
    address = ++row << cycles_.row_shift;
    serve_row(row, arrival, free_, (row_end() - address) * per_byte, activations);
  }
  return time;
}

DramTiming::Ticks DramTiming::after_refresh(Ticks begin) {
  const Ticks due = round_down(begin, cycles_.refresh_interval);
  const Ticks end = std::max(due, free_) + cycles_.refresh;
  next_refresh_ = due + cycles_.refresh_interval;
  Batches closed;
  closed.recent[0].end = end;
  std::ranges::fill(banks_, closed);
  return std::max(begin, end);
}

}  // namespace takt
