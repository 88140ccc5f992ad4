#pragma once

#include "base/setting.hpp"
#include "data/source/source.hpp"

namespace tidemark {

/// A source as the user's words give it, while flags may still change them.
struct WrittenSource {
  std::string path{};  ///< A file, a glob, "-" or a URL.
  std::string folder{};
  std::string table{};
  std::string query{};
  bool computes_locally = false;
  Source rest{};                           ///< All but its place.
  std::shared_ptr<Connector> connector{};  ///< Of an ADBC connection. Its copies share it.

  /// Reads a path, or a mapping with reading options, as a suite has it. The caller reads `further_keys`. Throws
  /// UsageError.
  [[nodiscard]] static WrittenSource parse(const Setting& setting, const Names& further_keys = {});
  [[nodiscard]] Address address() const { return connector ? connector->address() : Address{path, folder}; }

  /// Takes that path in place of its own, and reads the connection in it, if it is such a file. Throws UsageError.
  void move_to(std::string new_path, std::string new_folder = {});
  /// Applies the reading options in `mapping`, whose keys are a suite's. Throws UsageError.
  void apply(const Setting& mapping);
  /// Decides what kind of place it names. Throws UsageError at `where` if the options do not suit that.
  [[nodiscard]] Source locate(const Location& where) const;
};

/// Reading options from flags, as a suite's `source` would hold them.
[[nodiscard]] Node reading_options_node(const std::map<std::string, Names>& options);

/// From a suite's mappings, of which the later win, and from --reference, which takes a path or a source's mapping. A
/// flag replaces the path of one that the suite has. Throws UsageError.
[[nodiscard]] std::vector<Reference> references_of(const std::vector<Setting>& mappings, const Tags& flags);

/// The error for a database that was named without a table or a query.
[[nodiscard]] UsageError needs_table(const Source& source, const Location& where);

/// The dataset that a metric names beside `source`: another table of its database, or a file. It likely comes from the
/// same exporter, but has its own shape.
[[nodiscard]] Source sibling_of(const Source& source, const std::string& name);

}  // namespace tidemark
