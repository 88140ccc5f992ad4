#pragma once

namespace tidemark {

/// What a series' source declares it to be.
enum class SeriesKind {
  gauge,    ///< Also where nothing is declared.
  counter,  ///< It counts up, and starts again from 0 when its process restarts.
};

}  // namespace tidemark
