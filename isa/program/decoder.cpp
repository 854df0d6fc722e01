#include "isa/program/decoder.h"

#include <algorithm>

namespace takt {

std::int64_t tokens_of_run(const Program& program) {
  const auto is_cache = [](const Binding& output) {
    return output.name.starts_with(kCacheOutputPrefix);
  };
  if (program.context == 0 && std::ranges::none_of(program.outputs, is_cache)) return 0;
  const auto tokens = std::ranges::find(program.inputs, kTokenInput, &Binding::name);
  return tokens != program.inputs.end() ? element_count(tokens->shape) : program.frames;
}

}  // namespace takt
