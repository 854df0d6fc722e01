#pragma once

#include <cmath>

#include "isa/config/resources.h"

namespace takt {

/// Resources before they are rounded: an estimate's LUTs, or half a block RAM.
struct Area {
  double lut = 0, ff = 0, dsp = 0, bram = 0, uram = 0;

  static Area of(const Resources& whole) {
    return {static_cast<double>(whole.lut), static_cast<double>(whole.ff),
            static_cast<double>(whole.dsp), static_cast<double>(whole.bram),
            static_cast<double>(whole.uram)};
  }

  void add(const Area& more, double times = 1) {
    lut += times * more.lut;
    ff += times * more.ff;
    dsp += times * more.dsp;
    bram += times * more.bram;
    uram += times * more.uram;
  }

  Resources rounded() const {
    return {std::llround(dsp), std::llround(std::ceil(bram)), std::llround(lut), std::llround(ff),
            std::llround(uram)};
  }
};

}  // namespace takt
