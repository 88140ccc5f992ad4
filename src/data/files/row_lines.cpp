#include "data/files/row_lines.hpp"

#include <fstream>

namespace tidemark {
namespace {

/// Steps over rows without keeping their cells, since the wanted one may be the last of millions.
class RowSkipper {
 public:
  RowSkipper(std::streambuf& in, char delimiter, Quoting quoting) : in_{in}, delimiter_{delimiter}, quoting_{quoting} {}

  [[nodiscard]] bool is_at_end() const { return in_.sgetc() == k_end; }
  /// That on which the next row begins.
  [[nodiscard]] std::size_t line() const { return line_; }

  /// False if it was only blanks.
  bool skip() {
    bool has_content = false;
    bool cell_is_blank = true;
    for (int c = next(); c != k_end && c != '\n'; c = next()) {
      if (c == '"' && cell_is_blank && quoting_ != Quoting::none) skip_quoted();
      const bool is_blank = c == ' ' || (c == '\t' && delimiter_ != '\t');
      has_content = has_content || !is_blank;
      cell_is_blank = c == delimiter_ || (cell_is_blank && is_blank);
    }
    return has_content;
  }

 private:
  static constexpr int k_end = std::char_traits<char>::eof();

  /// Any line end is one '\n'.
  int next() {
    const int c = in_.sbumpc();
    if (c != '\n' && c != '\r') return c;
    if (c == '\r' && in_.sgetc() == '\n') in_.sbumpc();
    ++line_;
    return '\n';
  }

  void skip_quoted() {
    for (int c = next(); c != k_end; c = next()) {
      const bool escapes = quoting_ == Quoting::backslash ? c == '\\' : c == '"' && in_.sgetc() == '"';
      if (escapes) {
        next();
      } else if (c == '"') {
        return;
      }
    }
  }

  std::streambuf& in_;
  char delimiter_;
  Quoting quoting_;
  std::size_t line_ = 1;
};

}  // namespace

std::vector<std::size_t> lines_of_rows(const std::string& path, const Layout& layout, Quoting quoting,
                                       const std::vector<std::size_t>& rows) {
  std::ifstream in{path, std::ios::binary};
  RowSkipper skipper{*in.rdbuf(), layout.delimiter, quoting};
  for (std::size_t above = 0; above < layout.lines_above_rows(); ++above) skipper.skip();
  std::vector<std::size_t> lines;
  for (std::size_t row = 0; lines.size() < rows.size() && !skipper.is_at_end();) {
    const std::size_t line = skipper.line();
    // In a file of one column, a blank line is a row without a value.
    const bool is_row = skipper.skip() || layout.names.size() == 1;
    if (is_row && ++row == rows[lines.size()]) lines.push_back(line);
  }
  return lines;
}

std::vector<std::size_t> lines_of_records(const std::string& path, const std::vector<std::size_t>& rows) {
  std::ifstream in{path, std::ios::binary};
  std::vector<std::size_t> lines;
  std::size_t line = 0;
  std::size_t row = 0;
  for (std::string text; lines.size() < rows.size() && std::getline(in, text);) {
    ++line;
    const std::string_view record = trim(text);
    if (record.empty()) continue;
    if (!record.starts_with('{') || !record.ends_with('}')) break;
    if (++row == rows[lines.size()]) lines.push_back(line);
  }
  return lines;
}

}  // namespace tidemark
