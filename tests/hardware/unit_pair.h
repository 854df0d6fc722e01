// The RTL of one compute unit beside its datapath, driven through the unit's own ports.
#pragma once

#include <random>

#include "hardware/verilator/rtl_model.h"
#include "models/datapath/datapath.h"

namespace takt::test {

class UnitPair {
 public:
  /// The RTL starts from random registers and scratchpads. With `through_yosys`, it is the netlist
  /// that Yosys reads, which has differed from Verilator's reading.
  UnitPair(const Config& config, Unit unit, bool through_yosys = false);

  /// Copies the model's scratchpad to the RTL, with beats that start below zero, as an unaligned
  /// LOAD's do.
  void load(Role role);
  /// Runs both, and checks the cycle of done_o.
  void run(const Instruction& instruction);
  /// Without `compare`, the model takes over the RTL's contents.
  void read_output(bool compare = true);

  const Hardware hardware;
  Scratchpads scratchpads{hardware};
  std::mt19937 random{1};

 private:
  /// Where a byte of the beat at `address` travels on the unit's side of takt_link.
  int lane_of(int address, int byte) const;

  Unit unit_;
  RtlModel rtl_;
  std::unique_ptr<Datapath> engine_, lanes_, rows_ = make_row_datapath();
};

}  // namespace takt::test
