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

struct WholeObject {
  std::string tag{};  ///< Its ETag. Empty, as its bytes are, if there is no such object.
  std::string bytes{};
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

  /// Nothing if it still has the `tag`.
  [[nodiscard]] std::optional<WholeObject> get_if_changed(const ObjectName& object, const std::string& tag,
                                                          std::size_t most_bytes);
  /// Replaces the object that has the `tag` or, if that is empty, makes one. Returns the new tag, or nothing if the
  /// object is another by now.
  [[nodiscard]] std::optional<std::string> put_if(const ObjectName& object, std::string_view bytes,
                                                  const std::string& tag);

 private:
  struct Query {
    std::string target;  ///< What follows the bucket in the URL.
    Names headers{};
    std::span<char> body{};  ///< Where that of a success goes. Without room, into the reply.
    std::size_t received = 0;
    std::size_t most_bytes = 0;  ///< Of a reply, if not those of a listing.
    std::optional<std::string_view> upload{};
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
