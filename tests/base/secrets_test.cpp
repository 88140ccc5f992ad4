#include "base/secrets.hpp"
#include "support/fixtures.hpp"
#include "support/http_server.hpp"

namespace tidemark {
namespace {

TEST_CASE("passwords leave any text, and what only looks like one stays", "[core]") {
  for (const char* text :
       {"see postgresql://etl:hunter2@db/crm.", "mysql://u:a/hunter2@x@db", "https://u:hunter2@example.com",
        "trino://db/x?password=hunter2&a=b", "host=db user=u password=hunter2", "password=hunter2 dbname=d",
        "Server=db;User Id=u;Password=hunter2;", "PWD=hunter2;UID=u", "https://hunter2hunter2hunter2@git.example/r",
        "https://h/x?token=hunter2&a=b&sig=hunter2"})
    CHECK_FALSE(contains(redacted(text), "hunter2"));
  for (const char* text : {"postgresql://db:5432/crm,ops@example.com", "https://example.com:8443/a@b",
                           "mysql://user@host:3306/d", R"(size(where="password=1"))"})
    CHECK(redacted(text) == text);
}

TEST_CASE("a password in a reference, a flag or a cell reaches no output, store or webhook", "[core][notify]") {
  const Sandbox sandbox;
  HttpServer server;
  const std::string url = "postgresql://etl:hunter2@/crm?host=/nowhere";
  write("d.csv", "id,dsn\n1," + url + "\n");
  write("s.yaml", "source: d.csv\nrepository: r.json\nnotify: " + server.url() +
                      "\nchecks:\n- metric: {type: foreign_key, column: id, references: '" + url +
                      "'}\n- metric: valid_url(dsn)\n- watch: true");
  std::string seen = cli({"verify", "s.yaml", "--report", "html=r.html", "--report", "junit=r.xml"}).said;
  CHECK_SAYS(seen, "references cannot name a database");
  seen += cli({"verify", "s.yaml", "--at", "--repo=" + url}).said + server.requests().at(0).body;
  for (const char* file : {"r.json", "r.html", "r.xml"}) seen += read_file(file, 1);
  CHECK_FALSE(contains(seen, "hunter2"));
}

}  // namespace
}  // namespace tidemark
