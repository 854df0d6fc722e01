// When the modelled DRAM serves each burst. The TLM memory and the RTL's benches all follow it.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "isa/config/config.h"
#include "support/integer.h"

namespace takt {

/// A config's `dram` in cycles of its clock, or in ticks, which are fractions of a cycle.
struct DramCycles {
  explicit DramCycles(const Config& config);

  using Ticks = std::int64_t;
  static constexpr int kTickBits = 16;

  static Cycle whole_cycles(Ticks ticks) { return (ticks + (1 << kTickBits) - 1) >> kTickBits; }
  /// No burst of this size waits longer for an idle DRAM.
  Cycle longest_wait(std::int64_t bytes) const;

  Cycle read_latency, write_latency;
  std::array<std::array<Ticks, 2>, 2> byte_ticks{};  // by whether it is mixed, and a write
  Ticks row_miss, turnaround, lookahead, refresh, refresh_interval;
  Ticks port_byte_ticks;
  std::array<Ticks, 2> answer_ticks{};  // after the bytes of a read, and of a write, have moved
  std::int64_t banks;
  int row_shift;
};

struct DramAnswer {
  Cycle done = 0;       // of a read's last beat, or of a write's response, if its port is free
  int activations = 0;  // rows opened
};

/// Serves the bursts of all ports in the order in which it is told of them.
class DramTiming {
 public:
  explicit DramTiming(const Config& config);

  /// For a burst of whole beats whose address is on the bus in cycle `now`.
  DramAnswer access(Cycle now, std::int64_t address, std::int64_t bytes, bool write);
  /// After an `access` of a power of two of bytes: how many bursts of that size could follow it in
  /// its row and direction, and change neither batch nor efficiency.
  std::int64_t room_to_continue(std::int64_t address, std::int64_t bytes, bool write) const;
  /// Serves up to `count` of those as `access` would, in far fewer steps, and stops at a refresh.
  /// `answered(done)` gives the cycle of the next one's address, or none to stop. Returns how many.
  template <typename Answered>
  std::int64_t continue_row(Cycle now, std::int64_t address, std::int64_t bytes, bool write,
                            std::int64_t count, const Answered& answered);
  bool is_idle(Cycle now) const { return free_ <= now << DramCycles::kTickBits; }

 private:
  using Ticks = DramCycles::Ticks;

  /// A controller reorders its queue so that bursts of one direction, or to one row, go together.
  /// The model keeps the order, but spares a burst the change if it came in time to join such a
  /// batch.
  struct Batches {
    struct Batch {
      std::int64_t key = -1;
      Ticks end = 0;
    };
    /// For another key than the current one. If the burst joins none, it begins the current batch.
    bool join(std::int64_t key, Ticks arrival, Ticks duration) {
      for (Batch& batch : recent) {
        if (batch.key != key || arrival > batch.end) continue;
        batch.end += duration;
        return true;
      }
      recent = {{{key}, recent[0], recent[1], recent[2]}};
      return false;
    }
    void served(std::int64_t key, Ticks end) {
      if (recent[0].key == key) recent[0].end = end;
    }
    std::array<Batch, 4> recent{};  // the current one first
  };

  /// The same for the two directions, where only the last batch of each can still be joined.
  struct Directions {
    bool join(bool write, Ticks arrival, Ticks duration) {
      if (write == writing) return true;
      if (arrival > end[write]) {
        writing = write;
        return false;
      }
      end[write] += duration;
      return true;
    }
    void served(bool write, Ticks time) {
      if (write == writing) end[write] = time;
    }
    bool writing = false;  // it begins ready to read
    std::array<Ticks, 2> end{0, -1};
  };

  /// Traffic is mixed while a byte goes one way for every so many that go the other.
  static constexpr std::int64_t kMostMixedRatio = 8;

  Ticks after_refresh(Ticks begin);
  /// For a row that is not its bank's current one: when its bytes can move, from `time` on.
  Ticks change_row(Batches& bank, std::int64_t row, Ticks arrival, Ticks time, Ticks duration,
                   int& activations) const;
  /// Moves bytes of one row for `duration`, from `time` on or once the row is open. Returns when.
  Ticks serve_row(std::int64_t row, Ticks arrival, Ticks time, Ticks duration, int& activations);
  /// The same for bytes of several rows. Returns when the first move.
  Ticks serve_rows(std::int64_t address, std::int64_t end, Ticks arrival, Ticks time,
                   Ticks per_byte, int& activations);
  /// From when the first of a burst's bytes move to its answer, if they all move in `duration`.
  Ticks to_answer(std::int64_t bytes, Ticks duration, bool write) const {
    // A memory slower than a port gathers a burst, then sends it without gaps.
    return std::max(duration, bytes * cycles_.port_byte_ticks) + cycles_.answer_ticks[write];
  }

