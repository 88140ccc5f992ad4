#include "data/storage/aws_settings.hpp"

#include <algorithm>
#include <cstdlib>

#include "base/address.hpp"
#include "base/files.hpp"
#include "tidemark/error.hpp"

namespace tidemark {
namespace {

using AwsKeys = std::map<std::string, std::string>;

constexpr std::size_t k_profile_limit_mb = 16;
constexpr double k_most_attempts = 20;

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return std::string{trim(value != nullptr ? value : "")};
}

std::string first_given(const Names& values) {
  const auto found = std::ranges::find_if(values, [](const std::string& value) { return !value.empty(); });
  return found == values.end() ? "" : *found;
}

std::string profile_file(const char* moved_by, const char* name) {
  const std::string path = first_given({variable(moved_by), variable("HOME") + "/.aws/" + name});
  return file_exists(path) ? read_file(path, k_profile_limit_mb) : "";
}

AwsKeys read_profile() {
  const std::string named = first_given({variable("AWS_PROFILE"), variable("AWS_DEFAULT_PROFILE")});
  const std::string name = first_given({named, "default"});
  const std::string config = profile_file("AWS_CONFIG_FILE", "config");
  AwsKeys keys = aws_section(profile_file("AWS_SHARED_CREDENTIALS_FILE", "credentials"), name);
  keys.merge(aws_section(config, "profile " + name));
  keys.merge(aws_section(config, "profile \"" + name + "\""));
  if (name == "default") keys.merge(aws_section(config, name));
  if (keys.empty() && name != "default")
    throw Error{{"AWS_PROFILE"}, "there is no profile " + excerpt(name), "check ~/.aws/config and ~/.aws/credentials"};
  keys.merge(aws_section(config, "services " + keys["services"]));
  return keys;
}

/// Empty if none is set.
std::string endpoint_of(AwsKeys& profile, const char* own_variable, const std::string& service) {
  std::string url = first_given({variable(own_variable), variable("AWS_ENDPOINT_URL"),
                                 profile[service + ".endpoint_url"], profile["endpoint_url"]});
  url.erase(url.find_last_not_of('/') + 1);
  if (!url.empty() && (!Address{url}.is(Address::Kind::web) || without_secrets(url) != url))
    throw Error{{"AWS_ENDPOINT_URL"}, "this is not the plain URL of a server", "write it like https://s3.example.com"};
  return url;
}

AwsKeySource fixed_key(const AwsKey& key) {
  key.require_sound();
  return [key] { return key; };
}

/// In the order in which AWS's own tools look.
AwsKeySource find_key(AwsKeys& profile, const AwsSettings& settings) {
  const AwsKey given{variable("AWS_ACCESS_KEY_ID"), variable("AWS_SECRET_ACCESS_KEY"), variable("AWS_SESSION_TOKEN")};
  if (!given.id.empty() || !given.secret.empty()) return fixed_key(given);
  if (const std::string token =
          first_given({variable("AWS_WEB_IDENTITY_TOKEN_FILE"), profile["web_identity_token_file"]});
      !token.empty()) {
    const std::string role = first_given({variable("AWS_ROLE_ARN"), profile["role_arn"]});
    if (role.empty()) throw Error{{"AWS_WEB_IDENTITY_TOKEN_FILE"}, "the token has no role to take", "set AWS_ROLE_ARN"};
    const std::string aws =
        "https://sts." + settings.region + ".amazonaws.com" + (settings.region.starts_with("cn-") ? ".cn" : "");
    return keys_of_web_identity(
        {token, role, first_given({variable("AWS_ROLE_SESSION_NAME"), profile["role_session_name"], "tidemark"}),
         first_given({endpoint_of(profile, "AWS_ENDPOINT_URL_STS", "sts"), aws}), settings.ca_file});
  }
  // Going on without a key would only end in a refusal that names no cause.
  for (const std::string key : {"role_arn", "sso_session", "sso_start_url", "login_session"}) {
    if (!profile[key].empty())
      throw Error{{},
                  "the AWS credentials come through the profile's " + key + ", which Tidemark does not follow",
                  "first run: eval \"$(aws configure export-credentials --format env)\""};
  }
  if (profile["aws_access_key_id"].empty() && !profile["credential_process"].empty())
    return keys_of_process(profile["credential_process"]);
  return fixed_key({profile["aws_access_key_id"], profile["aws_secret_access_key"], profile["aws_session_token"]});
}

}  // namespace

bool is_host_part(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, [](char c) { return is_word(c) || c == '-' || c == '.'; });
}

std::map<std::string, std::string> aws_section(std::string_view text, const std::string& section) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  AwsKeys keys;
  bool is_inside = false;
  std::string parent;
  for (const std::string& written : split(text, '\n')) {
    const std::string_view line = trim(written);
    if (line.starts_with('[')) is_inside = trim(line.substr(1, line.find(']') - 1)) == section;
    const std::size_t equals = line.find('=');
    if (!is_inside || equals == std::string_view::npos || line.find_first_of("[#;") == 0) continue;
    const std::string key = lower(trim(line.substr(0, equals)));
    const std::string_view value = trim(line.substr(equals + 1));
    const bool is_nested = !parent.empty() && (written[0] == ' ' || written[0] == '\t');
    if (!is_nested) parent = value.empty() ? key + "." : "";
    keys[is_nested ? parent + key : key] = value;
  }
  return keys;
}

AwsSettings AwsSettings::load() {
  AwsKeys profile = read_profile();
  AwsSettings settings;

  settings.region =
      first_given({variable("AWS_REGION"), variable("AWS_DEFAULT_REGION"), profile["region"], "us-east-1"});
  if (!is_host_part(settings.region))
    throw Error{{"AWS_REGION"}, excerpt(settings.region) + " is no region", "write it like eu-west-1"};
  settings.endpoint = endpoint_of(profile, "AWS_ENDPOINT_URL_S3", "s3");
  settings.ca_file = first_given({variable("AWS_CA_BUNDLE"), profile["ca_bundle"]});
  if (const auto attempts = parse_number(first_given({variable("AWS_MAX_ATTEMPTS"), profile["max_attempts"]}));
      attempts && *attempts >= 1)
    settings.attempts = static_cast<int>(std::min(*attempts, k_most_attempts));
  settings.key = find_key(profile, settings);
  return settings;
}

}  // namespace tidemark
