#include "compiler/backend/schedule.h"

#include <algorithm>
#include <array>
#include <climits>
#include <tuple>
#include <utility>

#include "compiler/backend/assembler.h"
#include "compiler/backend/bus_estimate.h"
#include "isa/instructions/control_delays.h"
#include "isa/instructions/latency.h"

namespace takt {
namespace {

constexpr Cycle kUnscheduled = -1;
/// A LOAD that fills spare time shares the DRAM with STOREs that it was not timed against.
constexpr double kFillerMargin = 1.25;
/// Enough for all the operands of two tiles.
constexpr int kLoadsLookedAhead = 8;

struct Job {
  Cycle length = 0;         // for which it holds its unit
  Cycle tail = 0;           // from then until it ends
  Cycle work_before = 0;    // of a LOAD: what its engine computes before it needs the bytes
  int next_load = INT_MAX;  // and that engine's next LOAD
  Cycle remaining = 0;      // the longest chain of work from its start to the end of the batch
  Cycle start = 0, end = kUnscheduled;
  bool uses_bus = false, is_constant = false;
};

struct Stream {
  std::vector<int> members;
  std::size_t next = 0;
  Unit unit = Unit::Load;
  Unit engine = Unit::Load;    // that its LOADs feed
  Cycle ready = kUnscheduled;  // when the next member's dependencies end, once all are scheduled
  int blocker = -1;            // the last of those that was found unscheduled
  int first = 0;               // the next member

  int head() const { return first; }
};

/// A list scheduler: of the streams' next instructions, it takes the one that can start first. But
/// a LOAD cannot be interrupted, so one that is ahead of its turn only fills time that the LOADs
/// before it can spare. Otherwise a larger memory would let a long prefetch stall the engine.
class Scheduler {
 public:
  Scheduler(const Hardware& hardware, std::span<const Instruction> instructions,
            const Dependencies& dependencies)
      : dependencies_(dependencies), streams_(kStreamCount) {
    const BusEstimate bus(hardware);
    std::array<Cycle, kUnitCount> work{};
    std::array<Job*, kUnitCount> last_load{};
    jobs_.reserve(instructions.size());
    for (const Instruction& instruction : instructions) {
      Stream& stream = streams_[stream_of(instruction)];
      stream.members.push_back(static_cast<int>(jobs_.size()));
      stream.unit = instruction.unit;
      Job& job = jobs_.emplace_back(job_of(hardware, bus, instruction));
      if (instruction.opcode == Opcode::Load) {
        stream.engine = unit_of(Memory(std::get<Transfer>(instruction.operands).memory));
        if (Job* before = std::exchange(last_load[index(stream.engine)], &job))
          before->next_load = stream.members.back();
        job.work_before = work[index(stream.engine)];
      }
      work[index(instruction.unit)] += job.length;
    }
    find_remaining_work(instructions);
    std::erase_if(streams_, [](const Stream& stream) { return stream.members.empty(); });
    for (Stream& stream : streams_) stream.first = stream.members[0];
  }

  std::vector<int> run() && {
    order_.reserve(jobs_.size());
    while (!streams_.empty()) {
      Stream& first = first_in_turn();
      Stream* next = &first;
      // A filler that cannot start at once leaves time to fill in its turn.
      while (Stream* const filler = filler_before(*next)) next = filler;
      if (next != &first) jobs_[next->head()].length = filler_length(*next);
      commit(*next);
    }
    // Fillers were placed in the past.
    const auto start = [&](int i) { return jobs_[i].start; };
    if (!std::ranges::is_sorted(order_, {}, start)) std::ranges::stable_sort(order_, {}, start);
    return std::move(order_);
  }

 private:
  static Job job_of(const Hardware& hardware, const BusEstimate& bus,
                    const Instruction& instruction) {
    const auto wait = static_cast<Cycle>(bus.latency);
    if (instruction.opcode == Opcode::Index) return {.length = wait + kIndexCycles};
    if (instruction.opcode != Opcode::Load && instruction.opcode != Opcode::Store)
      return {.length = latency(hardware, instruction) + delay::kConditionToStart};
    const auto& transfer = std::get<Transfer>(instruction.operands);
    const Runs runs{
        std::int64_t{transfer.planes} * transfer.rows, transfer.bytes,
        alignment_of(transfer.far_address | (transfer.rows > 1 ? transfer.far_row_stride : 0) |
                     (transfer.planes > 1 ? transfer.far_plane_stride : 0))};
    const Traffic traffic = instruction.opcode == Opcode::Load ? bus.load(runs) : bus.store(runs);
    return {.length = static_cast<Cycle>(bus.cycles(traffic)),
            .tail = wait,
            .uses_bus = true,
            .is_constant = transfer.far_address >= Assembler::kConstants};
  }

  void find_remaining_work(std::span<const Instruction> instructions) {
    std::array<Cycle, kStreamCount> of_next_member{};
    for (auto i = std::ssize(jobs_) - 1; i >= 0; --i) {
      Job& job = jobs_[i];
      Cycle& next = of_next_member[stream_of(instructions[i])];
      next = job.remaining = job.length + std::max(job.tail + job.remaining, next);
      for (const int other : dependencies_[i])
        jobs_[other].remaining = std::max(jobs_[other].remaining, job.remaining);
    }
  }

