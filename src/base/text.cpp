#include "base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

#include "base/secrets.hpp"

namespace tidemark {
namespace {

bool continues_character(char c) { return (static_cast<unsigned char>(c) & 0xC0U) == 0x80U; }

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string upper(std::string_view text) {
  std::string result{text};
  for (char& c : result) {
    if (c >= 'a' && c <= 'z') c = static_cast<char>(c - 'a' + 'A');
  }
  return result;
}

std::string lower(std::string_view text) {
  std::string result{text};
  for (char& c : result) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return result;
}

std::string_view trim(std::string_view text) {
  const auto blank = [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); };
  while (!text.empty() && blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string join(const Names& parts, std::string_view separator) {
  std::string result;
  for (const std::string& part : parts) {
    if (&part != parts.data()) result += separator;
    result += part;
  }
  return result;
}

Names split(std::string_view text, char separator) {
  Names parts;
  for (std::size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    parts.emplace_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.emplace_back(text);
  return parts;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (std::size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

bool is_one_of(std::string_view word, const Names& words) { return std::ranges::find(words, word) != words.end(); }

std::optional<double> parse_number(std::string_view text) {
  text = trim(text);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (problem != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

bool is_long_integer(std::string_view text) {
  const std::string_view digits = text.substr(text.starts_with('-') ? 1 : 0);
  return digits.size() <= 38 && std::ranges::all_of(digits, is_digit) && parse_number(digits) >= k_exact_limit;
}

std::string exact_number(double value) { return fmt::format("{}", value == 0 ? 0.0 : value); }

std::string short_number(double value, int digits) {
  const double size = std::abs(value);
  if (size == 0) return "0";
  if (!(size >= 1e-5 && size < 1e15)) return fmt::format("{:.{}g}", value, digits);
  const int decimals = std::max(0, digits - 1 - static_cast<int>(std::floor(std::log10(size))));
  std::string text = fmt::format("{:.{}f}", size, decimals);
  if (decimals > 0) text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  for (std::size_t at = std::min(text.find('.'), text.size()); at > 3; at -= 3) text.insert(at - 3, ",");
  return value < 0 ? "-" + text : text;
}

std::string counted(std::size_t count, std::string_view noun) {
  const bool same_plural = count == 1 || noun.ends_with("series");
  return fmt::format("{} {}{}", short_number(static_cast<double>(count)), noun, same_plural ? "" : "s");
}

std::string numbered_name(std::string_view name, std::size_t number) { return fmt::format("{}#{}", name, number); }

std::size_t code_points(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, continues_character));
}

bool is_like_formula(std::string_view text) {
  const std::size_t start = text.find_first_not_of(" '");
  return start != std::string_view::npos && contains("=+-@\t\r\n", text.substr(start, 1));
}

std::string printable(std::string_view text) {
  std::string result;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    const auto next = static_cast<unsigned char>(i + 1 < text.size() ? text[i + 1] : 0);
    if (byte == 0xC2 && next >= 0x80 && next <= 0x9F) {  // The C1 controls, which some terminals obey.
      result += fmt::format("\\u{:04x}", next);
      ++i;
    } else if (byte < 0x20 || byte == 0x7F) {
      result += byte == '\n' ? "\\n" : byte == '\t' ? "\\t" : fmt::format("\\x{:02x}", byte);
    } else {
      result += text[i];
    }
  }
  return result;
}

std::string excerpt(std::string_view whole) {
  const std::string text = redacted(std::string{whole});  // First, since a URL that is cut short would not be known.
  std::size_t end = 60;
  if (text.size() <= end) return fmt::format("'{}'", printable(text));
  while (end > 0 && continues_character(text[end])) --end;
  return fmt::format("'{}…'", printable(text.substr(0, end)));
}

std::string suggest(std::string_view word, const Names& known) {
  const std::string wanted = lower(word.substr(0, 100));
  const std::string* best = nullptr;
  std::size_t least = std::max<std::size_t>(2, wanted.size() / 2) + 1;
  for (const std::string& name : known) {
    const std::string folded = lower(name.substr(0, 100));
    std::size_t distance = edit_distance(wanted, folded);
    // An abbreviation, such as min for minimum, is as likely as one slipped key.
    if (wanted.size() >= 3 && folded.starts_with(wanted)) distance = std::min<std::size_t>(distance, 1);
    if (distance < least) {
      least = distance;
      best = &name;
    }
  }
  if (best != nullptr) return fmt::format("did you mean '{}'?", *best);
  if (known.empty()) return {};
  const auto shown = static_cast<std::ptrdiff_t>(std::min<std::size_t>(known.size(), 50));
  return "choose one of: " + join({known.begin(), known.begin() + shown}, ", ") + (known.size() > 50 ? ", …" : "");
}

}  // namespace tidemark
