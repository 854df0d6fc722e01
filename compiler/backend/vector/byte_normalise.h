// LayerNorm and RMSNorm from bytes to bytes, in integers. ROW and the ALU give the same bytes.
#pragma once

#include "compiler/backend/vector/layers.h"

namespace takt::alu {

/// Whether the layer is one of quantised bytes, with rows whose squares sum within a word.
bool normalises_bytes(const Site& site, const op::Normalise& norm);
void normalise_bytes(Machine& machine, const Site& site, const op::Normalise& norm);

}  // namespace takt::alu
