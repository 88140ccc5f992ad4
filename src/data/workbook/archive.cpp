#include "data/workbook/archive.hpp"

#include <fmt/core.h>
#include <re2/re2.h>
#include <zip.h>

#include <filesystem>
#include "base/lazy_library.hpp"

namespace tidemark {

TIDEMARK_LAZY(TIDEMARK_LIBZIP, zip_discard);
TIDEMARK_LAZY(TIDEMARK_LIBZIP, zip_fclose);
TIDEMARK_LAZY(TIDEMARK_LIBZIP, zip_file_strerror);
TIDEMARK_LAZY(TIDEMARK_LIBZIP, zip_fopen_index);
TIDEMARK_LAZY(TIDEMARK_LIBZIP, zip_fread);
TIDEMARK_LAZY(TIDEMARK_LIBZIP, zip_get_name);
TIDEMARK_LAZY(TIDEMARK_LIBZIP, zip_get_num_entries);
TIDEMARK_LAZY(TIDEMARK_LIBZIP, zip_open);
TIDEMARK_LAZY(TIDEMARK_LIBZIP, zip_stat_index);
TIDEMARK_LAZY(TIDEMARK_LIBZIP, zip_strerror);

namespace {

constexpr std::size_t k_most_held_bytes = 64 << 20;
constexpr unsigned k_parsing = pugi::parse_default | pugi::parse_ws_pcdata_single | pugi::parse_fragment;

}  // namespace

std::string_view local_name(const char* name) {
  const std::string_view whole{name};
  return whole.substr(whole.find(':') + 1);
}

pugi::xml_node child_named(pugi::xml_node parent, std::string_view name) {
  return parent.find_child([&](pugi::xml_node child) { return local_name(child.name()) == name; });
}

Archive::Archive(const std::string& path, std::string name)
    : name_{std::move(name)},
      limit_{name_, std::filesystem::file_size(path)},
      zip_{zip_open(path.c_str(), ZIP_RDONLY, nullptr), zip_discard} {
  if (!zip_) throw damaged("it is no whole zip archive");
  for (auto place = static_cast<zip_uint64_t>(zip_get_num_entries(zip_.get(), 0)); place-- > 0;) {
    if (const char* part = zip_get_name(zip_.get(), place, 0)) places_[lower(replace_all(part, "\\", "/"))] = place;
  }
}

Error Archive::damaged(const std::string& how) const {
  return {{name_}, "the workbook is damaged or cut short: " + how, "fetch or export it again"};
}

bool Archive::has(const std::string& part) const { return places_.contains(lower(part)); }

void Archive::stream(const std::string& part, const std::function<void(std::string_view)>& take) const {
  zip_stat_t stated{};
  if (!has(part) || zip_stat_index(zip_.get(), places_.at(lower(part)), 0, &stated) != 0)
    throw damaged("it lacks " + excerpt(part));
  limit_.check(stated.size);
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file{zip_fopen_index(zip_.get(), stated.index, 0),
                                                               zip_fclose};
  if (!file) throw damaged(zip_strerror(zip_.get()));
  std::string block(1 << 18, '\0');
  std::uint64_t total = 0;
  for (zip_int64_t count = 0; (count = zip_fread(file.get(), block.data(), block.size())) != 0;) {
    if (count < 0) throw damaged(zip_file_strerror(file.get()));
    limit_.check(total += static_cast<std::uint64_t>(count));
    take({block.data(), static_cast<std::size_t>(count)});
  }
}

pugi::xml_document Archive::read(const std::string& part) const {
  std::string text;
  stream(part, [&](std::string_view block) {
    if (text.append(block).size() > k_most_held_bytes)
      throw damaged(excerpt(part) + " is larger than the limit of 64 MB");
  });
  pugi::xml_document document;
  if (!document.load_buffer(text.data(), text.size())) throw damaged(excerpt(part) + " is not XML");
  return document;
}

std::string Archive::each(const std::string& part, std::string_view list, std::string_view item,
                          const std::function<void(pugi::xml_node)>& take) const {
  const RE2 opening{fmt::format(R"(<((?:[\w.-]+:)?){}(?:\s[^>]*?)?(/?)>)", list)};
  std::string pending;
  std::string item_end;  // Empty until the list has begun.
  std::string list_end;
  bool is_done = false;
  const auto hand_over = [&](std::size_t length) {
    pugi::xml_document items;
    if (!items.load_buffer_inplace(pending.data(), length, k_parsing, pugi::encoding_utf8))
      throw damaged(excerpt(part) + " is not XML");
    for (const pugi::xml_node child : items) {
      if (local_name(child.name()) == item) take(child);
    }
    pending.erase(0, length);
  };
  stream(part, [&](std::string_view block) {
    if (pending.append(block).size() > k_most_held_bytes)
      throw damaged("a row, or what follows the rows, is larger than the limit of 64 MB");
    if (is_done) return;
    if (item_end.empty()) {
      re2::StringPiece rest{pending};
      std::string prefix;
      std::string slash;
      if (!RE2::FindAndConsume(&rest, opening, &prefix, &slash)) return;
      pending.erase(0, pending.size() - rest.size());
      item_end = fmt::format("</{}{}>", prefix, item);
      list_end = fmt::format("</{}{}>", prefix, list);
      is_done = !slash.empty();
      if (is_done) return;
    }
    if (const std::size_t end = pending.find(list_end); end != std::string::npos) {
      hand_over(end);
      is_done = true;
    } else if (const std::size_t last = pending.rfind(item_end); last != std::string::npos) {
      hand_over(last + item_end.size());
    }
  });
  if (!is_done) throw damaged(excerpt(part) + " has no whole " + std::string{list});
  return pending;
}

}  // namespace tidemark
