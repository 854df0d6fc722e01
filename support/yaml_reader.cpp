// Builds a Yaml tree from yaml-cpp's events, so that limits apply before memory is spent.
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <set>
#include <sstream>

#include "support/spelling.h"
#include "support/text.h"
#include "support/yaml.h"

namespace takt {

class YamlBuilder final : public YAML::EventHandler {
 public:
  YamlBuilder(const std::string& name, bool is_file)
      : source_(std::make_shared<Yaml::Source>(Yaml::Source{name, is_file})) {}

  Yaml build(std::string text) {
    // A lone CR ends a line in YAML, but not in yaml-cpp.
    if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
    std::istringstream stream(text);
    root_.source_ = source_;
    try {
      YAML::Parser parser(stream);
      // A stray "---" may leave an empty document on either side of the real one.
      for (int document = 0; document < 3 && parser.HandleNextDocument(*this);) ++document;
    } catch (const YAML::Exception& error) {
      make(Yaml::Kind::Null, error.mark)
          .fail("not valid YAML: {}; check the brackets, quotes and indentation (spaces, no tabs)",
                error.msg);
    }
    return std::move(root_);
  }

  std::size_t values() const { return values_; }

  void OnDocumentStart(const YAML::Mark&) override {}
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    add(make(Yaml::Kind::Null, mark), anchor);
  }
  void OnScalar(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                const std::string& text) override {
    Yaml value = make(Yaml::Kind::Scalar, mark);
    value.text_ = text;
    add(std::move(value), anchor);
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) make(Yaml::Kind::Null, mark).fail("an alias holds itself");
    charge_copy(found->second, open_.size());
    add(found->second, YAML::NullAnchor);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value) override {
    open(make(Yaml::Kind::List, mark), anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value) override {
    open(make(Yaml::Kind::Map, mark), anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Open {
    Yaml value;
    YAML::anchor_t anchor;
    std::optional<Yaml> key;  // read, and waiting for its value
    std::set<std::string> keys;
  };

  Yaml make(Yaml::Kind kind, const YAML::Mark& mark) const {
    Yaml value;
    value.kind_ = kind;
    value.line_ = mark.line + 1;
    value.column_ = mark.column;
    value.source_ = source_;
    return value;
  }

  void charge(const Yaml& value, std::size_t depth) {
    values_ += 1 + std::ssize(value.text_) / 64 + std::ssize(value.key_) / 64;
    if (values_ > kMostYamlValues) value.fail("more than the limit of {} values", kMostYamlValues);
    if (depth > kMostYamlNesting) value.fail("nested more than {} deep", kMostYamlNesting);
  }

  void charge_copy(const Yaml& value, std::size_t depth) {
    charge(value, depth);
    for (const Yaml& child : value.children_) charge_copy(child, depth + 1);
  }

  void open(Yaml value, YAML::anchor_t anchor) {
    charge(value, open_.size() + 1);
    open_.push_back({std::move(value), anchor});
  }

  /// To YAML, MATLAB's [227 227 3] is a list of one word.
  void split_spaced_numbers(Yaml& list) {
    if (list.children_.size() != 1) return;
    Yaml item = list.children_[0].is_scalar() ? list.children_[0] : Yaml{};
    if (item.text_.find_first_of(",xX*") != std::string::npos) return;
    const std::vector<std::string> words = size_words(item.text_);
    const auto is_number = [](const std::string& word) { return parse_number(word).has_value(); };
    if (words.size() < 2 || !std::ranges::all_of(words, is_number)) return;
    list.commas_ = Yaml::Commas::None;
    list.children_.clear();
    for (const std::string& word : words) {
      item.text_ = word;
      charge(item, open_.size());
      list.children_.push_back(item);
    }
  }

  /// Whether the commas that no space follows could all lie inside numbers, and something says that
  /// they do: other commas have a space, or a group begins with a zero. [64,128] is two numbers.
  static bool may_group_thousands(const std::vector<Yaml>& items) {
    const auto is_group = [](const std::string& text) {
      return text.size() <= 3 && text.find_first_not_of("0123456789") == std::string::npos;
    };
    bool tight = false, telling = false;
    for (std::size_t i = 1; i < items.size(); ++i) {
      const Yaml &before = items[i - 1], &item = items[i];
      if (!before.is_scalar() || !item.is_scalar()) return false;
      if (item.line_ != before.line_ ||
          item.column_ != before.column_ + std::ssize(before.text_) + 1) {
        telling = true;
        continue;
      }
      if (!is_group(before.text_) || !is_group(item.text_) || item.text_.size() != 3) return false;
      tight = true;
      telling = telling || item.text_.starts_with('0');
    }
    return tight && telling;
  }

  void close() {
    Open finished = std::move(open_.back());
    open_.pop_back();
    if (finished.value.is_list()) {
      split_spaced_numbers(finished.value);
      if (may_group_thousands(finished.value.children_))
        finished.value.commas_ = Yaml::Commas::Ambiguous;
    }
    add(std::move(finished.value), finished.anchor);
  }

  void add(Yaml value, YAML::anchor_t anchor) {
    charge(value, open_.size());
    if (anchor != YAML::NullAnchor) {
      charge_copy(value, 0);
      anchors_[anchor] = value;
    }
    if (open_.empty()) {
      if (value.is_null()) return;
      if (!root_.is_null()) value.fail("a second YAML document; keep one in each file");
      root_ = std::move(value);
      return;
    }
    Open& parent = open_.back();
    if (parent.value.is_map()) {
      if (!parent.key) {
        if (!parent.keys.insert(value.text()).second) {
          value.fail("the key '{}' appears twice; keep one", value.text_);
        }
        parent.key = std::move(value);
        return;
      }
      value.key_ = parent.key->text_;
      value.line_ = parent.key->line_;
      parent.key.reset();
    }
    parent.value.children_.push_back(std::move(value));
  }

  std::shared_ptr<const Yaml::Source> source_;
  Yaml root_;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, Yaml> anchors_;
  std::int64_t values_ = 0;
};

Yaml read_yaml(const std::filesystem::path& file) {
  // One run names the same preset or board several times, and parsing is most of a short one.
  constexpr std::size_t kMostKeptBytes = 16 << 10, kMostKeptFiles = 16;
  thread_local std::map<std::pair<std::string, std::string>, Yaml> parsed;
  std::pair<std::string, std::string> key{file, read_small_file(file, kMostYamlBytes)};
  if (const auto known = parsed.find(key); known != parsed.end()) return known->second;
  YamlBuilder builder(file, true);
  Yaml root = builder.build(key.second);
  if (key.second.size() <= kMostKeptBytes && builder.values() <= kMostKeptBytes) {
    if (parsed.size() == kMostKeptFiles) parsed.clear();
    parsed.emplace(std::move(key), root);
  }
  return root;
}

Yaml parse_yaml(const std::string& text, const std::string& source) {
  return YamlBuilder(source, false).build(text);
}

}  // namespace takt
