#include "data/storage/aws_key.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <map>
#include <mutex>
#include <pugixml.hpp>

#include "base/files.hpp"
#include "base/json.hpp"
#include "base/written_time.hpp"
#include "data/storage/http.hpp"
#include "data/storage/patience.hpp"

namespace tidemark {
namespace {

constexpr std::chrono::minutes k_renewed_before{5};

/// Each table has an engine of its own, and none should ask again for what still lasts.
AwsKeySource remembered(std::string identity, AwsKeySource ask) {
  return [identity = std::move(identity), ask = std::move(ask)] {
    static std::mutex mutex;
    static std::map<std::string, std::pair<AwsKey, Timestamp>> known;
    const std::lock_guard lock{mutex};
    auto& [key, renewal] = known[identity];
    if (const Timestamp now = clock_now(); now >= renewal) {
      key = ask();
      key.require_sound();
      renewal = key.expires - std::min<Millis>(k_renewed_before, (key.expires - now) / 2);
    }
    return key;
  };
}

Timestamp expiry_in(const std::string& text) { return parse_written_time(text, Zone{}).value_or(Timestamp::max()); }

AwsKey ask_process(const std::string& command) {
  const auto failed = [](const char* how) {
    return Error{{"credential_process"}, std::string{"the profile's command "} + how, "run it yourself to see why"};
  };
  // NOLINTNEXTLINE(cert-env33-c): to run the user's own command is what the setting means.
  std::FILE* output = ::popen(command.c_str(), "re");
  if (output == nullptr) throw failed("could not be started");
  std::string said(k_most_error_bytes, '\0');
  said.resize(std::fread(said.data(), 1, said.size(), output));
  if (::pclose(output) != 0) throw failed("has failed");
  try {
    const Node reply = parse_json(said);
    const auto text_of = [&](const char* key) { return reply[key].is_text() ? reply[key].text() : ""; };
    if (reply["Version"] == 1 && !text_of("AccessKeyId").empty())
      return {text_of("AccessKeyId"), text_of("SecretAccessKey"), text_of("SessionToken"),
              expiry_in(text_of("Expiration"))};
  } catch (const Error&) {
    // The parser's complaint would quote the secret.
  }
  throw failed("did not print JSON with Version 1 and an AccessKeyId");
}

AwsKey ask_sts(const WebIdentity& identity) {
  const HttpRequest request{
      .method = "POST",
      .url = identity.sts_url + "/",
      .headers = {"Content-Type: application/x-www-form-urlencoded"},
      .body = fmt::format(
          "Action=AssumeRoleWithWebIdentity&Version=2011-06-15&RoleArn={}&RoleSessionName={}&WebIdentityToken={}",
          percent_encoded(identity.role), percent_encoded(identity.session_name),
          percent_encoded(trim(read_file(identity.token_file, 1)))),
      .ca_file = identity.ca_file,
      .most_bytes = k_most_error_bytes,
      .longest_silence = k_longest_silence};
  const HttpReply reply = with_patience(k_usual_attempts, [&] { return HttpClient{}.send(request); });
  if (!reply.is_success() && reply.status / 100 != 4) throw failed_exchange(reply, identity.sts_url, "AWS_CA_BUNDLE");
  pugi::xml_document document;
  document.load_string(reply.body.c_str());
  const pugi::xml_node key =
      document.first_element_by_path("AssumeRoleWithWebIdentityResponse/AssumeRoleWithWebIdentityResult/Credentials");
  if (reply.is_success() && *key.child_value("AccessKeyId") != 0)
    return {key.child_value("AccessKeyId"), key.child_value("SecretAccessKey"), key.child_value("SessionToken"),
            expiry_in(key.child_value("Expiration"))};
  // Its message may repeat the token.
  const std::string code = document.first_element_by_path("ErrorResponse/Error/Code").child_value();
  throw Error{{identity.sts_url},
              fmt::format("STS gave no key for the web identity token, and answered {} {}", reply.status,
                          std::ranges::all_of(code, is_letter) ? code : ""),
              "check that the token has not expired, and that the role trusts its issuer"};
}

}  // namespace

void AwsKey::require_sound() const {
  if (id.empty() != secret.empty())
    throw Error{{}, "only half of an AWS key is given", "set both AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY"};
  if ((id + session_token).find_first_of("\r\n") != std::string::npos)
    throw Error{{}, "the AWS key or session token has a line break in it", "set it again, on one line"};
}

AwsKeySource keys_of_process(const std::string& command) {
  return remembered(command, [command] { return ask_process(command); });
}

AwsKeySource keys_of_web_identity(const WebIdentity& identity) {
  return remembered(join({identity.sts_url, identity.role, identity.token_file}, "\n"),
                    [identity] { return ask_sts(identity); });
}

}  // namespace tidemark
