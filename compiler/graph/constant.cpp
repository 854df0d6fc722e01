#include "compiler/graph/constant.h"

#include <utility>
#include <vector>

namespace takt {

/// Forgets the values that are made while it lasts.
class Constant::Loan {
 public:
  Loan() : outer_(std::exchange(current, this)) {}
  Loan(const Loan&) = delete;
  Loan& operator=(const Loan&) = delete;
  ~Loan() {
    current = outer_;
    for (const std::shared_ptr<State>& state : made) {
      state->values = {};
      state->is_lent = false;
    }
  }

  static inline thread_local Loan* current = nullptr;
  std::vector<std::shared_ptr<State>> made;

 private:
  Loan* outer_;
};

void Constant::make_values() const {
  if (Loan::current == nullptr) {
    state_->values = state_->make();
    state_->make = nullptr;
    return;
  }
  // A copy, since making values may advance a random stream.
  state_->values = std::function(state_->make)();
  Loan::current->made.push_back(state_);
  state_->is_lent = true;
}

std::shared_ptr<const Array> Constant::lend() const {
  if (!state_->make) return {state_, &state_->values};
  if (state_->is_lent) return std::make_shared<const Array>(state_->values);
  const Loan loan;
  make_values();
  return std::make_shared<const Array>(std::move(state_->values));
}

}  // namespace takt
