#include "measure/analyzer/incremental.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "base/json.hpp"
#include "base/mistakes.hpp"
#include "data/engine/sql_tokens.hpp"
#include "logic/model/personal.hpp"
#include "measure/analyzer/file_batch.hpp"
#include "measure/analyzer/merging.hpp"
#include "measure/analyzer/planner.hpp"
#include "measure/analyzer/sketches.hpp"

namespace tidemark {
namespace {

/// Of one file. A larger one takes longer to read than to open.
constexpr std::uintmax_t k_most_batched_bytes = 256 << 10;
constexpr std::size_t k_files_in_a_batch = 500;
constexpr std::size_t k_least_batched_files = 8;

/// All that a file's state depends on, beside the metric. Another version may read the same bytes better.
Node reading_key(const Source& source, const MeasureOptions& options, const Zone& zone) {
  const auto list = [](const Names& texts) { return Node::List{texts.begin(), texts.end()}; };
  Node key = Node::List{TIDEMARK_VERSION,
                        zone.name(),
                        int{source.reading.delimiter},
                        int{source.reading.decimal},
                        source.reading.encoding,
                        source.reading.skip ? Node{*source.reading.skip} : Node{},
                        list(source.reading.null_values),
                        source.reading.date_format,
                        list(source.reading.text_columns),
                        static_cast<int>(source.reading.totals),
                        static_cast<int>(source.reading.quoting),
                        source.reading.has_header,
                        source.reading.int96_is_local,
                        source.reading.sheet};
  if (options.slicing) key.push(Node::List{options.slicing->time_column, options.slicing->period.nominal().count()});
  return key;
}

std::string request_key(const Request& request) {
  return request.by.empty()
             ? request.metric.key()
             : request.metric.key() + " by " + stored_json(Node::List{request.by.begin(), request.by.end()});
}

/// What a file's own cells have decided about the columns. Read as one table, all files would have to agree on it.
Node decisions(const Dataset& data, const Usage& usage) {
  Node decided;
  for (const auto& [index, use] : usage) {
    const Column& column = data.all_columns()[index];
    const Guess& guess = column.guess;
    const auto decide = [&](const char* what, Node choice) {
      decided.entry(fmt::format("{} of {}", what, excerpt(lower(column.name)))) = std::move(choice);
    };
    if (guess.has_null_words || column.kind() == Kind::text) decide("meaning of NA", guess.has_null_words);
    if (column.kind() == Kind::empty) continue;
    decide("kind", column.type());  // Also where only presence matters: beside numbers, a file of "n/a" has no values.
    if (!use.as_value) continue;
    if (column.kind() == Kind::number && (guess.decimal != 0 || !guess.whole))
      decide("decimal mark", guess.decimal == ',' ? "," : ".");
    if (column.kind() == Kind::time && guess.order != DateOrder::unknown)
      decide("order of day and month", static_cast<int>(guess.order));
    if (column.kind() == Kind::time && use.as_key) decide("time of day", guess.whole);
  }
  return decided;
}

Node stored_groups(const Measured& measured) {
  Node::List groups;
  for (const auto& [group, part] : measured.groups)
    groups.emplace_back(Node::List{to_millis(group.period), Node::List{group.segment.begin(), group.segment.end()},
                                   part.defined() ? part.structure : part.reason});
  return groups;
}

bool has_private_segments(const Request& request, const Measured& measured) {
  return std::ranges::any_of(measured.groups, [&](const auto& group) {
    return !std::ranges::equal(request.by, group.first.segment, std::not_fn(is_private));
  });
}

Node stored_part(Dataset& data, const Request& request, const Measured& measured, const MeasureOptions& options) {
  Node needs_others = Node::Map{{"alone", false}};  // Without the message, which may quote a cell.
  if (measured.error || has_private_segments(request, measured)) return needs_others;
  Usage usage;
  if (options.slicing) (void)Binder{data, usage}.millis(options.slicing->time_column);
  const Job job = bind_request(data, request, {options.now}, usage);
  if (std::ranges::any_of(usage, [&](const auto& use) {
        return use.second.as_value && data.all_columns()[use.first].guess.doubt != Doubt::none;
      }))
    return needs_others;
  Node decided = decisions(data, usage);
  for (const Column& column : request.metric.is("column_count") ? data.columns() : std::span<const Column>{})
    decided.entry("columns").push(lower(column.name));
  return Node::Map{{"decided", decided},
                   {"undefined", job.undefined},
                   {"empty", measured.of_no_rows.structure},
                   {"groups", stored_groups(measured)}};
}

std::vector<Request> mergeable(std::vector<Request> requests) {
  std::erase_if(requests, [](const Request& request) { return !is_mergeable(request.metric); });
  return requests;
}

std::vector<Request> missing(const Node& state, std::vector<Request> requests) {
  std::erase_if(requests, [&](const Request& request) { return !state["metrics"][request_key(request)].is_null(); });
  return requests;
}

}  // namespace

bool is_mergeable(const Metric& metric) {
  const Analyzer* analyzer = find_implementation(metric);
  const Node& predicate = metric.option("predicate");
  // With these, the same file may give another answer tomorrow, or one that depends on other files.
  const auto reaches_out = [](const std::string& word) {
    return is_one_of(word, {"now", "run_time", "today", "age", "random", "select", "uuid", "uuidv4", "uuidv7",
                            "gen_random_uuid", "transaction_timestamp"}) ||
           word.starts_with("current_") || word.starts_with("get_current_") || word.starts_with("localtime") ||
           word.starts_with("read_");
  };
  const std::string sql = lower(metric.where() + "\n" + (predicate.is_text() ? predicate.text() : ""));
  Names words = sql_identifiers(sql);
  if (!has_tokens(sql, "age", "(")) std::erase(words, "age");
  for (const char* subquery : {"from", "table", "pivot", "unpivot", "summarize", "describe"}) {
    if (has_tokens(sql, "(", subquery)) return false;
  }
  if (metric.option("relative_error").number_or(1) < k_least_sketch_error) return false;
  return analyzer != nullptr && analyzer->merges == Merges::yes && std::ranges::none_of(words, reaches_out);
}

IncrementalMeasurer::IncrementalMeasurer(Engine& engine, Source source, MeasureOptions options, FileStates kept)
    : engine_{engine}, source_{std::move(source)}, options_{std::move(options)}, all_{engine, source_, notices_} {
  Node reading = reading_key(source_, options_, engine.zone());
  reading.push(all_.table_columns());
  std::set<std::string> present;
  for (const std::string& path : all_.paths()) {
    // Taken before the file is read, so that a change meanwhile shows at the next run.
    const FileFacts facts = all_.facts_of(path);
    if (!facts.is_regular) throw Error{{path}, "this is not a regular file", "leave incremental out"};
    File& file =
        files_.emplace_back(File{path, canonical_path(path), Node::Map{{"stamp", facts.stamp}, {"reading", reading}},
                                 facts.size <= k_most_batched_bytes});
    present.insert(file.identity);
    const auto known = kept.find(file.identity);
    if (known != kept.end() && known->second["stamp"] == file.state["stamp"] && known->second["reading"] == reading)
      file.state = std::move(known->second);
  }
  for (const auto& [identity, state] : kept) {
    if (!present.contains(identity) && !source_.is_stand_in) changes_[identity] = {};
  }
}

Dataset& IncrementalMeasurer::open(const File& file) {
  Names notices;
  data_ = std::make_unique<Dataset>(engine_, source_, all_.open({file.path}, notices));
  for (const std::string& notice : notices) data_->notice(notice);
  return *data_;
}

/// Of every period, since later nights will ask for others.
MeasureOptions IncrementalMeasurer::options_of_part() const {
  MeasureOptions options = options_;
  options.of_part = true;
  if (options.slicing) options.slicing->range = {};
  return options;
}

void IncrementalMeasurer::scan(File& file, const std::vector<Request>& requests) {
  Dataset& data = open(file);
  std::vector<Measured> results(requests.size(), {.error = Error{{}, ""}});
  bool is_settled = true;
  try {
    results = Measurer{data, options_of_part()}.measure(requests);
  } catch (const Error&) {
    is_settled = false;  // The scan of all files will fail too, unless they settle what this one leaves open.
  }
  for (std::size_t i = 0; i < requests.size(); ++i)
    file.state.entry("metrics").entry(request_key(requests[i])) = stored_part(data, requests[i], results[i], options_);
  notices_.insert(notices_.end(), data.notices().begin(), data.notices().end());
  if (is_settled) changes_[file.identity] = file.state;
}

void IncrementalMeasurer::scan_together(const std::vector<File*>& files, const std::vector<Request>& requests) {
  Names paths;
  for (const File* file : files) paths.push_back(file->path);
  try {
    FileBatch batch{engine_, all_, paths, requests, options_of_part()};
    std::vector<Node> parts;  // They differ only in their groups.
    for (File* file : files) {
      const std::optional<std::vector<Measured>> results = batch.results_of(file->path);
      for (std::size_t i = 0; results && i < requests.size(); ++i) {
        if (i == parts.size()) parts.push_back(stored_part(batch.data(), requests[i], (*results)[i], options_));
        const bool is_private = has_private_segments(requests[i], (*results)[i]);
        if (!is_private) parts[i].entry("groups") = stored_groups((*results)[i]);
        file->state.entry("metrics").entry(request_key(requests[i])) =
            is_private ? stored_part(batch.data(), requests[i], (*results)[i], options_) : parts[i];
      }
      if (results) changes_[file->identity] = file->state;
    }
  } catch (const Error&) {
    // Alone, the file that is to blame says so.
  }
}

/// Throws Error, with the reason, where only a scan of all the files can tell.
Measured IncrementalMeasurer::merge(const Request& request) {
  std::map<Group, std::vector<const Node*>> parts;
  std::vector<const Node*> empty;
  std::set<std::string> undefined;  // Why, by each file; empty where it is not.
  std::map<std::string, Node> decided;
  const std::string key = request_key(request);
  for (const File& file : files_) {
    const Node& state = file.state["metrics"][key];
    if (state["alone"] == false) throw Error{{}, file.path + " cannot be measured alone"};
    for (const auto& [what, choice] : state["decided"].map()) {
      if (decided.try_emplace(what, choice).first->second != choice) throw Error{{}, "the files differ in the " + what};
    }
    undefined.insert(state["undefined"].text());
    empty.push_back(&state["empty"]);
    for (const Node& group : state["groups"].list()) {
      const Timestamp period = from_millis(group.list().at(0).number());
      if (options_.slicing && !options_.slicing->range.contains(period)) continue;
      parts[{period, Setting{group.list().at(1), "", "segment"}.texts()}].push_back(&group.list().at(2));
    }
  }
  if (parts.size() > k_max_segments) throw Error{{}, "it has too many segments"};
  Usage usage;
  const Plan plan = bind_request(data_ ? *data_ : open(files_.back()), request,
                                 {.now = options_.now, .portion = Portion::merged_parts}, usage)
                        .plan;
  const auto value_of = [&](const std::vector<const Node*>& own) {
    if (!undefined.contains("") && undefined.size() == 1) return Measurement::undefined(*undefined.begin());
    const auto spoilt = std::ranges::find_if(own, [](const Node* part) { return part->is_text(); });
    if (spoilt != own.end()) return Measurement::undefined((*spoilt)->text());
    std::vector<const Node*> all = empty;
    all.insert(all.end(), own.begin(), own.end());
    const std::optional<Measurement> value = merge_parts(plan, all);
    return value ? *value : throw Error{{}, "the files' own values do not add up to it"};
  };
  Measured measured{.of_no_rows = value_of({})};
  for (const auto& [group, own] : parts) measured.groups[group] = value_of(own);
  return measured;
}

void IncrementalMeasurer::note_reading(const char* verb, std::size_t count, const std::vector<Request>& requests) {
  Names whole;
  for (const Request& request : requests) {
    if (!is_mergeable(request.metric) && !is_one_of(request.metric.text(), whole))
      whole.push_back(request.metric.text());
  }
  notices_.push_back(fmt::format("{}: {} {} of {} for the metrics that merge", source_.location(), verb, count,
                                 counted(files_.size(), "file")));
  if (!whole.empty()) notices_.push_back("these cannot be merged, and scan everything: " + join(whole, ", "));
}

std::vector<std::optional<Measured>> IncrementalMeasurer::measure(const std::vector<Request>& requests) {
  const std::vector<Request> merging = mergeable(requests);
  std::size_t count = 0;
  std::vector<std::vector<File*>> batches(1);
  for (File& file : files_) {
    if (missing(file.state, merging).empty()) continue;
    ++count;
    if (batches.back().size() == k_files_in_a_batch) batches.emplace_back();
    if (file.is_small) batches.back().push_back(&file);
  }
  for (const std::vector<File*>& batch : batches) {
    if (batch.size() >= k_least_batched_files) scan_together(batch, merging);
  }
  for (File& file : files_) {
    if (const std::vector<Request> wanted = missing(file.state, merging); !wanted.empty()) scan(file, wanted);
  }
  note_reading("read", count, requests);
  std::vector<std::optional<Measured>> results(requests.size());
  for (std::size_t i = 0; i < requests.size(); ++i) {
    try {
      if (!files_.empty() && is_mergeable(requests[i].metric)) results[i] = merge(requests[i]);
    } catch (const Error& obstacle) {
      notices_.push_back(fmt::format("{} scanned everything: {}", requests[i].metric.text(), obstacle.what()));
    }
  }
  return results;
}

Names IncrementalMeasurer::explain(const std::vector<Request>& requests) {
  const std::vector<Request> merging = mergeable(requests);
  const auto is_stale = [&](const File& file) { return !missing(file.state, merging).empty(); };
  note_reading("would read", static_cast<std::size_t>(std::ranges::count_if(files_, is_stale)), requests);
  const auto first = std::ranges::find_if(files_, is_stale);
  return first == files_.end() ? Names{}
                               : Measurer{open(*first), options_of_part()}.explain(missing(first->state, merging));
}

}  // namespace tidemark
