#include <optional>
#include <utility>

#include "isa/instructions/custom_function.h"
#include "models/datapath/datapath.h"
#include "models/datapath/float_words.h"
#include "models/datapath/lane_words.h"
#include "models/datapath/requantise.h"

namespace takt {
namespace {

template <fp32::Word (*kOperation)(fp32::Word, fp32::Word)>
void clamped_float_lane(const PropertyWords& properties, const LaneBatch& batch) {
  const fp32::Word lowest = fp32::order(properties[0]), highest = fp32::order(properties[1]);
  const bool has_nan = fp32::is_nan(properties[0]) || fp32::is_nan(properties[1]);
  for (std::size_t i = 0; i < batch.y.size(); ++i) {
    const fp32::Word y = kOperation(batch.x0[i], batch.x1[i]);
    // Without a branch, which a ReLU would mispredict half the time.
    const fp32::Word key = std::min(std::max(fp32::order(y), lowest), highest);
    const fp32::Word clamped = fp32::flushed(fp32::order(key));
    batch.y[i] = fp32::is_nan(y) ? fp32::kNan : clamped;
  }
  if (has_nan) std::ranges::fill(batch.y, fp32::kNan);
}

template <bool kAdds>
class RequantisedLane {
 public:
  void operator()(const PropertyWords& properties, const LaneBatch& batch) {
    const auto p = std::bit_cast<IntegerLaneProperties>(properties);
    const auto rounding = (code(p.rounding) & code(Rounding::Even)) != 0
                              ? Rounding::Even
                              : static_cast<Rounding>(code(p.rounding) & 1);
    if (std::exchange(tabulated_, properties) != properties) tabulate(p, rounding);
    for (std::size_t i = 0; i < batch.y.size(); ++i) {
      const std::int32_t a = terms_[0][batch.x0[i] & 0xff], b = terms_[1][batch.x1[i] & 0xff];
      batch.y[i] = kAdds ? a + b : a * b;
    }
    requantise_rows({batch.y.data(), 1, std::ssize(batch.y)},
                    std::array{ChannelParameters{0, {p.multiplier[2], p.shift[2]}}},
                    {rounding, p.zero[2], p.lowest, p.highest});
  }

 private:
  void tabulate(const IntegerLaneProperties& p, Rounding rounding) {
    for (int i = 0; i < 2; ++i) {
      for (int x = INT8_MIN; x <= INT8_MAX; ++x) {
        const std::int32_t centred = x - p.zero[i];
        terms_[i][x & 0xff] = kAdds ? requantise(centred << kAdditionHeadroomBits,
                                                 {p.multiplier[i], p.shift[i]}, rounding)
                                    : centred;
      }
    }
  }

  // An int8 operand has few values, and its term is looked up.
  std::array<std::array<std::int32_t, 256>, 2> terms_{};
  std::optional<PropertyWords> tabulated_;
};

class CustomDatapath : public Datapath {
 public:
  CustomDatapath(const CustomConfig& config, LaneProvider lanes)
      : config_(config),
        lanes_(std::move(lanes)),
        functions_(kFirstLayerFunction + config.layers.size()) {
    const bool floats = is_float(config.data_type);
    if (config.addition) {
      functions_[kAdditionFunction] =
          floats ? LaneFunction(clamped_float_lane<fp32::add>) : RequantisedLane<true>();
    }
    if (config.multiplication) {
      functions_[kMultiplicationFunction] =
          floats ? LaneFunction(clamped_float_lane<fp32::multiply>) : RequantisedLane<false>();
    }
  }

  void execute(const Instruction& instruction, Scratchpads& scratchpads) override {
    const Custom& custom = std::get<Custom>(instruction.operands);
    const LaneFunction& compute = function(custom.function);
    const auto place = [&](Role role, std::int64_t address) {
      return &scratchpads[memory_of(Unit::Custom, role)][address];
    };
    std::uint8_t* results = place(Role::Output, custom.y);
    for (auto* words : {&x0_, &x1_, &y_}) words->resize(custom.elements);
    read_words(config_.data_type, place(Role::Input, custom.x0), x0_);
    if (custom.function < kFirstLayerFunction || layer(custom.function).inputs == 2) {
      read_words(config_.data_type, place(Role::Weights, custom.x1), x1_);
    }
    PropertyWords properties;
    for (std::size_t i = 0; i < properties.size(); ++i)
      properties[i] = custom.*kCustomProperties[i];
    compute(properties, {x0_.data(), x1_.data(), y_});
    write_words(config_.data_type, y_, results);
  }

 private:
  const CustomLayer& layer(int function) const {
    return config_.layers[function - kFirstLayerFunction];
  }

  /// A layer's is made when it is first used, since that may take a compiler.
  const LaneFunction& function(int which) {
    if (!functions_[which]) functions_[which] = lanes_(layer(which));
    return functions_[which];
  }

  const CustomConfig& config_;
  LaneProvider lanes_;
  std::vector<LaneFunction> functions_;
  std::vector<std::int32_t> x0_, x1_, y_;
};

}  // namespace

std::unique_ptr<Datapath> make_custom_datapath(const Hardware& hardware,
                                               const LaneProvider& lanes) {
  return std::make_unique<CustomDatapath>(hardware.config.custom, lanes);
}

}  // namespace takt
