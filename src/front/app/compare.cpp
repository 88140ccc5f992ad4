#include "front/app/compare.hpp"

#include <algorithm>

#include "data/database/database.hpp"
#include "logic/model/tags.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_differences_shown = 3;

/// What picks a database's rows is for the side that is one.
Source side_of(const CompareOptions& options, const std::string& path, const Tags& own, const char* flag) {
  WrittenSource source = options.reading.written_source(path);
  if (!is_database(source.address())) source.table = source.query = "";
  Names keys;
  for (const ReadingOption& option : reading_options()) keys.emplace_back(option.key);
  const Node mapping = tags_to_node(own);
  const Setting setting{mapping, "", flag};
  setting.allow_only(keys);
  source.apply(setting);
  source.rest.inherits_reading = true;
  source.rest.show_values = options.examples;
  return pulled(source.locate({}));
}

}  // namespace

ComparedDatasets compare(const CompareOptions& options) {
  if (options.key.empty() && !options.tolerances.empty())
    throw UsageError{{},
                     "a tolerance needs a --key, which says what each row is to be near to",
                     "name the columns that tell rows apart, as in --key id"};
  if (options.left == "-" && options.right == "-") throw UsageError{{}, "standard input can be only one of the two"};
  const Source left_source = side_of(options, options.left, options.left_reading, "--left");
  const Source right_source = side_of(options, options.right, options.right_reading, "--right");
  Engine engine{options.reading.engine(), parse_zone(options.timezone)};
  engine.run("SET preserve_insertion_order = false");
  Dataset left{engine, left_source};
  Dataset right{engine, right_source};
  ComparedDatasets compared{left.name(), right.name(),
                            compare_rows(left, right,
                                         {options.key, options.excluded, options.tolerances,
                                          options.examples ? k_differences_shown : 0, options.different_rows}),
                            left.notices()};
  Names further = right.notices();
  std::ranges::copy(compared.differences.notices, std::back_inserter(further));
  for (const std::string& notice : further) {
    if (!is_one_of(notice, compared.notices)) compared.notices.push_back(notice);
  }
  return compared;
}

}  // namespace tidemark
