#include "reports/profiler.h"

#include <algorithm>
#include <functional>
#include <utility>
#include "isa/program/decoder.h"

namespace takt {
namespace {

/// Of the part before, for causes to point to.
constexpr std::int64_t kInstructionsKept = 1 << 14;

std::optional<Unit> unit_called(std::string_view name) {
  const auto found = std::ranges::find(kUnitNames, name);
  if (found == kUnitNames.end()) return std::nullopt;
  return static_cast<Unit>(found - kUnitNames.begin());
}

/// Counts its instructions from `first`, and forgets those before that.
Precedence counted_from(std::int64_t first, Precedence cause) {
  for (std::int32_t* other : {&cause.blocker, &cause.previous, &cause.made_room}) {
    *other = static_cast<std::int32_t>(std::max<std::int64_t>(*other - first, kNoInstruction));
  }
  return cause;
}

}  // namespace

Profiler::Profiler(const Program& program)
    : program_(program),
      hardware_(program.config),
      encoding_(hardware_),
      reader_(encoding_.framing(), program.code),
      profile_{.network = program.network,
               .frequency_mhz = program.config.frequency_mhz,
               .frames = program.frames} {
  for (int unit = 0; unit < kUnitCount; ++unit) {
    profile_.peak_macs_per_cycle[unit] = hardware_.peak_macs_per_cycle(static_cast<Unit>(unit));
  }
  for (const Layer& layer : program.layers) {
    profile_.macs += layer.macs;
    profile_.layers.push_back({layer});
    progress_.push_back({unit_called(layer.unit)});
  }
}

void Profiler::add(const Timeline& part) {
  take(part, std::nullopt);
  forget_all_but_latest();
}

Profile Profiler::finish(const Timeline& rest) && {
  profile_.cycles = rest.cycles;
  profile_.dram_bytes = rest.dram_bytes;
  profile_.instructions = rest.first + std::ssize(rest.instructions);
  profile_.assumed_indices = rest.assumed_indices;
  if (rest.cycles > 0) {
    profile_.frames_per_second = static_cast<double>(profile_.frames) * profile_.frequency_mhz *
                                 1e6 / static_cast<double>(rest.cycles);
    profile_.tokens_per_second = profile_.frames_per_second *
                                 static_cast<double>(tokens_of_run(program_)) /
                                 static_cast<double>(profile_.frames);
  }
  if (profile_.instructions == 0 && !program_.code.empty()) {
    profile_.layers.clear();
  } else {
    take(rest, rest.cycles);
    finish_layers();
    for (const LayerProfile& layer : profile_.layers) profile_.activity += layer.activity;
    const DramActivity data = profile_.activity.dram();
    profile_.activity.code = {.read_bytes = rest.dram_bytes - data.read_bytes - data.written_bytes,
                              .activations = rest.dram_activations - data.activations};
  }
  return std::move(profile_);
}

void Profiler::take(const Timeline& part, std::optional<Cycle> end_of_run) {
  const auto first = static_cast<std::int32_t>(units_.size());
  window_.instructions.insert(window_.instructions.end(), part.instructions.begin(),
                              part.instructions.end());
  window_.causes.reserve(window_.instructions.size());
  Instruction instruction;
  for (const Precedence& cause : part.causes) {
    window_.causes.push_back(counted_from(window_.first, cause));
    encoding_.decode(reader_.next(), instruction);
    count_activity(static_cast<std::int32_t>(units_.size()), instruction);
    units_.push_back(instruction.unit);
    is_move_.push_back(instruction.opcode == Opcode::Move);
  }
  for (std::int32_t i = first; i < std::ssize(units_); ++i) add_span(i);
  for (std::int32_t i = first; i < std::ssize(units_); ++i) add_waits(i);
  add_critical_path(end_of_run);
}

void Profiler::forget_all_but_latest() {
  const std::int64_t count = std::max<std::int64_t>(std::ssize(units_) - kInstructionsKept, 0);
  const auto forget = [&](auto& list) { list.erase(list.begin(), list.begin() + count); };
  forget(window_.instructions);
  forget(window_.causes);
  forget(units_);
  forget(is_move_);
  forget(led_from_);
  for (Precedence& cause : window_.causes) cause = counted_from(count, cause);
  window_.first += count;
}

void Profiler::count_activity(std::int32_t i, const Instruction& instruction) {
  Activity& activity = profile_.layers.at(layer_of(i)).activity;
  add_activity(hardware_, instruction, activity);
  const InstructionTiming& time = window_.instructions[i];
  if (time.dram_bytes == 0) return;
  const auto* transfer = std::get_if<Transfer>(&instruction.operands);
  const bool constant =
      transfer != nullptr && std::ranges::any_of(program_.regions, [&](const Region& r) {
        return r.constant && transfer->far_address >= r.address &&
               transfer->far_address < r.address + r.bytes;
      });
  DramActivity& dram = constant ? activity.weights : activity.tensors;
  (instruction.opcode == Opcode::Store ? dram.written_bytes : dram.read_bytes) += time.dram_bytes;
  dram.activations += time.dram_activations;
}

void Profiler::add_span(std::int32_t i) {
  const InstructionTiming& time = window_.instructions[i];
  const Unit unit = units_[i];
  LayerProfile& layer = profile_.layers.at(layer_of(i));
  Progress& progress = progress_[layer_of(i)];
  const std::int32_t blocker = window_.causes[i].blocker;
  const bool chained = blocker != kNoInstruction && layer_of(blocker) == layer_of(i);
  const Cycle led_from = led_from_.emplace_back(chained ? Cycle{led_from_[blocker]} : time.start);
  const bool computes = unit != Unit::Load && unit != Unit::Store;
  if (!progress.settled) {
    if (layer.instructions == 0 || (computes && !progress.computes)) layer.start = led_from;
    if (computes || !progress.computes) layer.start = std::min(layer.start, led_from);
    progress.explained = layer.start;
  }
  progress.computes = progress.computes || computes;
  if (time.end >= layer.end) progress.last_to_end = unit;
  layer.end = std::max(layer.end, time.end);
  layer.dram_bytes += time.dram_bytes;
  ++layer.instructions;
}

/// Blames the cycles from `from` to an instruction's start on the chain of causes that fills them,
/// so that waiting for a transfer which itself awaits a result counts against that result's unit.
void Profiler::blame(std::int32_t waiting, Cycle from, Waits& waits) const {
  if (window_.instructions[waiting].start <= from) return;
  const auto add = [&](const CriticalStep& step) {
    const Unit unit = units_[step.instruction];
    Cause cause = unit == units_[waiting] ? Cause::OwnUnit : cause_of_waiting_for(unit);
    if (step.instruction == waiting) cause = window_.causes[waiting].cause;
    waits[index(step.fetching ? Cause::Fetch : cause)] += step.cycles;
  };
  trace_back(window_.causes, window_, waiting, window_.instructions[waiting].start, from,
             std::cref(add));
}

void Profiler::add_waits(std::int32_t i) {
  const InstructionTiming& time = window_.instructions[i];
  const Unit unit = units_[i];
  const Cycle idle_from = std::exchange(idle_from_[index(unit)], time.end);
  profile_.busy[index(unit)] += time.end - std::max(time.start, idle_from);
  blame(i, idle_from, profile_.waits[index(unit)]);

  Progress& progress = progress_[layer_of(i)];
  if (unit != progress.unit) return;
  LayerProfile& layer = profile_.layers[layer_of(i)];
  const Cycle free_from = std::max(progress.explained, std::min(idle_from, time.start));
  layer.waits[index(Cause::OwnUnit)] += free_from - progress.explained;
  blame(i, free_from, layer.waits);
  layer.busy += std::max<Cycle>(time.end - std::max(free_from, time.start), 0);
  progress.explained = std::max(free_from, time.end);
  progress.settled = true;
}

void Profiler::add_critical_path(std::optional<Cycle> end_of_run) {
  const auto& times = window_.instructions;
  if (times.empty()) return;
  const auto last = std::ranges::max_element(times, {}, &InstructionTiming::end);
  const Cycle now = std::max(traced_, end_of_run.value_or(last->end));
  const auto add = [&](const CriticalStep& step) {
    LayerProfile& layer = profile_.layers[layer_of(step.instruction)];
    layer.cycles += step.cycles;
    for (CriticalCycles* critical : {&layer.critical, &profile_.critical}) {
      (step.fetching ? critical->fetching : critical->running[index(units_[step.instruction])]) +=
          step.cycles;
      if (!step.fetching && is_move_[step.instruction]) critical->moving += step.cycles;
    }
  };
  trace_back(window_.causes, window_, static_cast<std::int32_t>(last - times.begin()), now,
             std::exchange(traced_, now), add);
}

void Profiler::finish_layers() {
  Cycle previous_end = 0;
  for (std::size_t i = 0; i < progress_.size(); ++i) {
    LayerProfile& layer = profile_.layers[i];
    const Progress& progress = progress_[i];
    if (layer.instructions == 0) {
      layer.start = layer.end = previous_end;
      continue;
    }
    previous_end = layer.end;
    layer.waits[index(cause_of_waiting_for(progress.last_to_end))] +=
        layer.end - progress.explained;
    if (!progress.unit) continue;
    profile_.unit_macs[index(*progress.unit)] += layer.macs;
    const double capacity =
        static_cast<double>(profile_.peak_macs_per_cycle[index(*progress.unit)]) *
        static_cast<double>(std::max(layer.cycles, layer.busy));
    if (capacity > 0) layer.utilisation = static_cast<double>(layer.macs) / capacity;
  }
}

}  // namespace takt