  Cycle earliest_start(const Stream& stream) const {
    return std::max(stream.ready, unit_free_[index(stream.unit)]);
  }

  bool is_ready(Stream& stream) const {
    if (stream.ready != kUnscheduled) return true;
    if (stream.blocker >= 0 && jobs_[stream.blocker].end == kUnscheduled) return false;
    Cycle ready = 0;
    for (const int other : dependencies_[stream.head()]) {
      stream.blocker = other;
      if (jobs_[other].end == kUnscheduled) return false;
      ready = std::max(ready, jobs_[other].end);
    }
    stream.ready = ready;
    return true;
  }

  /// A LOAD is early if one emitted before it is still to come, unless its engine has nothing else
  /// left to do. Activations give way only to their own engine's LOADs, so that engines overlap.
  bool is_early(const Stream& stream) const {
    const Job& job = jobs_[stream.head()];
    if (stream.unit != Unit::Load || job.work_before <= work_done_[index(stream.engine)])
      return false;
    return std::ranges::any_of(streams_, [&](const Stream& other) {
      return other.unit == Unit::Load && other.head() < stream.head() &&
             (other.engine == stream.engine || job.is_constant);
    });
  }

  /// Ties go to the longest chain, so that an engine which runs ahead does not starve a busier one.
  Stream& first_in_turn() {
    Stream* first = nullptr;
    std::tuple<Cycle, Cycle, int> best{INT64_MAX, 0, 0};
    for (Stream& stream : streams_) {
      if (!is_ready(stream)) continue;
      const std::tuple candidate{earliest_start(stream), -jobs_[stream.head()].remaining,
                                 stream.head()};
      if (candidate < best && !is_early(stream))
        std::tie(best, first) = std::pair(candidate, &stream);
    }
    return *first;
  }

  Cycle filler_length(const Stream& stream) const {
    return static_cast<Cycle>(kFillerMargin * static_cast<double>(jobs_[stream.head()].length));
  }

  /// The latest start of `load` that keeps its engine supplied, as far as the instruction `limit`.
  Cycle latest_start(const Stream& load, int limit) const {
    const int engine = index(load.engine);
    Cycle latest = INT64_MAX, loading = 0;
    for (int i = load.head(), seen = 0; i < limit && seen < kLoadsLookedAhead;
         i = jobs_[i].next_load, ++seen) {
      const Job& job = jobs_[i];
      if (job.end != kUnscheduled) continue;
      loading += job.length;
      latest = std::min(latest, job.work_before - job.tail - loading);
    }
    return latest == INT64_MAX ? 0 : unit_free_[engine] - work_done_[engine] + latest;
  }

  /// The early LOAD that is needed soonest, of those that would not hold up `load`'s engine.
  Stream* filler_before(const Stream& load) {
    const Cycle start = earliest_start(load);
    if (load.unit != Unit::Load || start == unit_free_[index(Unit::Load)]) return nullptr;
    Stream* filler = nullptr;
    for (Stream& stream : streams_) {
      if (stream.unit != Unit::Load || stream.ready == kUnscheduled ||
          earliest_start(stream) >= start || (filler != nullptr && filler->head() < stream.head()))
        continue;
      const Cycle end = earliest_start(stream) + filler_length(stream);
      if (end <= start || end <= latest_start(load, stream.head())) filler = &stream;
    }
    return filler;
  }

  void commit(Stream& stream) {
    Job& job = jobs_[stream.head()];
    job.start = earliest_start(stream);
    Cycle release = job.start + job.length;
    if (job.uses_bus) {
      // The two DMA units take turns on the bus, so each slows the other while both use it.
      const Unit other = stream.unit == Unit::Load ? Unit::Store : Unit::Load;
      const auto [begin, end] = on_bus_[index(other)];
      release += std::max<Cycle>(std::min(end, release) - std::max(begin, job.start), 0);
      on_bus_[index(stream.unit)] = {job.start, release};
    }
    job.end = release + job.tail;
    unit_free_[index(stream.unit)] = release;
    work_done_[index(stream.unit)] += job.length;
    order_.push_back(stream.head());
    stream.ready = kUnscheduled;
    if (++stream.next < stream.members.size()) {
      stream.first = stream.members[stream.next];
    } else {
      streams_.erase(streams_.begin() + (&stream - streams_.data()));
    }
  }

  const Dependencies& dependencies_;
  std::vector<Job> jobs_;
  std::vector<Stream> streams_;
  std::array<Cycle, kUnitCount> unit_free_{}, work_done_{};
  std::array<std::pair<Cycle, Cycle>, kUnitCount> on_bus_{};  // its last transfer, from and to
  std::vector<int> order_;
};

}  // namespace

[[gnu::flatten]] std::vector<int> schedule(const Hardware& hardware,
                                           std::span<const Instruction> instructions,
                                           const Dependencies& dependencies) {
  return Scheduler(hardware, instructions, dependencies).run();
}

}  // namespace takt
