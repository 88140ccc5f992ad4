#include "data/storage/s3_client.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/address.hpp"
#include "data/storage/signing.hpp"
#include "data/storage/storage.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_most_listing_bytes = 64 << 20;

std::string path_of_key(const std::string& key) { return "/" + replace_all(percent_encoded(key), "%2F", "/"); }

Error without_ranges(const std::string& url) {
  return {{url}, "the server does not send the part of the object that is asked for", "check AWS_ENDPOINT_URL"};
}

}  // namespace

Error object_changed(const std::string& url) {
  return {{url}, "the object changed while it was being read", "run again when it is complete"};
}

ObjectName ObjectName::parse(const std::string& url) {
  const std::string rest = url.substr(url.find("://") + 3);
  const std::string bucket = rest.substr(0, rest.find('/'));
  if (!is_host_part(bucket))
    throw Error{{without_secrets(url)},
                "an S3 URL starts with the whole name of a bucket",
                "write it like s3://bucket/key, and put credentials in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY"};
  return {url, bucket, rest.substr(std::min(bucket.size() + 1, rest.size()))};
}

S3Client::S3Client(AwsSettings settings, std::optional<Millis> timeout)
    : settings_{std::move(settings)}, timeout_{timeout} {}

HttpRequest S3Client::request_for(const std::string& bucket, const std::string& region, Query& query) const {
  const std::string aws = fmt::format("s3.{}.amazonaws.com{}", region, region.starts_with("cn-") ? ".cn" : "");
  // AWS's certificate covers no host with further dots in it.
  const std::string home = !settings_.endpoint.empty() ? settings_.endpoint + "/" + bucket
                           : contains(bucket, ".")     ? "https://" + aws + "/" + bucket
                                                       : "https://" + bucket + "." + aws;
  HttpRequest request{
      .method = query.upload ? "PUT" : "GET",
      .url = home + query.target,
      .headers = query.headers,
      .body = std::string{query.upload.value_or("")},
      .timeout = timeout_.value_or(Millis{}),

      .ca_file = settings_.ca_file,
      .most_bytes = query.body.empty() ? std::max(query.most_bytes, k_most_listing_bytes) : k_most_error_bytes,
      .keeps_dots = true,
      .longest_silence = k_longest_silence};
  if (const AwsKey key = settings_.key(); !key.id.empty())
    std::ranges::move(signing_headers(request, key, region, clock_now()), std::back_inserter(request.headers));
  if (query.body.empty()) return request;
  request.take = [&query](std::string_view bytes) {
    if (bytes.size() > query.body.size() - query.received) return false;
    std::ranges::copy(bytes, query.body.subspan(query.received).begin());
    query.received += bytes.size();
    return true;
  };
  return request;
}

HttpReply S3Client::send_once(const HttpRequest& request) {
  std::unique_lock lock{mutex_};
  if (idle_.empty()) idle_.push_back(std::make_unique<HttpClient>());
  std::unique_ptr<HttpClient> client = std::move(idle_.back());
  idle_.pop_back();
  lock.unlock();
  HttpReply reply = client->send(request);
  lock.lock();
  idle_.push_back(std::move(client));
  return reply;
}

std::string S3Client::region_of(const std::string& bucket) {
  const std::lock_guard lock{mutex_};
  return regions_.try_emplace(bucket, settings_.region).first->second;
}

HttpReply S3Client::send(const std::string& bucket, Query& query) {
  const auto send_to = [&](const std::string& region) {
    return with_patience(settings_.attempts, [&] {
      query.received = 0;
      return send_once(request_for(bucket, region, query));
    });
  };
  const std::string assumed = region_of(bucket);
  HttpReply reply = send_to(assumed);
  const std::string region = reply.header("x-amz-bucket-region");
  if (reply.is_success() || region == assumed || !is_host_part(region) || contains(region, ".")) return reply;
  {
    const std::lock_guard lock{mutex_};
    regions_[bucket] = region;
  }
  return send_to(region);
}

void S3Client::refuse(const HttpReply& reply, const ObjectName& name) const {
  struct Refusal {
    Names codes;
    const char* cause;
    const char* hint;
  };
  static const std::vector<Refusal> k_refusals{
      {{"InvalidAccessKeyId"}, "it does not know the access key", "check AWS_ACCESS_KEY_ID, or the profile"},
      {{"SignatureDoesNotMatch"}, "the secret key is wrong", "check AWS_SECRET_ACCESS_KEY, or the profile"},
      {{"ExpiredToken", "InvalidToken", "TokenRefreshRequired"},
       "the session token is wrong, or has expired",
       "sign in again, and set AWS_SESSION_TOKEN anew"},
      {{"NoSuchBucket"}, "there is no such bucket", "check its name, and AWS_ENDPOINT_URL"},
      {{"PermanentRedirect", "AuthorizationHeaderMalformed", "IllegalLocationConstraintException"},
       "the bucket lies in another region",
       "set AWS_REGION"},
      {{"RequestTimeTooSkewed"}, "this machine's clock is wrong", "set it"},
      {{"InvalidObjectState"}, "the object is archived", "restore it, or narrow the pattern"}};
  const std::string code = error_code_in(reply);
  const std::string said = fmt::format("S3 answered {}{}{}", reply.status, code.empty() ? "" : " ", code);
  for (const Refusal& refusal : k_refusals) {
    if (is_one_of(code, refusal.codes)) throw Error{{name.url}, said + ": " + refusal.cause, refusal.hint};
  }
  if (!reply.failure.empty() || reply.status / 100 != 4) throw failed_exchange(reply, name.url, "AWS_CA_BUNDLE");
  if (settings_.key().id.empty())
    throw Forbidden{{name.url},
                    said + ": it is not public, and there are no AWS credentials",
                    "set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE"};
  if (reply.status == 403) {
    // It names what is lacking, such as a right to the object's KMS key.
    const std::string reason = code == "AccessDenied" ? error_message_in(reply) : "";
    throw Forbidden{
        {name.url},
        said + ": this key may not use it" + (reason.empty() ? "" : " (" + reason + ")"),
        "it needs s3:GetObject and s3:ListBucket, s3:PutObject for a repository, and any right that S3 names"};
  }
  throw Error{{name.url}, said, "check the URL, and AWS_ENDPOINT_URL"};
}

