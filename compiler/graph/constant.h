#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "support/array.h"

namespace takt {

/// Says of weights that each group of `length` along `axis` takes at most 16 evenly spaced values.
/// Integers can then be packed in 4 bits, and floats are what a model stored so.
struct FourBitGroups {
  static constexpr std::int64_t kWholeTensor = 0;
  std::int64_t length = kWholeTensor;
  int axis = 0;
};

/// A constant tensor's values, made on first use so that timing-only work never touches weights.
/// Copies share them.
class Constant {
 public:
  /// No constant: the tensor is an input or is computed.
  Constant() = default;
  explicit Constant(Array values) : state_(std::make_shared<State>(State{{}, std::move(values)})) {}
  /// For weights that a model lacks, `make` throws an InputError that says where to get them.
  explicit Constant(std::function<Array()> make, bool missing = false)
      : state_(std::make_shared<State>(State{std::move(make), {}, missing})) {}

  explicit operator bool() const { return state_ != nullptr; }
  /// The model has no values for it, or for something that it is made from.
  bool missing() const { return state_->missing; }

  const Array& values() const {
    if (state_->make && !state_->is_lent) make_values();
    return state_->values;
  }
  /// The values for one use. Unless they were made before, neither they nor those that they are
  /// made from are kept, so a network's weights are not in memory both plain and packed.
  std::shared_ptr<const Array> lend() const;

  const std::optional<FourBitGroups>& four_bits() const { return state_->four_bits; }
  /// Marks this constant and its copies.
  void mark_four_bits(std::optional<FourBitGroups> groups) { state_->four_bits = groups; }

  /// The same for copies, and different for any two others.
  std::uint64_t identity() const { return state_->identity; }
  /// `made` from this one in the way that `recipe` names in full; or, while it lasts, the constant
  /// that was made so before. Weights that many layers read thus stay one constant.
  Constant derived(const std::string& recipe, Constant made) const {
    std::weak_ptr<State>& known = state_->derived[recipe];
    if (auto earlier = known.lock()) made.state_ = std::move(earlier);
    known = made.state_;
    return made;
  }

 private:
  static std::uint64_t new_identity() {
    static std::atomic<std::uint64_t> count;
    return ++count;
  }

  struct State {
    std::function<Array()> make;
    Array values;
    bool missing = false;
    std::optional<FourBitGroups> four_bits;
    std::uint64_t identity = new_identity();
    std::map<std::string, std::weak_ptr<State>> derived;
    bool is_lent = false;  // it has values only until `lend` returns
  };
  class Loan;

  void make_values() const;

  std::shared_ptr<State> state_;
};

}  // namespace takt
