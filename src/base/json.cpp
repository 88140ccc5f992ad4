#include "base/json.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "tidemark/error.hpp"

namespace tidemark {
namespace {

using Json = nlohmann::json;

constexpr std::size_t k_max_depth = 64;
constexpr std::uint32_t k_max_json_values = 25'000'000;
// A bare word travels through the parser as a string that starts with a Unicode noncharacter.
constexpr std::string_view k_bare_mark = "\xEF\xB7\x90";

std::string quote_bare_words(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  bool in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::string_view rest = text.substr(i);
    const std::size_t bare = in_string                       ? 0
                             : rest.starts_with("NaN")       ? 3
                             : rest.starts_with("Infinity")  ? 8
                             : rest.starts_with("-Infinity") ? 9
                                                             : 0;
    if (bare > 0) {
      result.append("\"").append(k_bare_mark).append(rest.substr(0, bare)).append("\"");
      i += bare - 1;
    } else if (in_string && text[i] == '\\') {
      result.append(rest.substr(0, 2));
      ++i;
    } else {
      in_string = in_string != (text[i] == '"');
      result += text[i];
    }
  }
  return result;
}

class Builder final : public Json::json_sax_t {
 public:
  Builder(std::string_view text, std::string file, WideIntegers wide)
      : text_{text}, file_{std::move(file)}, wide_{wide} {}
  Node take() { return std::move(root_); }

  bool null() override { return add({}); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(number_integer_t value) override { return add_whole(value); }
  bool number_unsigned(number_unsigned_t value) override { return add_whole(value); }
  bool number_float(number_float_t value, const string_t& /*spelling*/) override { return add(value); }
  bool binary(binary_t& /*bytes*/) override { return false; }
  bool string(string_t& value) override {
    const auto bare = value.starts_with(k_bare_mark) ? parse_number(value.substr(k_bare_mark.size())) : std::nullopt;
    return bare ? add(*bare) : add(std::move(value));
  }
  bool key(string_t& name) override {
    open_.back().entries.emplace_back(std::move(name), Node{});
    return true;
  }
  bool start_object(std::size_t /*size*/) override { return start(); }
  bool start_array(std::size_t /*size*/) override { return start(); }
  bool end_object() override { return finish(std::move(open_.back().entries)); }
  bool end_array() override { return finish(std::move(open_.back().items)); }
  bool parse_error(std::size_t at, const std::string& /*token*/, const Json::exception& /*problem*/) override {
    const auto line = 1 + std::ranges::count(text_.substr(0, at > 0 ? at - 1 : 0), '\n');
    throw Error{{file_, static_cast<int>(line)},
                at > text_.size() ? "the JSON is cut short" : "this is not valid JSON"};
  }

 private:
  struct Open {
    Node::List items;
    Node::Map entries;
  };

  bool start() {
    if (open_.size() == k_max_depth) throw Error{{file_}, "the JSON is nested more than 64 levels deep"};
    open_.emplace_back();
    return true;
  }
  bool finish(Node node) {
    open_.pop_back();
    return add(std::move(node));
  }
  template <class Whole>
  bool add_whole(Whole value) {
    return wide_ == WideIntegers::as_text && std::abs(static_cast<double>(value)) >= 0x1p53 ? add(std::to_string(value))
                                                                                            : add(value);
  }
  bool add(Node node) {
    if (open_.empty()) {
      root_ = std::move(node);
    } else if (open_.back().entries.empty()) {
      open_.back().items.push_back(std::move(node));
    } else {
      open_.back().entries.back().second = std::move(node);
    }
    return true;
  }

  std::string_view text_;
  std::string file_;
  WideIntegers wide_;
  std::vector<Open> open_;
  Node root_;
};

std::string quote(std::string_view text, Json::error_handler_t invalid = Json::error_handler_t::replace) {
  return Json(text).dump(-1, ' ', false, invalid);
}

struct Writer {
  bool strict;
  bool indent;
  std::string out{};

  void write(const Node& node, std::size_t depth) {
    if (node.is_map()) {
      write_all(node.map(), "{}", depth, [&](const auto& entry) {
        out.append(quote(entry.first)).append(indent ? ": " : ":");
        write(entry.second, depth + 1);
      });
    } else if (node.is_list()) {
      write_all(node.list(), "[]", depth, [&](const Node& item) { write(item, depth + 1); });
    } else if (node.is_text()) {
      out += quote(node.text());
    } else if (node.is_flag()) {
      out += node.flag() ? "true" : "false";
    } else if (node.is_number() && std::isfinite(node.number())) {
      out += exact_number(node.number());
    } else if (node.is_number() && !strict) {
      out += std::isnan(node.number()) ? "NaN" : node.number() > 0 ? "Infinity" : "-Infinity";
    } else {
      out += "null";
    }
  }

  template <class Items, class WriteOne>
  void write_all(const Items& items, std::string_view brackets, std::size_t depth, const WriteOne& write_one) {
    out += brackets[0];
    for (const auto& item : items) {
      if (&item != items.data()) out += ',';
      if (indent) out.append("\n").append(2 * depth + 2, ' ');
      write_one(item);
    }
    if (indent && !items.empty()) out.append("\n").append(2 * depth, ' ');
    out += brackets[1];
  }
};

std::string write_json(const Node& node, Writer writer) {
  writer.write(node, 0);
  return std::move(writer.out);
}

}  // namespace

void check_json_size(std::string_view text, const std::string& file) {
  // Counted before it is parsed, since the tree is up to thirty times the size of its text.
  if (text.size() > k_max_json_values &&
      std::ranges::count_if(text, [](char c) { return c == ',' || c == '[' || c == '{'; }) > k_max_json_values)
    throw Error{
        {file}, "the JSON has more than the limit of 25,000,000 values", "move a repository of this size to SQLite"};
}

Node parse_json(std::string_view text, const std::string& file, WideIntegers wide) {
  check_json_size(text, file);
  const std::string strict = quote_bare_words(text);
  Builder builder{strict, file, wide};
  Json::sax_parse(strict, &builder);
  return builder.take();
}

std::string stored_json(const Node& node, bool indent) { return write_json(node, {.strict = false, .indent = indent}); }
std::string strict_json(const Node& node, bool indent) { return write_json(node, {.strict = true, .indent = indent}); }

std::string with_bare_words(std::string_view json, const std::function<std::string(std::string_view)>& respell) {
  const auto is_part = [](char c) { return is_word(c) || c == '-' || c == '+' || c == '.'; };
  std::string result;
  while (!json.empty()) {
    std::size_t length = 1;
    if (json[0] == '"') {
      while (length < json.size() && json[length] != '"') length += json[length] == '\\' ? 2 : 1;
      length = std::min(length + 1, json.size());
    }
    while (is_part(json[0]) && length < json.size() && is_part(json[length])) ++length;
    is_part(json[0]) ? result += respell(json.substr(0, length)) : result += json.substr(0, length);
    json.remove_prefix(length);
  }
  return result;
}

bool is_utf8(std::string_view text) {
  try {
    return !quote(text, Json::error_handler_t::strict).empty();
  } catch (const Json::type_error&) {
    return false;
  }
}

}  // namespace tidemark
