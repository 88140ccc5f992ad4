#pragma once

#include <string>
#include <string_view>

namespace tidemark {

/// Where data or a repository is. The user's words are read here, and nowhere else.
class Address {
 public:
  enum class Kind {
    path,    ///< Of a file, a folder or a glob.
    input,   ///< "-".
    memory,  ///< "memory:".
    object,  ///< s3://, or s3a:// as Hadoop writes it.
    web,     ///< http:// or https://.
    server   ///< Any other URL, and what is meant as one, such as postgres:/host or "dbname=x password=y".
  };

  Address() = default;
  /// A relative path starts from `folder`.
  explicit Address(const std::string& text, const std::string& folder = {});

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] bool is(Kind kind) const { return kind_ == kind; }
  [[nodiscard]] bool is_remote_file() const { return is(Kind::object) || is(Kind::web); }
  [[nodiscard]] bool is_url() const { return is_remote_file() || is(Kind::server); }
  [[nodiscard]] bool empty() const { return text_.empty(); }

  /// To open it: a path from where the program runs, or a URL with its secrets.
  [[nodiscard]] const std::string& text() const { return text_; }
  /// For any output: a URL loses its password and parameters, and a path stays as it is.
  [[nodiscard]] std::string shown() const;
  /// The same for all the ways to write one place.
  [[nodiscard]] std::string identity() const;
  /// Empty if it has none.
  [[nodiscard]] std::string scheme() const;
  /// With a second @, or a / or ? before it, a part of a URL's password would pass for its host.
  [[nodiscard]] bool has_stray_at() const;

 private:
  Kind kind_ = Kind::path;
  std::string text_;
};

/// For the paths that a listing or a table's log gives, which are many, and either objects or local.
[[nodiscard]] bool is_object_url(std::string_view path);

/// For any word that is printed, and might be an address.
[[nodiscard]] inline std::string without_secrets(const std::string& word) { return Address{word}.shown(); }

}  // namespace tidemark
