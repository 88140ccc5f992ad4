#include "data/storage/web_file.hpp"

#include <cstdlib>
#include <fstream>

#include "base/address.hpp"
#include "base/files.hpp"
#include "data/storage/patience.hpp"
#include "data/storage/storage.hpp"

namespace tidemark {
namespace {

constexpr int k_most_redirects = 10;

bool is_secure(const std::string& url) { return lower(url).starts_with("https:"); }

HttpReply fetch_into(HttpClient& client, HttpRequest request, const std::string& target) {
  std::ofstream output{target, std::ios::binary};
  request.take = [&](std::string_view bytes) { return static_cast<bool>(output << bytes); };
  HttpReply reply = client.send(request);
  if (!output.flush()) throw_system_error(target, "write");
  return reply;
}

}  // namespace

void download(const std::string& url, const std::string& target, std::optional<Millis> timeout) {
  const std::string name = without_secrets(url);
  const char* certificates = std::getenv("SSL_CERT_FILE");
  HttpClient client;
  HttpRequest request{.method = "GET",
                      .url = replace_all(url, " ", "%20"),
                      .timeout = timeout.value_or(Millis{}),
                      .ca_file = certificates != nullptr ? certificates : "",
                      .longest_silence = k_longest_silence};
  for (int redirects = 0; redirects <= k_most_redirects; ++redirects) {
    const HttpReply reply = with_patience(k_usual_attempts, [&] { return fetch_into(client, request, target); });
    if (reply.is_success() && reply.status == 200) {
      // As a page for signing in is. It would pass for a table of one column.
      const std::string start = lower(trim(file_head(target, 256)));
      if (start.starts_with("<!doctype html") || start.starts_with("<html") ||
          (lower(reply.header("content-type")).starts_with("text/html") && start.starts_with('<')))
        throw Error{{name}, "this is a web page, and no data", "use the link that downloads the file itself"};
      return;
    }
    if (reply.redirect.empty()) {
      const Error problem = failed_exchange(reply, name, "SSL_CERT_FILE");
      if (reply.status == 404) throw NothingThere{problem.where, problem.what(), problem.hint};
      throw Error{problem};
    }
    if (!Address{reply.redirect}.is(Address::Kind::web) || (is_secure(request.url) && !is_secure(reply.redirect)))
      throw Error{{name}, "the server points to a URL that is less secure", "name that URL itself, if you trust it"};
    request.url = reply.redirect;
  }
  throw Error{{name}, "the server redirects without end", "check the URL"};
}

}  // namespace tidemark
