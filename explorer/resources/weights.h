// The fitted half of the resource model, in configs/resources.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>

#include "explorer/resources/structure.h"
#include "hardware/generate/family.h"

namespace takt {

/// The LUTs and flip-flops that one of each term takes, by the term's name.
using LogicWeights = std::map<std::string, Logic, std::less<>>;

/// In a family's file, the factor on the reference weights of the terms that the file lacks.
inline constexpr const char* kOtherTerms = "other";

/// A file is YAML, unless its name ends in .csv.
LogicWeights read_weights(const std::filesystem::path& file);
void write_weights(const std::filesystem::path& file, const LogicWeights& weights);

/// It has every term, as fitted on UltraScale+.
std::filesystem::path reference_weights_file();
/// A weight for every term: those of a family's file, and for the rest the reference's.
LogicWeights completed_weights(const LogicWeights& own);
/// The family's file as it is.
LogicWeights installed_weights(const Family& family);

/// Takes completed weights, as does `weigh`. A term without one counts as so many LUTs and
/// flip-flops.
Area weigh(const LogicTerm& term, const LogicWeights& weights);
Area weigh(const Structure& structure, const LogicWeights& weights);

}  // namespace takt
