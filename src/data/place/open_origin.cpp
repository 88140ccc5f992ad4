#include "data/place/open_origin.hpp"

#include <memory>

#include "base/overloaded.hpp"
#include "data/database/database.hpp"
#include "data/files/file_set.hpp"
#include "data/place/database_origin.hpp"
#include "data/place/source_files.hpp"
#include "data/place/written_source.hpp"

namespace tidemark {

std::unique_ptr<Origin> open_origin(Engine& engine, const Source& source, const PlainFile* opened, Names& notices) {
  using Opened = std::unique_ptr<Origin>;
  return std::visit(
      Overloaded{
          [&](const Files& files) -> Opened {
            if (is_database(Address{files.location()})) throw needs_table(source, {});
            return SourceFiles{engine, source, notices}.open_wanted(notices, opened);
          },
          [&](const StandardInput& /*input*/) -> Opened {
            return std::make_unique<FileSet>(engine, source, Names{"-"}, opened, notices);
          },
          [&](const WebFile& file) -> Opened {
            return std::make_unique<FileSet>(engine, source, Names{file.url}, opened, notices);
          },
          [&](const DatabaseRows& rows) -> Opened { return open_database_origin(engine, rows, source.reading); },
      },
      source.place);
}

}  // namespace tidemark
