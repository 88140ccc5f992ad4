#include "front/app/request.hpp"

#include "data/place/written_source.hpp"

namespace tidemark {

RunRequest request_of(const VerifyOptions& options, Notify notify) {
  return {.overrides = {.source = options.source,
                        .reading = reading_options_node(options.reading_options),
                        .timezone = options.timezone,
                        .tags = options.tags,
                        .notify = notify,
                        .references = options.references},
          .engine = {options.memory_limit, options.threads, options.progress, options.timeout},
          .repository = options.repository,
          .at = options.at,
          .only = options.only,
          .shows_cells = options.examples};
}

}  // namespace tidemark
