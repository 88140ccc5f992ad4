#include "data/lake/avro_file.hpp"

#include <avro.h>

#include <cmath>
#include <cstdio>
#include <memory>

#include "base/files.hpp"
#include "base/lazy_library.hpp"
#include "data/lake/avro_container.hpp"
#include "tidemark/error.hpp"

namespace tidemark {

TIDEMARK_LAZY(TIDEMARK_LIBAVRO, avro_file_reader_fp);
TIDEMARK_LAZY(TIDEMARK_LIBAVRO, avro_file_reader_close);
TIDEMARK_LAZY(TIDEMARK_LIBAVRO, avro_file_reader_get_writer_schema);
TIDEMARK_LAZY(TIDEMARK_LIBAVRO, avro_file_reader_read_value);
TIDEMARK_LAZY(TIDEMARK_LIBAVRO, avro_generic_class_from_schema);
TIDEMARK_LAZY(TIDEMARK_LIBAVRO, avro_generic_value_new);
TIDEMARK_LAZY(TIDEMARK_LIBAVRO, avro_schema_decref);
TIDEMARK_LAZY(TIDEMARK_LIBAVRO, avro_strerror);
TIDEMARK_LAZY(TIDEMARK_LIBAVRO, avro_value_decref);

namespace {

constexpr std::size_t k_avro_limit_mb = 1024;

Node node_of(avro_value_t& value, const Names& wanted);

/// The items of a list, or the fields of a record.
Node parts_of(avro_value_t& value, const Names& wanted) {
  std::size_t size = 0;
  avro_value_get_size(&value, &size);
  Node::List items;
  for (avro_value_t item{}; items.size() < size && avro_value_get_by_index(&value, items.size(), &item, nullptr) == 0;)
    items.push_back(node_of(item, wanted));
  return items;
}

Node node_of(avro_value_t& value, const Names& wanted) {
  switch (avro_value_get_type(&value)) {
    case AVRO_STRING: {
      const char* text = nullptr;
      std::size_t size = 0;
      return avro_value_get_string(&value, &text, &size) == 0 && size > 0 ? Node{std::string{text, size - 1}} : Node{};
    }
    case AVRO_INT32: {
      std::int32_t number = 0;
      return avro_value_get_int(&value, &number) == 0 ? Node{number} : Node{};
    }
    case AVRO_INT64: {
      std::int64_t number = 0;
      if (avro_value_get_long(&value, &number) != 0) return {};
      return std::abs(static_cast<double>(number)) < k_exact_limit ? Node{number} : Node{std::to_string(number)};
    }
    case AVRO_BOOLEAN: {
      int flag = 0;
      return avro_value_get_boolean(&value, &flag) == 0 ? Node{flag != 0} : Node{};
    }
    case AVRO_FLOAT: {
      float number = 0;
      return avro_value_get_float(&value, &number) == 0 ? Node{static_cast<double>(number)} : Node{};
    }
    case AVRO_DOUBLE: {
      double number = 0;
      return avro_value_get_double(&value, &number) == 0 ? Node{number} : Node{};
    }
    case AVRO_FIXED: {
      const void* bytes = nullptr;
      std::size_t size = 0;
      return avro_value_get_fixed(&value, &bytes, &size) == 0 ? Node{std::string{static_cast<const char*>(bytes), size}}
                                                              : Node{};
    }
    case AVRO_NULL:
      return {};
    case AVRO_BYTES: {
      const void* bytes = nullptr;
      std::size_t size = 0;
      return avro_value_get_bytes(&value, &bytes, &size) == 0 && size > 0
                 ? Node{std::string{static_cast<const char*>(bytes), size}}
                 : Node{};
    }
    case AVRO_ARRAY:
      return parts_of(value, wanted);
    case AVRO_UNION: {
      avro_value_t branch{};
      return avro_value_get_current_branch(&value, &branch) == 0 ? node_of(branch, wanted) : Node{};
    }
    case AVRO_RECORD: {
      Node record = Node::Map{};
      for (const std::string& name : wanted) {
        avro_value_t field{};
        if (avro_value_get_by_name(&value, name.c_str(), &field, nullptr) == 0)
          record.entry(name) = name == "partition" ? parts_of(field, wanted) : node_of(field, wanted);
      }
      return record;
    }
    default:
      return Node::List{};
  }
}

}  // namespace

void read_avro(const MetadataFile& file, const Names& wanted, const std::function<void(const Node&)>& take) {
  const auto damaged = [&](const char* how) {
    return Error{{file.name},
                 "cannot read this file of the table's metadata: " + printable(how),
                 "it may be damaged or cut short"};
  };
  if (!file_exists(file.copy))
    throw Error{{file.name}, "this file of the table's metadata is missing", "the snapshot may have expired"};
  std::string bytes = read_file(file.copy, k_avro_limit_mb);
  try {
    bytes = readable_avro(bytes);
  } catch (const Error& problem) {
    throw damaged(problem.what());
  }
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream{::fmemopen(bytes.data(), bytes.size(), "rb"),
                                                               std::fclose};
  avro_file_reader_t opened = nullptr;
  if (!stream || avro_file_reader_fp(stream.get(), "its copy", 0, &opened) != 0) throw damaged(avro_strerror());
  const std::unique_ptr<avro_file_reader_t_, int (*)(avro_file_reader_t)> reader{opened, avro_file_reader_close};
  const std::unique_ptr<avro_obj_t, int (*)(avro_schema_t)> schema{avro_file_reader_get_writer_schema(opened),
                                                                   avro_schema_decref};
  const std::unique_ptr<avro_value_iface_t, void (*)(avro_value_iface_t*)> kind{
      avro_generic_class_from_schema(schema.get()), [](avro_value_iface_t* iface) { avro_value_iface_decref(iface); }};
  avro_value_t value{};
  if (!kind || avro_generic_value_new(kind.get(), &value) != 0) throw damaged(avro_strerror());
  const std::unique_ptr<avro_value_t, void (*)(avro_value_t*)> owner{&value, avro_value_decref};
  for (int state = 0; (state = avro_file_reader_read_value(opened, &value)) != EOF;) {
    if (state != 0) throw damaged(avro_strerror());
    take(node_of(value, wanted));
  }
}

}  // namespace tidemark
