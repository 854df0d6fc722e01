// What a tiling would cost. It only steers the compiler: no reported cycle comes from it.
#pragma once

#include <array>

#include "compiler/backend/bus_estimate.h"
#include "compiler/backend/engine/tiling.h"

namespace takt {

/// Cycles of a whole layer.
struct TileCost {
  bool channels_outermost;
  double compute;
  Traffic inputs, weights, outputs;  // records count as weights, and residuals as outputs
  double busy;                       // compute, with the stalls that its rings cause
  double transfers;                  // the time of all those together
  double steady;                     // of compute and transfers side by side, with their stalls
  double first_load, last_store;     // which no compute hides
  double fewest_slots;               // that any of its rings holds
  double bands;   // of whole rows, in which it takes its input and hands on its output
  double band;    // compute that a neighbour on another engine waits for, or that waits for it
  double length;  // what a shorter program would be worth

  Traffic traffic() const { return inputs + weights + outputs; }
  double total() const { return steady + first_load + last_store + band + length; }
};

/// The time of compute and transfers that run side by side.
double overlapped(double compute, double bus);

class TileCosts {
 public:
  /// A layer's place at the on-chip link.
  enum class Link : std::uint8_t { None, Makes, Takes };
  /// How many tiles cover the output's pixels, and how many whole ones they amount to.
  struct PixelTiles {
    double count, full;
  };

  TileCosts(const Hardware& hardware, Unit unit, const EngineLayer& layer, Link link = Link::None);

  /// With pixels outermost, and with channels outermost. `overlapping` is for tiles that share
  /// pixels.
  std::array<TileCost, 2> of(const Tiling& tile,
                             const std::optional<PixelTiles>& overlapping = {}) const;
  /// No tiling with so many channels in a tile takes fewer cycles.
  double least_compute(std::int64_t channels) const;
  TileCost chosen(const Tiling& tile) const { return of(tile)[tile.channels_outermost ? 1 : 0]; }

  /// The input positions along an axis that a tile holds: its extent without the padding.
  std::int64_t stored(int axis, std::int64_t outputs, std::int64_t kernel) const;
  const BusEstimate& bus() const { return bus_; }

 private:
  struct Counts;
  struct Operand;

  Counts counts_of(const Tiling& tile) const;
  double tile_compute(const Tiling& tile, double instructions) const;
  double layer_compute(const Tiling& tile, const Counts& counts) const;
  Operand box(Role role, const View& view, std::int64_t rows, std::int64_t columns,
              std::int64_t channels) const;
  Operand inputs_of(const Tiling& tile, const Counts& counts) const;
  Operand weights_of(const Tiling& tile, const Counts& counts) const;
  Operand records_of(const Tiling& tile) const;
  double band_wait(double compute, double bands, double handed) const;
  double slots_for(Role role, std::int64_t bytes) const;

  const Hardware& hardware_;
  Unit unit_;
  const Engine& engine_;
  const EngineLayer& layer_;
  Link link_;
  BusEstimate bus_;
  std::int64_t channels_, depth_;  // of a group
  double gap_;                     // between two instructions of the engine
  double fixed_;                   // what an instruction takes whatever its size
};

}  // namespace takt
