#include "base/secrets.hpp"

#include <re2/re2.h>

#include "base/text.hpp"

namespace tidemark {

std::string redacted(std::string text) {
  // None of them matches a quote, a backslash or an angle bracket, which would end a string or an element.
  if (contains(text, "://")) {
    // People leave a slash or an @ in a database's password. Digits before a slash are a port.
    static const RE2 k_of_database{
        R"(((?:postgres|postgresql|mysql|mariadb|trino)://[^\s:/@"<>\\]*):(?:\d*[^\s\d/,"<>\\][^\s"<>\\]*|\d+)@)"};
    static const RE2 k_of_any{R"((://[^\s:/@,"<>\\]*):[^\s/,"<>\\]+@)"};
    static const RE2 k_parameter{
        R"((?i)(://[^\s"<>\\]*[?&;][\w-]*(?:password|pwd|token|secret|signature|sig|api_?key)=)\**[^\s*&;,'"<>\\][^\s&;,'"<>\\]*)"};
    // A git host takes a token in the user's place. No user's name is so long.
    static const RE2 k_as_user{R"((https?://)[\w.~%+=-]{20,}@)"};
    RE2::GlobalReplace(&text, k_as_user, R"(\1***@)");
    RE2::GlobalReplace(&text, k_of_database, R"(\1:***@)");
    RE2::GlobalReplace(&text, k_of_any, R"(\1:***@)");
    // Each pass takes the last secret of a URL.
    while (RE2::GlobalReplace(&text, k_parameter, R"(\1***)") > 0) {
    }
  }
  if (contains(text, ";")) {
    static const RE2 k_after_semicolon{R"((?i)(\w=[^;"\s]*; ?(?:password|pwd|accountkey)=)[^\s;'"<>\\]+)"};
    static const RE2 k_before_semicolon{R"((?i)(\b(?:password|pwd)=)[^\s;'"<>\\]+(; ?[\w ]+=))"};
    RE2::GlobalReplace(&text, k_after_semicolon, R"(\1***)");
    RE2::GlobalReplace(&text, k_before_semicolon, R"(\1***\2)");
  }
  if (contains(text, "password=")) {
    static const RE2 k_after_keywords{R"(((?:host|dbname|user)=[^\s"]+ +(?:\w+=[^\s"]+ +)*password=)[^\s'"<>\\]+)"};
    static const RE2 k_before_keywords{R"((password=)[^\s'"<>\\]+( +(?:host|dbname|user)=))"};
    RE2::GlobalReplace(&text, k_after_keywords, R"(\1***)");
    RE2::GlobalReplace(&text, k_before_keywords, R"(\1***\2)");
  }
  return text;
}

}  // namespace tidemark
