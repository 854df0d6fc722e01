#include "models/tlm/dma_unit.h"

#include <fmt/core.h>

#include <bit>
#include <cstring>

#include "isa/instructions/latency.h"

namespace takt {

DmaUnit::DmaUnit(const sc_core::sc_module_name& name, RunState& state, Unit unit, Arbiter& arbiter)
    : Sequencer(name, state, unit),
      arbiter_(arbiter),
      master_(unit == Unit::Load ? Master::Load : Master::Store),
      open_{BurstCutter(state.hardware)} {
  arbiter.attach(master_, *this, &open_);
}

void DmaUnit::execute(const Instruction& instruction, Cycle start) {
  Transfer transfer;
  if (instruction.opcode == Opcode::Index) {
    index_ = std::get<Index>(instruction.operands);
    transfer = {.bytes = kIndexBytes, .rows = 1, .planes = 1, .far_address = index_->far_address};
  } else {
    index_.reset();
    transfer = std::get<Transfer>(instruction.operands);
    if (transfer.indexed != 0) transfer.far_address += state_.index_offset;
  }
  instruction_ = current();
  open_.cutter.open(transfer);
  open_.scratchpad = !state_.launch.with_values ? nullptr
                     : index_                   ? index_bytes_.data()
                              : (*state_.scratchpads)[Memory(transfer.memory)].data();
  open_.bytes = open_.activations = 0;
  if (instruction.opcode != Opcode::Move) {
    return arbiter_.request(master_, start + delay::kStartToRequest);
  }
  if (state_.launch.with_values) move();
  retire(start + move_latency(state_.hardware, transfer));
}

void DmaUnit::move() {
  BurstCutter& cutter = open_.cutter;
  const std::span<std::uint8_t> target =
      (*state_.scratchpads)[Memory(cutter.transfer().far_memory)];
  do {
    std::memcpy(&target[cutter.far()], near_bytes(), cutter.transfer().bytes);
  } while (cutter.next_run());
}

void DmaUnit::granted(BusBurst& burst) {
  const BurstCutter::Cut cut = open_.cutter.next();
  burst.address = cut.address;
  burst.bytes = static_cast<int>(cut.bytes);
  burst.skipped = static_cast<int>(cut.far - cut.address);
  burst.wanted = static_cast<int>(cut.wanted);
  burst.scratchpad = state_.launch.with_values ? near_bytes() : nullptr;
  burst.instruction = instruction_;
  burst.ends_instruction = open_.cutter.is_last(cut);
  if (!burst.ends_instruction) {
    open_.cutter.pass(cut);
    return arbiter_.request(master_, burst.grant + 1);
  }
  InstructionTiming& timing = state_.timing(instruction_);
  timing.dram_bytes += open_.bytes;
  timing.dram_activations += open_.activations;
  state_.timeline.dram_bytes += open_.bytes;
  state_.timeline.dram_activations += open_.activations;
  if (index_) return;
  release(burst.grant);
  resume();
}

void DmaUnit::completed(const BusBurst& burst, Cycle done) {
  const bool stores = burst.is_write();
  if (burst.failed) {
    return fail(stores ? Fault::Write : Fault::Read, burst.instruction,
                stores   ? Opcode::Store
                : index_ ? Opcode::Index
                         : Opcode::Load,
                fmt::format("the memory refused {} bytes at address {:#x}", burst.wanted,
                            burst.address + burst.skipped));
  }
  if (!stores && burst.scratchpad != nullptr) {
    std::memcpy(burst.scratchpad, burst.data, burst.wanted);
  }
  InstructionTiming& timing = state_.timing(burst.instruction);
  timing.dram_bytes += burst.bytes;
  timing.dram_activations += burst.activations;
  if (!burst.ends_instruction) return;
  if (index_) return take_index(done + delay::kResponseToEnd);
  end(burst.instruction, done + delay::kResponseToEnd);
}

void DmaUnit::take_index(Cycle read) {
  if (!state_.launch.with_values) {
    index_bytes_ = {};
    ++state_.timeline.assumed_indices;
  }
  const std::int64_t given = std::bit_cast<std::int32_t>(index_bytes_);
  const std::int64_t entry = given < 0 && index_->wraps != 0 ? given + index_->count : given;
  if (entry < 0 || entry >= index_->count) {
    return fail(Fault::Index, instruction_, Opcode::Index,
                fmt::format("the index {} lies outside its table of {}", given, index_->count));
  }
  state_.index_offset = entry * index_->stride;
  retire(read + kIndexCycles);
  resume();
}

}  // namespace takt
