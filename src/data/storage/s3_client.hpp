#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <span>

#include "data/storage/aws_settings.hpp"
#include "data/storage/s3_replies.hpp"

namespace tidemark {

/// An object, or the prefix of some.
struct ObjectName {
  std::string url;  ///< As the user writes it.
  std::string bucket;
  std::string key;

  /// Throws Error if there is no sound bucket in it.
  static ObjectName parse(const std::string& url);
};

/// The last bytes of an object.
struct ObjectTail {
  ObjectVersion version;
  std::string bytes;
};

/// S3's requests, with retries. Any thread may use it. Each method throws Error, and Forbidden where a sound key
/// lacks a right.
class S3Client {
 public:
  S3Client(AwsSettings settings, std::optional<Millis> timeout);

  enum class Depth { children, all };
  void list(const ObjectName& prefix, Depth depth, const std::function<void(const ListingPage&)>& take);
  /// Nothing if there is no such object. `is_small` says that it is known to have no more than `count` bytes.
  [[nodiscard]] std::optional<ObjectTail> read_tail(const ObjectName& object, std::size_t count, bool is_small);
  /// Fills `bytes`, from that version and no other.
  void read(const ObjectName& object, const ObjectVersion& version, std::size_t offset, std::span<char> bytes);

 private:
  struct Query {
    std::string target;  ///< What follows the bucket in the URL.
    Names headers{};
    std::span<char> body{};  ///< Where that of a success goes. Without room, into the reply.
    std::size_t received = 0;
  };

  [[nodiscard]] HttpRequest request_for(const std::string& bucket, const std::string& region, Query& query) const;
  [[nodiscard]] HttpReply send_once(const HttpRequest& request);
  [[nodiscard]] HttpReply send(const std::string& bucket, Query& query);
  [[nodiscard]] std::string region_of(const std::string& bucket);
  [[noreturn]] void refuse(const HttpReply& reply, const ObjectName& name) const;

  AwsSettings settings_;
  std::optional<Millis> timeout_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<HttpClient>> idle_;
  std::map<std::string, std::string> regions_;  // Of the buckets that have said that they lie elsewhere.
};

[[nodiscard]] Error object_changed(const std::string& url);

}  // namespace tidemark
