#include "data/lake/snapshot.hpp"

#include <fmt/format.h>

#include "base/digest.hpp"

namespace tidemark {

std::string LakeSnapshot::deletions_stamp(const LakeFile& file) const {
  Names causes;
  if (const std::optional<DeletionVector>& vector = file.deletion_vector)
    causes.push_back(fmt::format("{} {} {}", vector->path, vector->offset, vector->bitmap));
  for (const DeleteFile& deletes : delete_files) {
    if (deletes.may_delete_from(file)) causes.push_back(deletes.file.written_path);
  }
  return causes.empty() ? "" : digest_text(join(causes, "\n"));
}

}  // namespace tidemark
