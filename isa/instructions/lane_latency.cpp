#include "isa/instructions/custom_function.h"
#include "isa/instructions/latency.h"
#include "isa/instructions/map_operation.h"

namespace takt {
namespace {

/// A register after the scratchpad's read, and one before its write.
constexpr Cycle kOperandCycles = 1, kResultCycles = 1;

Cycle function_cycles(const CustomConfig& config, int function) {
  if (function >= kFirstLayerFunction) {
    return config.layers.at(function - kFirstLayerFunction).latency;
  }
  const bool adds = function == kAdditionFunction;
  if (is_float(config.data_type)) {
    return (adds ? kFloatAddCycles : kFloatMultiplyCycles) + kFloatClampCycles;
  }
  // Subtract the zero points, scale both (addition only), combine, scale, clamp.
  return 1 + (adds ? kRequantiseCycles : 0) + 1 + kRequantiseCycles + 1;
}

}  // namespace

Cycle map_latency(const Hardware& hardware, Opcode opcode, const Map& map) {
  const Cycle rows = Cycle{map.planes} * map.rows;
  const Cycle operand = hardware.read_cycles + kOperandCycles;
  if (opcode == Opcode::Gather) {
    // The index, its address, the table's element.
    return rows * map.columns + operand + 1 + operand + kResultCycles;
  }
  return rows * ceil_div(map.columns, hardware.alu_lanes) + operand +
         kMapOperations.at(map.operation).cycles + kResultCycles;
}

Cycle row_latency(const Hardware& hardware, const RowPass& rows) {
  // A fold goes down a tree, and into the row's total.
  const Cycle result = folds(rows) ? bits_for(hardware.row_lanes - 1) + 1 : kNarrowResultCycles;
  return (rows.load_table != 0 ? kRowTableWords : 0) +
         Cycle{rows.rows} * ceil_div(rows.columns, hardware.row_lanes) + hardware.read_cycles +
         kRowTermCycles + result + kResultCycles;
}

Cycle custom_latency(const Hardware& hardware, const Custom& custom) {
  return ceil_div(custom.elements, hardware.custom_lanes) + hardware.read_cycles +
         function_cycles(hardware.config.custom, custom.function) + kResultCycles;
}

}  // namespace takt
