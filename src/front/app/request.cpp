#include "front/app/request.hpp"

#include <memory>
#include <mutex>
#include "data/place/written_source.hpp"

namespace tidemark {

RunRequest request_of(const VerifyOptions& options, Notify notify) {
  // Several engines may be at work, and the caller need not be ready for that.
  std::function<void(double)> progress;
  if (options.progress) {
    progress = [show = options.progress, mutex = std::make_shared<std::mutex>()](double share) {
      const std::lock_guard lock{*mutex};
      show(share);
    };
  }
  return {.overrides = {.source = options.source,
                        .reading = reading_options_node(options.reading_options),
                        .timezone = options.timezone,
                        .tags = options.tags,
                        .notify = notify,
                        .references = options.references},
          .engine = {options.memory_limit, options.threads, progress, options.timeout},
          .repository = options.repository,
          .at = options.at,
          .only = options.only,
          .shows_cells = options.examples};
}

}  // namespace tidemark
