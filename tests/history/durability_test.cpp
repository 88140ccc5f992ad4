// Each stored repository, written by the real program, under what machines do to it.

#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <list>
#include <random>
#include <set>
#include <thread>

#include "support/fixtures.hpp"
#include "support/process.hpp"
#include "support/servers.hpp"
#include "support/variable.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_series_of_a_run = 4;

/// Points the program at the MinIO of scripts/with-minio, if there is one.
struct AtMinio {
  static std::string given(const char* name) { return std::getenv(name) != nullptr ? std::getenv(name) : ""; }
  Variable endpoint{"AWS_ENDPOINT_URL_S3", given("TIDEMARK_TEST_MINIO")};
  Variable key{"AWS_ACCESS_KEY_ID", "tidemark"};
  Variable secret{"AWS_SECRET_ACCESS_KEY", given("TIDEMARK_TEST_MINIO_SECRET")};
};

std::string stored_repository(const std::string& kind) {
  write("d.csv", "k,x\na,1\nb,2\n");
  write("s.yaml",
        "{source: d.csv, checks: [{metric: size, by: k, anomaly: batch_normal}, {metric: sum(x), by: k, expect: '> "
        "0'}]}");
  std::filesystem::create_directory("kept");
  return kind == "s3" ? "s3://history/" + std::to_string(std::random_device{}()) + "/r.db" : fresh_database(kind);
}

Names stored_kinds() { return at_hand({"kept/r.db", "kept/r.json", "postgres"}); }

Names shared_kinds() {
  Names kinds = stored_kinds();
  if (!AtMinio::given("TIDEMARK_TEST_MINIO").empty()) kinds.emplace_back("s3");
  return kinds;
}

Names night(const std::string& location, int number) {
  return {"verify", "s.yaml", "--repo", location, "--at", date(number), "--label", "n=1"};
}

/// The nights that are stored, each of which must have all its points, verdicts and labels.
std::set<Timestamp> whole_nights(const std::string& location) {
  must({"repo", "check", location});
  std::map<Timestamp, std::size_t> counts;
  const Ran history = must({"history", "--repo", location});
  for (const Node& point : history.json["points"].list())
    counts[at(point["time"].text())] +=
        point["value"].is_number() && point["verdicts"].list().size() == 1 && point["labels"].is_map() ? 1 : 0;
  std::set<Timestamp> nights;
  for (const auto& [time, count] : counts) nights.insert(time);
  CHECK(std::ranges::all_of(counts, [](const auto& entry) { return entry.second == k_series_of_a_run; }));
  return nights;
}

/// A release asks for more of them than each change can wait for.
int kills_wanted() {
  const char* given = std::getenv("TIDEMARK_TEST_KILLS");
  return given != nullptr ? std::stoi(given) : 20;
}

TEST_CASE("a writer that is killed loses nothing that it acknowledged, and leaves no half run", "[repository]") {
  const Sandbox sandbox;
  const AtMinio minio;
  const std::string location = stored_repository(GENERATE(from_range(shared_kinds())));
  CAPTURE(location);
  std::mt19937 random{1};
  std::set<Timestamp> acknowledged;
  double seconds = 0.02;
  int number = 0;
  for (int kills = 0; kills < kills_wanted(); ++number) {
    Process writer{night(location, number)};
    std::this_thread::sleep_for(
        std::chrono::duration<double>{seconds * std::uniform_real_distribution{0.7, 1.1}(random)});
    writer.signal(SIGKILL);
    const int code = writer.wait();
    if (code != 0 && code != 128 + SIGKILL) FAIL(writer.said());
    if (code == 0) acknowledged.insert(day(number));
    kills += code == 0 || acknowledged.empty() ? 0 : 1;  // Until one has got through, they may all come too early.
    seconds *= code == 0 ? 0.9 : 1.02;  // So that on any machine the kills fall near the end, where it writes.
  }
  must(night(location, number));
  CHECK(std::ranges::includes(whole_nights(location), acknowledged));
}

TEST_CASE("sixteen runs at once, on a repository that none of them finds there", "[repository]") {
  const Sandbox sandbox;
  const AtMinio minio;
  const std::string location = stored_repository(GENERATE(from_range(shared_kinds())));
  CAPTURE(location);
  std::list<Process> writers;
  for (int i = 0; i < 16; ++i) writers.emplace_back(night(location, i));
  for (Process& writer : writers) {
    if (writer.wait() != 0) FAIL(writer.said());
  }
  CHECK(whole_nights(location).size() == 16);
}

