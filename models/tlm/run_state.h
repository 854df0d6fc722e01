// What the processor's modules share during a run. A module posts the cycle of an event as soon as
// it is certain, which is never after the event, so that others can plan their own wake-ups.
#pragma once

#include <optional>
#include <string>

#include <exception>
#include "isa/checks/legality.h"
#include "isa/instructions/control_delays.h"
#include "isa/instructions/encoding.h"
#include "isa/program/timeline.h"
#include "isa/registers.h"
#include "models/datapath/lane_function.h"
#include "models/datapath/scratchpads.h"
#include "models/tlm/clock.h"
#include "models/tlm/trail.h"

namespace takt {

/// What a driver writes to the registers before it starts a run.
struct Launch {
  std::uint64_t base_address = 0;  // a multiple of 4096, added to every address
  std::int64_t code_address = 0, code_bytes = 0;
  bool with_values = true;  // without, the run skips the arithmetic and takes the same cycles
  bool record_bursts = false;
  /// Nothing looks at the run until it is over, and no value moves. So a unit may start an
  /// instruction as soon as its cycle is certain, ahead of the kernel's time.
  bool runs_ahead = false;
};

/// The cycles of one kind of event, for each of a unit's instructions in turn.
struct Stamps {
  void post(Cycle cycle) {
    cycles.push_back(cycle);
    for (sc_core::sc_event* sleeper : sleepers) sleeper->notify();
    sleepers.clear();
  }
  /// Notifies `event` at the next post.
  void wake(sc_core::sc_event& event) { sleepers.push_back(&event); }
  std::int64_t count() const { return cycles.size(); }

  Trail<Cycle> cycles;
  std::vector<sc_core::sc_event*> sleepers;
};

/// Why a run stopped.
struct RunFault {
  Fault code = Fault::None;
  std::optional<Unit> unit;  // none for the program as a whole
  std::int64_t index = 0;    // among that unit's instructions, or the program's
  std::string message;
};

struct RunState {
  RunState(const Config& config, LaneProvider provider)
      : hardware(config),
        encoding(hardware),
        lanes(std::move(provider)),
        clock(config.frequency_mhz) {}

  /// Stops the run, which is over once the bus is idle. The first fault is the one reported.
  void fail(Fault code, std::optional<Unit> unit, std::string message) {
    if (failed()) return;
    fault = {code, unit, unit ? retired[index(*unit)].count() : dispatched(), std::move(message)};
    finished.cancel();
    if (open_bursts == 0) stop();
  }
  bool failed() const { return fault.code != Fault::None; }

  void close_burst(Cycle idle) {
    bus_idle = std::max(bus_idle, idle);
    if (--open_bursts == 0 && failed()) stop();
  }
  void stop() {
    timeline.cycles = std::max(clock.now(), bus_idle) + delay::kEndToIdle;
    finished.notify(clock.until(timeline.cycles));
  }

  /// The run is over once the dispatcher and every instruction are.
  void finish_one(Cycle cycle) {
    if (failed()) return;
    timeline.cycles = std::max(timeline.cycles, cycle + delay::kEndToIdle);
    if (--unfinished == 0) finished.notify(clock.until(timeline.cycles));
  }

  std::int64_t dispatched() const { return timeline.first + std::ssize(timeline.instructions); }
  InstructionTiming& timing(std::int64_t at) { return timeline.instructions[at - timeline.first]; }
  Precedence& cause(std::int64_t at) { return timeline.causes[at - timeline.first]; }
  /// Gives `on_part` the instructions that ended before `cycle`, once there are many. Stops the run
  /// if the caller has cancelled it.
  void hand_over(Cycle cycle);

  const Hardware hardware;
  const Encoding encoding;
  const LaneProvider lanes;
  Clock clock;
  Launch launch;
  std::optional<Scratchpads> scratchpads;  // from the first run with values on
  std::array<Stamps, kUnitCount> taken;    // the last beat left the unit's queue
  std::array<Stamps, kUnitCount> retired;
  /// Where each unit's instructions stand in the program.
  std::array<Trail<std::int32_t>, kUnitCount> issued;
  std::optional<Legality> legality;
  std::int64_t index_offset = 0;  // of the last INDEX
  std::function<void(const Timeline&)> on_part;
  Timeline timeline;
  std::int64_t unfinished = 0;
  int open_bursts = 0;
  Cycle bus_idle = 0;  // from then on, once no burst is open
  RunFault fault;
  std::exception_ptr cancellation;  // which must not unwind through the SystemC kernel
  sc_core::sc_event finished;
};

}  // namespace takt
