#pragma once

#include "base/time.hpp"
#include "data/storage/aws_key.hpp"
#include "data/storage/http.hpp"

namespace tidemark {

/// The headers that sign a request to S3 with Signature Version 4. Its URL must be canonical: encoded once, and with
/// its parameters in the order of their names. libcurl can sign too, but its versions disagree on how.
[[nodiscard]] Names signing_headers(const HttpRequest& request, const AwsKey& key, const std::string& region,
                                    Timestamp now);

}  // namespace tidemark
