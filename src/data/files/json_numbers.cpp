#include "data/files/json_numbers.hpp"

#include <filesystem>
#include <fstream>

#include "base/text.hpp"
#include "tidemark/error.hpp"

namespace tidemark {
namespace {

/// A double keeps any number of so many digits.
constexpr std::size_t k_safe_digits = 15;

std::string significant_digits(std::string_view number) {
  std::string digits;
  for (const char c : number.substr(0, number.find_first_of("eE"))) {
    if (is_digit(c) && (c != '0' || !digits.empty())) digits += c;
  }
  return digits.erase(digits.find_last_not_of('0') + 1);
}

bool loses_digits(const std::string& number) {
  if (number.size() <= k_safe_digits || number.find_first_of(".eE") == std::string::npos) return false;
  const std::optional<double> value = parse_number(number);
  return value && significant_digits(exact_number(*value)) != significant_digits(number);
}

}  // namespace

bool write_with_long_numbers_quoted(const std::string& path, const std::string& copy) {
  std::ifstream input{path, std::ios::binary};
  std::ofstream output{copy, std::ios::binary};
  std::ostreambuf_iterator<char> out{output};
  bool has_quoted = false;
  bool is_in_string = false;
  bool is_escaped = false;
  std::string number;
  for (std::istreambuf_iterator<char> in{input}, end; in != end; ++in) {
    const char c = *in;
    if (!is_in_string && (is_digit(c) || c == '-' || (!number.empty() && contains("+.eE", {&c, 1})))) {
      number += c;
      continue;
    }
    if (!number.empty()) {
      const bool is_long = loses_digits(number);
      has_quoted = has_quoted || is_long;
      output << (is_long ? '"' + number + '"' : number);
      number.clear();
    }
    if (c == '"' && !is_escaped) is_in_string = !is_in_string;
    is_escaped = c == '\\' && !is_escaped;
    *out++ = c;
  }
  output.close();
  if (!input || !output || out.failed())
    throw Error{{path}, "cannot make a scratch copy of it", "free some space in TMPDIR"};
  if (!has_quoted) std::filesystem::remove(copy);
  return has_quoted;
}

}  // namespace tidemark
