#include "isa/instructions/features.h"

#include "isa/instructions/map_operation.h"

namespace takt {
namespace {

template <typename Member>
bool any_engine(const Hardware& hardware, Member Engine::*has) {
  for (int unit = 0; unit < kUnitCount; ++unit) {
    if (hardware.engine(Unit(unit)).*has) return true;
  }
  return false;
}

}  // namespace

bool has_link(const Hardware& hardware) {
  // Only these units take tiles over the link, which costs a thirtieth of an iCE40.
  return hardware.has(Unit::Mma) || hardware.has(Unit::Vector) || hardware.has(Unit::Custom) ||
         hardware.config.buffer_memory > 0;
}

bool has_alu(const Hardware& hardware) { return missing_key(hardware, AluBlock::Basic).empty(); }

bool has_tables(const Hardware& hardware) {
  return missing_key(hardware, AluBlock::Tables).empty();
}

bool has_drain_table(const Hardware& hardware) { return any_engine(hardware, &Engine::has_table); }

bool has_residuals(const Hardware& hardware) { return any_engine(hardware, &Engine::has_residual); }

bool has_packed_weights(const Hardware& hardware) {
  return any_engine(hardware, &Engine::packed_rows);
}

}  // namespace takt
