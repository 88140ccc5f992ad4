#include "logic/strategy/auto/options.hpp"

namespace tidemark {

void warn_of_shift(Judgement& judgement, Timestamp began, const Verdict& before, const Zone& zone) {
  judgement = {{Outcome::normal, before.lower, before.upper, before.expected},
               judgement.when + (judgement.when.empty() ? "" : ", ") + "as before the shift on " + zone.brief(began)};
  judgement.is_warning = true;
  judgement.began = began;
}

}  // namespace tidemark
