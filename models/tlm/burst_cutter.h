#pragma once

#include <algorithm>

#include "isa/config/hardware.h"
#include "isa/instructions/instruction.h"
#include "support/integer.h"

namespace takt {

/// Walks a transfer's runs, and cuts each into bursts at multiples of the longest.
class BurstCutter {
 public:
  /// Bytes `far` to `far + wanted` count, of the whole words from `address` to `address + bytes`.
  struct Cut {
    std::int64_t far, wanted, address, bytes;
  };

  explicit BurstCutter(const Hardware& hardware)
      : word_mask_(hardware.bus_bytes - 1),
        burst_mask_(hardware.burst_words * hardware.bus_bytes - 1) {}

  void open(const Transfer& transfer) {
    transfer_ = transfer;
    row_ = plane_ = 0;
    runs_left_ = std::int64_t{transfer.rows} * transfer.planes;
    far_ = transfer.far_address;
    run_end_ = far_ + transfer.bytes;
  }
  const Transfer& transfer() const { return transfer_; }

  Cut next() const {
    const std::int64_t end = std::min(run_end_, (far_ | burst_mask_) + 1),
                       first = far_ & ~word_mask_;
    return {far_, end - far_, first, (end - first + word_mask_) & ~word_mask_};
  }
  bool is_last(const Cut& cut) const { return cut.far + cut.wanted == run_end_ && runs_left_ == 1; }
  /// Goes past `cut`, which is the next and not the last.
  void pass(const Cut& cut) {
    far_ = cut.far + cut.wanted;
    if (far_ == run_end_) next_run();
  }
  /// After `pass(cut)`: how many bursts of the longest size follow one such in its run, without
  /// ending the run.
  std::int64_t longest_after(const Cut& cut) const {
    if (cut.bytes <= burst_mask_ || far_ == run_end_ - transfer_.bytes) return 0;
    return divide_by_power_of_two(run_end_ - 1 - far_, cut.bytes);
  }
  /// Goes past some of those.
  void pass_bytes(std::int64_t bytes) { far_ += bytes; }
  /// False after the last run.
  bool next_run() {
    if (++row_ < transfer_.rows) {
      run_end_ += transfer_.far_row_stride;
    } else {
      row_ = 0;
      run_end_ = transfer_.far_address + ++plane_ * transfer_.far_plane_stride + transfer_.bytes;
    }
    far_ = run_end_ - transfer_.bytes;
    return --runs_left_ > 0;
  }

  /// Where the next byte lies on each side.
  std::int64_t far() const { return far_; }
  std::int64_t near() const {
    const Transfer& t = transfer_;
    return t.address + row_ * t.row_stride + plane_ * t.plane_stride + t.bytes - (run_end_ - far_);
  }

 private:
  std::int64_t word_mask_, burst_mask_;
  Transfer transfer_;
  std::int64_t row_ = 0, plane_ = 0, runs_left_ = 0, far_ = 0, run_end_ = 0;
};

}  // namespace takt
