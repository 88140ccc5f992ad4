#include "logic/model/personal.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/secrets.hpp"
#include "base/written_time.hpp"

namespace tidemark {
namespace {

/// Words between spaces, with one at either end.
using WordList = std::string_view;

constexpr WordList k_persons =
    " agent applicant assignee author buyer cardholder client contact customer doctor driver employee guest holder"
    " manager member owner passenger patient person recipient sender staff student subscriber user who ";
/// Whose names are no person's.
constexpr WordList k_things =
    " airline airport app article branch brand campaign carrier category channel city color colour company country"
    " county department device district event feature file host item job metric model page plan product project "
    "province"
    " region service shop site sku state station store table team town vendor warehouse ";
/// Each cell of such a column is private, whatever its form.
constexpr WordList k_words_for_secrets =
    " apikey birthdate birthday cvv dob iban passport passwd password pwd secret ssn token ";
constexpr std::array k_phrases_for_secrets{" api key ", " card number ", " birth date ", " of birth ",
                                           " social security "};
constexpr WordList k_parts_of_names = " family first full given last maiden middle nick ";
constexpr WordList k_words_for_names =
    " firstname fname forename fullname lastname lname nachname nickname surname username vorname ";
constexpr WordList k_words_for_phones = " fax mobile msisdn phone tel telefon telephone ";
constexpr WordList k_words_for_addresses = " addr address adresse strasse street ";
constexpr WordList k_words_for_remarks =
    " bio body comment comments description feedback memo message note notes remark remarks review text ";
constexpr WordList k_words_for_pay = " bonus compensation income pay salaries salary wage wages ";
constexpr WordList k_streets =
    " apt ave avenida avenue blvd boulevard calle close court dr drive gasse lane ln piazza place platz rd road rue"
    " square st str strasse straße street terrace via way weg ";
constexpr WordList k_titles = " dr frau herr miss mme mr mrs ms prof sir ";
/// Common in many countries, and seldom the start of a place's or a product's name.
constexpr WordList k_given_names =
    " aaron adam ahmed aisha alan alex alexander ali alice amanda amy ana andrea andreas andrew angela ann anna anne"
    " anthony antonio arjun ashley barbara ben benjamin betty bill bob brian carl carlos carmen carol catherine charles"
    " chloe chris christian christopher claire daniel dave david deborah dennis diana diego donald donna edward elena"
    " elizabeth emily emma eric erin eva eve fatima francesco frank gary george giovanni giulia giuseppe grace hannah"
    " hans hassan heidi helen henry hiroshi ian isabel ivan jack jacob james jan jane jason javier jean jeff jennifer"
    " jessica jim joe john jonathan jorge jose josé joseph joshua juan judy julia julie jürgen karen kate kenneth kevin"
    " klaus laura lena liam linda lisa luca lucas lucy luis marco margaret maria marie mario mark marta martin mary"
    " matthew mei melissa mia michael michelle miguel mike mohamed mohammed muhammad nancy nicholas nicole nina noah"
    " olga oliver olivia omar pablo patricia patrick paul pedro peter pierre priya rachel rahul raj rebecca richard"
    " robert ronald ruth ryan sam samuel sandra sara sarah scott sergei sharon simon sofia sophie stefan stephanie"
    " stephen steve steven susan thomas tim timothy tom victor wei william wolfgang yuki zoe ";

constexpr std::size_t k_words_of_free_text = 7;
constexpr std::size_t k_words_of_a_remark = 3;
constexpr std::size_t k_most_words_of_a_name = 4;
constexpr std::size_t k_least_phone_digits = 9;
constexpr std::size_t k_least_local_phone_digits = 6;
constexpr std::size_t k_most_phone_digits = 15;

bool is_among(const std::string& word, WordList list) { return contains(list, " " + word + " "); }

bool has_any(const Names& words, WordList list) {
  return std::ranges::any_of(words, [&](const std::string& word) { return is_among(word, list); });
}

bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
bool is_part_of_word(char c) { return is_letter(c) || static_cast<unsigned char>(c) >= 0x80; }

/// In lower case. customerName and customer_name both have two.
Names words_in(std::string_view text) {
  Names words;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (!is_part_of_word(text[at])) continue;
    if (at == 0 || !is_part_of_word(text[at - 1]) || (is_upper(text[at]) && !is_upper(text[at - 1])))
      words.emplace_back();
    words.back() += lower(text.substr(at, 1));
  }
  return words;
}

bool has_email(std::string_view text) {
  const std::size_t at = text.find('@');
  if (at == std::string_view::npos || at == 0 || text[at - 1] == ' ') return false;
  const std::string_view host = text.substr(at + 1, text.find(' ', at) - at - 1);
  return contains(host, ".") && is_part_of_word(host[std::min(host.rfind('.') + 1, host.size() - 1)]);
}

std::size_t digits_in(std::string_view text) { return static_cast<std::size_t>(std::ranges::count_if(text, is_digit)); }

/// Also the likes of a social security number. Bare digits may be any id, and dots make hosts and versions.
bool is_like_phone(std::string_view text) {
  if (text.find_first_not_of("0123456789+-()/ ") != std::string_view::npos || digits_in(text) < k_least_phone_digits ||
      digits_in(text) > k_most_phone_digits)
    return false;
  const bool is_grouped = text.find_first_of("-()/ ", 1) != std::string_view::npos;
  return (text.starts_with('+') || is_grouped) && !parse_written_time(text.substr(0, 10), {});
}

bool is_like_address(std::string_view text, const Names& words) {
  const auto is_street = [](const std::string& word) {
    return is_among(word, k_streets) || word.ends_with("strasse") || word.ends_with("straße") || word.ends_with("weg");
  };
  return digits_in(text) > 0 && contains(text, " ") && std::ranges::any_of(words, is_street);
}

/// Two words or a few more, of which the first and the last have capitals.
bool is_like_full_name(std::string_view text) {
  const Names words = split(text, ' ');
  const auto is_capitalised = [](const std::string& word) {
    return !word.empty() && is_part_of_word(word[0]) && (is_upper(word[0]) || !is_letter(word[0]));
  };
  return words.size() >= 2 && words.size() <= k_most_words_of_a_name && digits_in(text) == 0 &&
         is_capitalised(words.front()) && is_capitalised(words.back());
}

}  // namespace

