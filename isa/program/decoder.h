// How decoders name their inputs and outputs, after Hugging Face's exports.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "isa/program/program.h"

namespace takt {

inline constexpr std::string_view kTokenInput = "input_ids", kMaskInput = "attention_mask",
                                  kPositionInput = "position_ids",
                                  kCacheInputPrefix = "past_key_values.",
                                  kCacheOutputPrefix = "present.";

/// The output that holds a cache input's next values.
inline std::string cache_output_name(const std::string& input) {
  return std::string(kCacheOutputPrefix) + input.substr(kCacheInputPrefix.size());
}

/// The tokens that one run of a decoder takes; 0 for any other network.
std::int64_t tokens_of_run(const Program& program);

}  // namespace takt