  DramCycles cycles_;
  Directions directions_;
  std::vector<Batches> banks_;
  std::array<std::int64_t, 2> mixed_bytes_{};  // of reads, and of writes, that will count as mixed
  Ticks free_ = 0, next_refresh_;
};

// A sweep spends much of its time in what follows.
inline DramTiming::Ticks DramTiming::change_row(Batches& bank, std::int64_t row, Ticks arrival,
                                                Ticks time, Ticks duration,
                                                int& activations) const {
  if (bank.join(row, arrival, duration)) return time;
  ++activations;
  // A bank opens a row as soon as it is done with the last, while other banks move data.
  return std::max(time, std::max(arrival, bank.recent[1].end) + cycles_.row_miss);
}

[[gnu::always_inline]] inline DramTiming::Ticks DramTiming::serve_row(std::int64_t row,
                                                                      Ticks arrival, Ticks time,
                                                                      Ticks duration,
                                                                      int& activations) {
  Batches& bank = banks_[row & (cycles_.banks - 1)];
  if (bank.recent[0].key != row) time = change_row(bank, row, arrival, time, duration, activations);
  free_ = time + duration;
  bank.served(row, free_);
  return time;
}

[[gnu::always_inline]] inline DramAnswer DramTiming::access(Cycle now, std::int64_t address,
                                                            std::int64_t bytes, bool write) {
  const bool mixed = mixed_bytes_[write] > 0;
  if (mixed) mixed_bytes_[write] -= bytes;
  mixed_bytes_[!write] += kMostMixedRatio * bytes;
  const Ticks per_byte = cycles_.byte_ticks[mixed][write];

  const Ticks arrival = std::max(now << DramCycles::kTickBits, free_ - cycles_.lookahead);
  const bool turns = !directions_.join(write, arrival, bytes * per_byte);
  Ticks begin = std::max(arrival, free_ + (turns ? cycles_.turnaround : 0));
  if (begin >= next_refresh_) [[unlikely]]
    begin = after_refresh(begin);

  int activations = 0;
  const std::int64_t row = address >> cycles_.row_shift;
  if (row == (address + bytes - 1) >> cycles_.row_shift) [[likely]] {
    begin = serve_row(row, arrival, begin, bytes * per_byte, activations);
  } else {
    int opened = 0;
    begin = serve_rows(address, address + bytes, arrival, begin, per_byte, opened);
    activations = opened;
  }
  directions_.served(write, free_);
  return {DramCycles::whole_cycles(begin + to_answer(bytes, free_ - begin, write)), activations};
}

inline std::int64_t DramTiming::room_to_continue(std::int64_t address, std::int64_t bytes,
                                                 bool write) const {
  const std::int64_t row = address >> cycles_.row_shift;
  if (directions_.writing != write || banks_[row & (cycles_.banks - 1)].recent[0].key != row)
    return 0;
  std::int64_t room = ((row + 1) << cycles_.row_shift) - (address + bytes);
  if (mixed_bytes_[write] > 0) room = std::min(room, mixed_bytes_[write] + bytes - 1);
  return room > 0 ? divide_by_power_of_two(room, bytes) : 0;
}

template <typename Answered>
[[gnu::always_inline]] inline std::int64_t DramTiming::continue_row(Cycle now, std::int64_t address,
                                                                    std::int64_t bytes, bool write,
                                                                    std::int64_t count,
                                                                    const Answered& answered) {
  constexpr int kTickBits = DramCycles::kTickBits;
  const bool mixed = mixed_bytes_[write] > 0;
  const Ticks duration = bytes * cycles_.byte_ticks[mixed][write], refresh = next_refresh_;
  const Ticks delay = to_answer(bytes, duration, write);
  Ticks free = free_;
  std::int64_t served = 0;
  while (served < count) {
    const Ticks begin = std::max(now << kTickBits, free);
    if (begin >= refresh) break;
    free = begin + duration;
    ++served;
    const std::optional<Cycle> next = answered(DramCycles::whole_cycles(begin + delay));
    if (!next) break;
    now = *next;
  }
  free_ = directions_.end[write] = free;
  banks_[address >> cycles_.row_shift & (cycles_.banks - 1)].recent[0].end = free;
  if (mixed) mixed_bytes_[write] -= served * bytes;
  mixed_bytes_[!write] += kMostMixedRatio * served * bytes;
  return served;
}

}  // namespace takt
