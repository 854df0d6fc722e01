#pragma once

#include <span>

#include "isa/program/program.h"
#include "models/dram_timing.h"
#include "models/tlm/bus.h"

namespace takt {

/// The modelled DRAM with a program's memory in it, joined to the arbiter without a socket.
class DirectMemory final : public BusSlave {
 public:
  /// With an empty `content`, it holds only the code. Each byte written is appended to `stored`,
  /// unless that is null.
  DirectMemory(const Program& program, std::span<std::uint8_t> content, Bytes* stored);

  void serve(BusBurst& burst) override;
  BareMemory bare_memory() override;

 private:
  /// False if it does not hold the burst's bytes.
  bool move_values(BusBurst& burst);

  DramTiming timing_;
  const Program& program_;
  std::int64_t bytes_;
  std::span<std::uint8_t> content_;
  Bytes* stored_;
};

}  // namespace takt