TEST_CASE("a full or read-only disk fails the run, and keeps what was there", "[repository]") {
  namespace fs = std::filesystem;
  const Sandbox sandbox;
  const std::string location = stored_repository(GENERATE(from_range(stored_kinds())));
  const bool is_file = location.starts_with("kept");
  CAPTURE(location);
  must(night(location, 0));
  std::set<Timestamp> acknowledged{day(0)};
  const auto try_night = [&](int number, const std::function<void()>& prepare) {
    Process writer{night(location, number), prepare};
    if (writer.wait() == 0) acknowledged.insert(day(number));
    return writer.wait();
  };

  SECTION("full, at ever later bytes of the write") {
    if (!is_file) {  // The server's own disk is not ours to fill, so it raises the same error after the points are in.
      run_sql(location, "CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END'");
      run_sql(location, "CREATE TRIGGER fail BEFORE INSERT ON tidemark_verdicts EXECUTE FUNCTION fail()");
    }
    Names codes;
    for (int i = 1; i < 12; ++i)
      codes.push_back(std::to_string(try_night(i, [i] { set_limit(RLIMIT_FSIZE, 700U * i * i); })));
    CHECK(codes[0] == "3");
    CHECK(std::ranges::count(codes, "3") + std::ranges::count(codes, "0") == 11);
    if (!is_file) run_sql(location, "DROP TRIGGER fail ON tidemark_verdicts");
  }
  SECTION("read-only, which can still be read") {
    const std::string frozen = GENERATE(false, true) ? "kept" : location;
    const std::string database = location.substr(location.rfind('/') + 1);
    const auto allow_writing = [&](bool allowed) {
      if (is_file)
        return fs::permissions(frozen, fs::perms::owner_write,
                               allowed ? fs::perm_options::add : fs::perm_options::remove);
      run_sql(replace_all(location, database, "postgres"),
              "ALTER DATABASE " + database + " SET default_transaction_read_only = " + (allowed ? "off" : "on"));
    };
    allow_writing(false);
    CHECK(try_night(1, as_plain_user) == 3);
    Process reader{{"history", "--repo", location}, as_plain_user};
    CHECK(reader.wait() == 0);
    CHECK(contains(reader.said(), "sum(x)"));
    allow_writing(true);
  }
  CHECK(try_night(20, as_plain_user) == 0);
  CHECK(whole_nights(location) == acknowledged);
}

TEST_CASE("Ctrl-C ends a scan at once, and leaves no copy of the data", "[repository]") {
  const Sandbox sandbox;
  std::filesystem::create_directory("tmp");
  write("d.csv", "x\n1\n");
  write("s.yaml",
        "{source: {path: d.csv, encoding: latin1}, checks: [metric: 'custom_sql(SELECT sum(hash(range)) FROM "
        "range(999999999999))']}");
  Process process{{"verify", "s.yaml"}, [] { ::setenv("TMPDIR", "tmp", 1); }};
  REQUIRE(eventually([] { return std::distance(std::filesystem::recursive_directory_iterator{"tmp"}, {}) >= 3; }));
  process.signal(SIGINT);
  CHECK(process.wait() == 128 + SIGINT);
  CHECK(process.said().empty());
  CHECK(std::filesystem::is_empty("tmp"));
  CHECK_FALSE(file_exists("tidemark.db"));
}

TEST_CASE("a reader that has left changes neither the verdict nor what is saved", "[repository]") {
  const Sandbox sandbox;
  const std::string location = stored_repository("kept/r.db");
  must(night(location, 0));
  write("d.csv", "k,x\na,-1\nb,2\n");
  Process process{night(location, 1), [] {
                    std::array<int, 2> ends{};
                    if (::pipe(ends.data()) != 0) ::_exit(127);
                    ::close(ends[0]);
                    ::dup2(ends[1], STDOUT_FILENO);
                  }};
  CHECK(process.wait() == 1);
  CHECK(process.said().empty());
  CHECK(whole_nights(location).size() == 2);
}

}  // namespace
}  // namespace tidemark
