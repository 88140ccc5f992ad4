#pragma once

#include <functional>
#include <map>
#include <memory>
#include <pugixml.hpp>
#include <string>

#include "base/unpacking.hpp"

struct zip;

namespace tidemark {

/// An element's name without the prefix that some writers give it.
[[nodiscard]] std::string_view local_name(const char* name);
/// The first child with that local name, or an empty node.
[[nodiscard]] pugi::xml_node child_named(pugi::xml_node parent, std::string_view name);

/// The zip archive of XML parts that a workbook is. Each member throws Error.
class Archive {
 public:
  Archive(const std::string& path, std::string name);

  [[nodiscard]] bool has(const std::string& part) const;
  /// For a small part.
  [[nodiscard]] pugi::xml_document read(const std::string& part) const;
  /// Hands over each `item` within the part's `list`. Only a few are in memory at once, since a tree of a whole sheet
  /// would take many times its size. Returns the XML that follows the list.
  std::string each(const std::string& part, std::string_view list, std::string_view item,
                   const std::function<void(pugi::xml_node)>& take) const;

  [[nodiscard]] const UnpackingLimit& limit() const { return limit_; }
  [[nodiscard]] Error damaged(const std::string& how) const;

 private:
  void stream(const std::string& part, const std::function<void(std::string_view)>& take) const;

  std::string name_;
  UnpackingLimit limit_;
  std::unique_ptr<zip, void (*)(zip*)> zip_;
  std::map<std::string, std::uint64_t> places_;  // Of the parts, by their names in lower case and with forward slashes.
};

}  // namespace tidemark
