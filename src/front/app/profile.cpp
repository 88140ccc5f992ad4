#include "front/app/profile.hpp"

namespace tidemark {

Profiled profile(const ProfileCommandOptions& options, Timestamp now) {
  const Source source = options.reading.source(options.data);
  Engine engine{options.reading.engine(), parse_zone(options.timezone)};
  Dataset data{engine, source};
  Portrait portrait = take_portrait(data, {.around = now});
  return {data.name(), engine.zone(), std::move(portrait), data.notices()};
}

}  // namespace tidemark
