#include "measure/rows/copy_in_order.hpp"

namespace tidemark {

void copy_in_order(Engine& engine, const std::string& statement) {
  const std::string restore = engine.query("SELECT 'SET threads = ' || current_setting('threads')")[0][0].text();
  engine.run("SET threads = 1");
  try {
    engine.run(statement);
  } catch (const Error&) {
    engine.run(restore);
    throw;
  }
  engine.run(restore);
}

}  // namespace tidemark