ColumnPrivacy::ColumnPrivacy(std::string_view column) {
  const Names words = words_in(column);
  if (words.empty()) return;
  const bool is_of_persons = has_any(words, k_persons);
  const std::string phrase = " " + join(words, " ") + " ";
  const bool is_of_things = words.size() > 1 && is_among(words[words.size() - 2], k_things);
  may_have_names_ = (words.back() == "name" || words.back() == "names") && !is_of_things;
  // The kind or the number of tokens is no secret.
  has_secrets_ = is_among(words.back(), k_words_for_secrets) || words.back() == "ip" ||
                 std::ranges::any_of(k_phrases_for_secrets, [&](const char* end) { return phrase.ends_with(end); }) ||
                 (words.back() == "number" && has_any(words, k_words_for_secrets));
  may_have_persons_ = is_among(words.back(), k_persons) || words.back() == "by";
  has_names_ =
      has_any(words, k_words_for_names) || (may_have_names_ && (is_of_persons || has_any(words, k_parts_of_names)));
  has_phones_ = has_any(words, k_words_for_phones);
  has_addresses_ = is_among(words.back(), k_words_for_addresses) || (words.back() == "line" && words.size() > 1);
  has_remarks_ = is_among(words.back(), k_words_for_remarks);
  numbers_persons_ = is_of_persons;
  is_pay_ = has_any(words, k_words_for_pay);
}

Privacy ColumnPrivacy::of(std::string_view cell) const {
  const std::string_view text = trim(cell);
  const Names words = words_in(text);
  const auto spaced_words = static_cast<std::size_t>(std::ranges::count(text, ' ')) + 1;
  if (has_email(text) || (has_names_ && !words.empty())) return Privacy::person;
  const bool is_full_name = is_like_full_name(text);
  // After a comma comes the given name.
  const std::string given = !is_full_name ? "" : contains(text, ",") ? words.back() : words.front();
  if (is_full_name && (may_have_persons_ || is_among(given, k_given_names) || is_among(given, k_titles)))
    return Privacy::person;
  const bool is_sensitive = (is_full_name && may_have_names_) || is_like_phone(text) || is_like_address(text, words) ||
                            (has_phones_ && digits_in(text) >= k_least_local_phone_digits) ||
                            ((has_addresses_ || has_secrets_) && !text.empty()) ||
                            spaced_words >= (has_remarks_ ? k_words_of_a_remark : k_words_of_free_text) ||
                            redacted(std::string{text}) != text;
  return is_sensitive ? Privacy::sensitive : Privacy::none;
}

Privacy ColumnPrivacy::of_most(const Names& cells) const {
  std::size_t persons = 0;
  std::size_t sensitive = 0;
  for (const std::string& cell : cells) {
    const Privacy privacy = of(cell);
    persons += privacy == Privacy::person ? 1 : 0;
    sensitive += privacy != Privacy::none ? 1 : 0;
  }
  const auto is_common = [&](std::size_t count) { return count > 0 && 3 * count >= cells.size(); };
  return is_common(persons) ? Privacy::person : is_common(sensitive) ? Privacy::sensitive : Privacy::none;
}

double blurred(double value, double spread) {
  constexpr double k_steps_in_a_spread = 30;
  const double step = std::pow(10, std::floor(std::log10(spread / k_steps_in_a_spread)));
  const double steps = std::round(value / step);
  // Through text, so that a tenth is stored as short as it is written.
  const std::string text = std::isfinite(steps) ? fmt::format("{:.15g}", steps * step) : fmt::format("{:.2g}", value);
  return parse_number(text).value_or(0);
}

}  // namespace tidemark
