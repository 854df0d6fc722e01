#include "reports/short_names.h"

#include <set>

namespace takt {
namespace {

/// Keeps `head` letters and as many of the last as fit. A letter may be several bytes of UTF-8.
std::string without_middle(const std::string& name, std::size_t head, std::size_t width) {
  constexpr std::string_view kGap = "..";
  std::vector<std::size_t> letters;
  for (std::size_t i = 0; i < name.size(); ++i)
    if ((name[i] & 0xC0) != 0x80) letters.push_back(i);
  if (letters.size() <= width) return name;
  const std::size_t tail = width - kGap.size() - head;
  return name.substr(0, letters[head]).append(kGap) + name.substr(letters[letters.size() - tail]);
}

}  // namespace

void shorten_names(Table& table, std::size_t column, std::size_t width) {
  constexpr std::size_t kShortestEnd = 4;
  std::size_t best_head = 0, most_distinct = 0;
  for (std::size_t head = 0; head + 2 + kShortestEnd <= width && most_distinct < table.rows.size();
       ++head) {
    std::set<std::string> distinct;
    for (const auto& row : table.rows) distinct.insert(without_middle(row[column], head, width));
    if (distinct.size() <= most_distinct) continue;
    most_distinct = distinct.size();
    best_head = head;
  }
  for (auto& row : table.rows) row[column] = without_middle(row[column], best_head, width);
}

}  // namespace takt
