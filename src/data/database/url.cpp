#include "data/database/url.hpp"

#include <curl/curl.h>

#include "base/lazy_library.hpp"
#include "base/setting.hpp"
#include "data/storage/http.hpp"

namespace tidemark {

TIDEMARK_LAZY(TIDEMARK_LIBCURL, curl_free);
TIDEMARK_LAZY(TIDEMARK_LIBCURL, curl_url);
TIDEMARK_LAZY(TIDEMARK_LIBCURL, curl_url_cleanup);
TIDEMARK_LAZY(TIDEMARK_LIBCURL, curl_url_get);
TIDEMARK_LAZY(TIDEMARK_LIBCURL, curl_url_set);

Url Url::parse(const std::string& text, const Names& known) {
  const Location where{without_secrets(text)};
  const std::unique_ptr<CURLU, void (*)(CURLU*)> handle{curl_url(), curl_url_cleanup};
  if (curl_url_set(handle.get(), CURLUPART_URL, text.c_str(), CURLU_NON_SUPPORT_SCHEME) != CURLUE_OK)
    throw UsageError{where, "this is not a valid URL", "write it like scheme://user@host:port/database"};
  const auto part = [&](CURLUPart which) {
    char* value = nullptr;
    curl_url_get(handle.get(), which, &value, 0);
    const std::unique_ptr<char, void (*)(void*)> owned{value, curl_free};
    return std::string{value != nullptr ? value : ""};
  };
  Url url{percent_decoded(part(CURLUPART_USER)), percent_decoded(part(CURLUPART_PASSWORD)), part(CURLUPART_HOST),
          static_cast<unsigned>(parse_number(part(CURLUPART_PORT)).value_or(0))};
  for (const std::string& piece : split(part(CURLUPART_PATH), '/')) {
    if (!piece.empty()) url.path.push_back(percent_decoded(piece));
  }
  for (const std::string& pair : split(part(CURLUPART_QUERY), '&')) {
    if (pair.empty()) continue;
    const std::string name = pair.substr(0, pair.find('='));
    if (!is_one_of(name, known)) throw UsageError{where, "the URL has an unknown parameter", suggest(name, known)};
    url.parameters[name] = percent_decoded(pair.substr(std::min(name.size() + 1, pair.size())));
  }
  return url;
}

std::optional<bool> Url::flag(const std::string& name) const {
  if (!parameters.contains(name)) return std::nullopt;
  const Node value{parameters.at(name)};
  return Setting{value, "", "the URL's " + name}.flag();
}

std::string Url::parameter(const std::string& name) const {
  return parameters.contains(name) ? parameters.at(name) : "";
}

}  // namespace tidemark
