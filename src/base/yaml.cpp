#include "base/yaml.hpp"

#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <set>
#include <sstream>

#include "base/json.hpp"
#include "base/text.hpp"
#include "tidemark/error.hpp"

namespace tidemark {
namespace {

// Aliases can make a small file expand without end, so the limits count what it expands to.
constexpr int k_max_yaml_depth = 32;
constexpr const char* k_too_deep = "this is nested more than 32 levels deep";
constexpr std::size_t k_max_values = 500'000;
constexpr std::size_t k_max_text_bytes = 64 << 20;

/// Follows a parse for two mistakes that yaml-cpp 0.7 does not report.
class ParseWatch final : public YAML::EventHandler {
 public:
  void OnDocumentStart(const YAML::Mark& mark) override {
    // At a stray comma it reads one empty document after another, for ever.
    if (mark.pos == document_) throw YAML::ParserException{mark, "this sign has no place here"};
    document_ = mark.pos;
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& /*mark*/, YAML::anchor_t /*anchor*/) override {}
  void OnAlias(const YAML::Mark& /*mark*/, YAML::anchor_t /*anchor*/) override {}
  void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t /*anchor*/,
                const std::string& /*value*/) override {
    last_value_ = mark;
  }
  void OnSequenceStart(const YAML::Mark& /*mark*/, const std::string& /*tag*/, YAML::anchor_t /*anchor*/,
                       YAML::EmitterStyle::value /*style*/) override {}
  void OnSequenceEnd() override {}
  void OnMapStart(const YAML::Mark& /*mark*/, const std::string& /*tag*/, YAML::anchor_t /*anchor*/,
                  YAML::EmitterStyle::value /*style*/) override {}
  void OnMapEnd() override {}

  /// Throws YAML::Exception.
  void follow(const std::string& text) {
    std::istringstream in{text};
    for (YAML::Parser parser{in}; parser.HandleNextDocument(*this);) {
    }
  }

  [[nodiscard]] const YAML::Mark& last_value() const { return last_value_; }

 private:
  int document_ = -1;
  YAML::Mark last_value_;
};

/// The parser takes the end of the file for a closing quote, but refuses the end of a document within quotes.
std::string with_document_end(const std::string& text) {
  const bool is_little_endian = text.starts_with("\xFF\xFE");
  const bool is_big_endian = text.starts_with("\xFE\xFF");
  std::string ended = text;
  for (const char c : std::string_view{"\n...\n"})
    ended.append(is_big_endian ? 1 : 0, '\0').append(1, c).append(is_little_endian ? 1 : 0, '\0');
  return ended;
}

class Converter {
 public:
  Converter(std::string file, bool numbered) : file_{std::move(file)}, numbered_{numbered} {}

  Node document(const std::string& text) {
    text_ = std::string_view{text}.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    try {
      refuse_endless(text);
      std::vector<YAML::Node> documents = YAML::LoadAll(text);
      std::erase_if(documents, [](const YAML::Node& document) { return document.IsNull(); });
      if (documents.size() > 1)
        fail(documents[1].Mark(), "a second YAML document starts here", "use one file for each");
      return documents.empty() ? Node{} : convert(documents[0], 0);
    } catch (const YAML::DeepRecursion& problem) {
      fail(problem.mark, k_too_deep);
    } catch (const YAML::Exception& problem) {
      fail(problem.mark, "this is not valid YAML: " + problem.msg,
           contains(text, "\u00A0") ? "the file has no-break spaces, as text from a web page does; type plain ones"
                                    : "indent with spaces, not tabs, and put quotes around a value that has ': ' in it "
                                      "or starts with a symbol");
    }
  }

 private:
  [[nodiscard]] int line(const YAML::Mark& mark) const { return numbered_ ? mark.line + 1 : 0; }

  [[noreturn]] void fail(const YAML::Mark& mark, const std::string& problem, const std::string& hint = {}) const {
    throw UsageError{{file_, line(mark)}, problem, hint};
  }

  void refuse_endless(const std::string& text) const {
    ParseWatch as_written;
    as_written.follow(text);
    try {
      ParseWatch{}.follow(with_document_end(text));
    } catch (const YAML::ParserException& problem) {
      if (problem.msg == YAML::ErrorMsg::DOC_IN_SCALAR)
        fail(as_written.last_value(), "a quote opens here and is not closed",
             "close it, or all that follows is part of this value");
    }
  }

  Node convert(const YAML::Node& source, int depth) {
    if (depth > k_max_yaml_depth) fail(source.Mark(), k_too_deep);
    if (++values_ > k_max_values) fail(source.Mark(), "the file holds more than 500,000 values", "split it");
    Node result;
    if (source.IsMap()) {
      result = convert_map(source, depth);
    } else if (source.IsSequence()) {
      result = Node::List{};
      for (const YAML::Node& item : source) result.push(convert(item, depth + 1));
    } else if (source.IsScalar()) {
      result = scalar(source);
    }
    result.set_line(line(source.Mark()));
    return result;
  }

  std::string scalar(const YAML::Node& source) {
    text_bytes_ += source.Scalar().size();
    if (text_bytes_ > k_max_text_bytes) fail(source.Mark(), "the file expands to more than 64 MB of text");
    if (!is_utf8(source.Scalar())) fail(source.Mark(), "this text is not UTF-8", "save the file in the UTF-8 encoding");
    // Unquoted, `!= 0` is a YAML tag followed by 0, which would silently mean the opposite.
    const auto at = static_cast<std::size_t>(source.Mark().pos);
    if (source.Tag().starts_with('!') &&
        (source.Tag().size() > 1 || text_.substr(std::min(at, text_.size())).starts_with("! ")))
      fail(source.Mark(), "a value that starts with ! needs quotes");
    return source.Scalar();
  }

  Node convert_map(const YAML::Node& source, int depth) {
    Node::Map entries;
    Node::List inherited;
    std::set<std::string> seen;
    for (const auto& entry : source) {
      const std::string key = entry.first.IsNull() ? "null" : scalar(entry.first);
      Node value = convert(entry.second, depth + 1);
      value.set_line(line(entry.first.Mark()));
      if (!seen.insert(key).second) {
        fail(entry.first.Mark(), "the key " + excerpt(key) + " appears twice",
             key == "<<" ? "write them as one list: <<: [*a, *b]" : "remove one, or start a new item with -");
      }
      if (key == "<<") {
        inherited = value.is_list() ? value.list() : Node::List(1, value);
      } else {
        entries.emplace_back(key, std::move(value));
      }
    }
    for (const Node& parent : inherited) {
      if (!parent.is_map()) fail(source.Mark(), "<< takes a mapping");
      for (const auto& entry : parent.map()) {
        if (seen.insert(entry.first).second) entries.push_back(entry);
      }
    }
    return entries;
  }

  std::string file_;
  std::string_view text_;
  bool numbered_;
  std::size_t values_ = 0;
  std::size_t text_bytes_ = 0;
};

}  // namespace

Node parse_yaml(const std::string& text, const std::string& file) { return Converter{file, true}.document(text); }

Node parse_flag_value(const std::string& text, const std::string& flag) {
  return trim(text).starts_with('{') ? Converter{flag, false}.document(text) : Node{text};
}

}  // namespace tidemark