void S3Client::list(const ObjectName& prefix, Depth depth, const std::function<void(const ListingPage&)>& take) {
  std::set<std::string> tokens;
  for (std::string token; tokens.insert(token).second;) {
    // The signature needs the parameters in the order of their names.
    Query query{fmt::format("/?{}{}list-type=2&prefix={}",
                            token.empty() ? "" : "continuation-token=" + percent_encoded(token) + "&",
                            depth == Depth::children ? "delimiter=%2F&" : "", percent_encoded(prefix.key))};
    const HttpReply reply = send(prefix.bucket, query);
    if (!reply.is_success()) refuse(reply, prefix);
    const std::optional<ListingPage> page = parse_listing(reply.body);
    if (!page) break;
    take(*page);
    if (page->next.empty()) return;
    token = page->next;
  }
  throw Error{{prefix.url}, "the server's answer is no whole listing of a bucket", "check AWS_ENDPOINT_URL"};
}

std::optional<ObjectTail> S3Client::read_tail(const ObjectName& object, std::size_t count, bool is_small) {
  std::string bytes(count, '\0');
  Query query{path_of_key(object.key), is_small ? Names{} : Names{fmt::format("Range: bytes=-{}", count)}, bytes};
  const HttpReply reply = send(object.bucket, query);
  if (reply.status == 404 && error_code_in(reply) != "NoSuchBucket") return std::nullopt;
  // An empty object has no last bytes, and some servers say so of any that has fewer.
  if (reply.status == 416 && !is_small) return read_tail(object, count, true);
  if (reply.declined && is_small) throw object_changed(object.url);
  if (reply.declined) throw without_ranges(object.url);
  if (!reply.is_success()) refuse(reply, object);
  const std::optional<ObjectPart> part = part_in(reply);
  if (!part || part->offset + query.received != part->version.size) throw without_ranges(object.url);
  return ObjectTail{part->version, bytes.substr(0, query.received)};
}

std::optional<WholeObject> S3Client::get_if_changed(const ObjectName& object, const std::string& tag,
                                                    std::size_t most_bytes) {
  Query query{.target = path_of_key(object.key),
              .headers = tag.empty() ? Names{} : Names{"If-None-Match: " + tag},
              .most_bytes = most_bytes};
  HttpReply reply = send(object.bucket, query);
  if (reply.status == 304) return std::nullopt;
  if (reply.status == 404 && error_code_in(reply) != "NoSuchBucket") return WholeObject{};
  if (!reply.is_success()) refuse(reply, object);
  if (reply.header("etag").empty())
    throw Error{{object.url}, "the server gives the object no ETag", "check AWS_ENDPOINT_URL"};
  return WholeObject{reply.header("etag"), std::move(reply.body)};
}

std::optional<std::string> S3Client::put_if(const ObjectName& object, std::string_view bytes, const std::string& tag) {
  Query query{
      .target = path_of_key(object.key),
      .headers = {tag.empty() ? "If-None-Match: *" : "If-Match: " + tag, "Content-Type: application/octet-stream"},
      .upload = bytes};
  const HttpReply reply = send(object.bucket, query);
  // With 409, another write of it was under way.
  if (reply.status == 412 || reply.status == 409 || error_code_in(reply) == "NoSuchKey") return std::nullopt;
  if (reply.status == 501)
    throw Error{
        {object.url}, "the server has no conditional writes", "use one that has, or a postgresql:// repository"};
  if (!reply.is_success()) refuse(reply, object);
  return reply.header("etag");
}

void S3Client::read(const ObjectName& object, const ObjectVersion& version, std::size_t offset, std::span<char> bytes) {
  if (bytes.empty()) return;
  Query query{path_of_key(object.key), {fmt::format("Range: bytes={}-{}", offset, offset + bytes.size() - 1)}, bytes};
  const HttpReply reply = send(object.bucket, query);
  if (reply.status == 404 || reply.status == 416) throw object_changed(object.url);
  if (!reply.is_success() && !reply.declined) refuse(reply, object);
  const std::optional<ObjectPart> part = part_in(reply);
  if (part && !part->version.is_same(version)) throw object_changed(object.url);
  if (!part || reply.declined || part->offset != offset || query.received != bytes.size())
    throw without_ranges(object.url);
}

}  // namespace tidemark
