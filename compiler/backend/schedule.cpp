#include "compiler/backend/schedule.h"

#include <algorithm>
#include <tuple>

#include "compiler/backend/bus_estimate.h"
#include "isa/instructions/latency.h"

namespace takt {
namespace {

constexpr Cycle kUnscheduled = -1;

struct Stream {
  std::vector<int> members;
  std::size_t next = 0;
  Unit unit = Unit::Load;
  Cycle ready = kUnscheduled;  // when the next member's dependencies end, once all are scheduled
};

Cycle ready_time(std::span<const int> awaited, const std::vector<Cycle>& ends) {
  Cycle ready = 0;
  for (const int other : awaited) {
    if (ends[other] == kUnscheduled) return kUnscheduled;
    ready = std::max(ready, ends[other]);
  }
  return ready;
}

}  // namespace

std::vector<int> schedule(const Hardware& hardware, std::span<const Instruction> instructions,
                          const Dependencies& dependencies) {
  std::vector<Stream> streams(kStreamCount);
  for (int i = 0; i < std::ssize(instructions); ++i) {
    Stream& stream = streams[stream_of(instructions[i])];
    stream.members.push_back(i);
    stream.unit = instructions[i].unit;
  }
  std::erase_if(streams, [](const Stream& stream) { return stream.members.empty(); });

  const BusEstimate bus(hardware);
  std::vector<Cycle> ends(instructions.size(), kUnscheduled);
  std::array<Cycle, kUnitCount> unit_free{};
  Cycle bus_free = 0;
  std::vector<int> order;
  order.reserve(instructions.size());
  while (order.size() < instructions.size()) {
    // Ties go to the instruction emitted first, which is the one needed soonest.
    Stream* chosen = nullptr;
    std::pair<Cycle, int> best{INT64_MAX, 0};
    for (Stream& stream : streams) {
      if (stream.next == stream.members.size()) continue;
      const int head = stream.members[stream.next];
      if (stream.ready == kUnscheduled) stream.ready = ready_time(dependencies[head], ends);
      if (stream.ready == kUnscheduled) continue;
      const std::pair candidate{std::max(stream.ready, unit_free[index(stream.unit)]), head};
      if (candidate < best) std::tie(best, chosen) = std::pair(candidate, &stream);
    }
    const auto [start, head] = best;
    const Instruction& instruction = instructions[head];
    if (instruction.opcode == Opcode::Load || instruction.opcode == Opcode::Store) {
      const auto& transfer = std::get<Transfer>(instruction.operands);
      const auto held = static_cast<Cycle>(
          bus.occupancy(std::int64_t{transfer.planes} * transfer.rows, transfer.bytes));
      // The two DMA units take turns on the bus, so each slows the other by at most its own time.
      const Cycle shared = std::clamp<Cycle>(bus_free - start, 0, held);
      bus_free = std::max(bus_free, start) + held;
      ends[head] = start + held + shared + static_cast<Cycle>(bus.latency);
    } else if (instruction.opcode == Opcode::Index) {
      ends[head] = start + static_cast<Cycle>(bus.latency) + kIndexCycles;
    } else {
      ends[head] = start + latency(hardware, instruction) + 2;
    }
    unit_free[index(instruction.unit)] = ends[head];
    order.push_back(head);
    ++chosen->next;
    chosen->ready = kUnscheduled;
  }
  return order;
}

}  // namespace takt
