#pragma once

#include <string>

#include "support/error.h"
#include "support/json.h"

namespace takt {

/// JSON out of a database, which SQLite does not check for damage.
inline Json stored_json(const std::string& text) {
  try {
    return parse_json(text);
  } catch (const Json::exception&) {
    refuse("a stored result is not JSON: the database is damaged; sweep into a new one");
  }
}

}  // namespace takt
