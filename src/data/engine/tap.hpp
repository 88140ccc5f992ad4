#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "data/engine/engine.hpp"

namespace tidemark {

/// Gets the values that pass a place in a statement, a batch at a time and without nulls. It runs on several threads at
/// once, and lives as long as the engine.
template <class Cell>
using Tap = std::function<void(std::span<const Cell>)>;

// Each returns the name of an SQL function that shows its argument to the tap, and is null only where that is.
[[nodiscard]] std::string tap_integers(Engine& engine, Tap<std::int64_t> tap);
[[nodiscard]] std::string tap_texts(Engine& engine, Tap<std::string_view> tap);

/// Says which of a batch of numbers pass. It runs as a tap does.
using Sieve = std::function<void(std::span<const std::int64_t> numbers, std::span<bool> pass)>;
/// Returns the name of an SQL function of a BIGINT that is never null.
[[nodiscard]] std::string sieve_integers(Engine& engine, Sieve sieve);

/// The same, from each row's number and a digest of its cells.
using RowSieve = std::function<void(std::span<const std::int64_t> numbers, std::span<const std::uint64_t> digests,
                                    std::span<bool> pass)>;
/// Returns the name of an SQL function of a UBIGINT that is never null, and of so many cells, each a text or a UBIGINT.
[[nodiscard]] std::string sieve_rows(Engine& engine, std::size_t cells, RowSieve sieve);

using TappedCells = std::span<const std::optional<std::string_view>>;
/// Gets one row at a time, and otherwise runs as a tap does.
using RowTap = std::function<void(std::int64_t number, TappedCells cells)>;
/// Returns the name of an SQL function of a BIGINT that is never null, and of so many texts.
[[nodiscard]] std::string tap_rows(Engine& engine, std::size_t cells, RowTap tap);

/// Appends a row's text to `line`, and otherwise runs as a tap does.
using RowFormatter = std::function<void(TappedCells cells, std::string& line)>;
/// Returns SQL that makes one text of the cells, each of which is SQL for a text.
[[nodiscard]] std::string format_rows(Engine& engine, const Names& cells, RowFormatter formatter);

}  // namespace tidemark
