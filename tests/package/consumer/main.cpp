// Uses each of the library's headers, as another project would. It takes a suite that fails on 24 March.

#include <iostream>
#include <tidemark/repository.hpp>
#include <tidemark/rule.hpp>
#include <tidemark/strategy.hpp>
#include <tidemark/verify.hpp>

int main(int /*count*/, char** words) {
  try {
    const tidemark::VerifyResult result =
        tidemark::verify({words[1]}, {.at = "2026-03-24", .repository = "history.db"});
    const tidemark::CheckResult& rows = result.checks.at(0);
    const auto history = tidemark::Repository::open("history.db").history(rows.series, {.to = rows.time});
    const auto verdict = tidemark::Strategy{"auto"}.judge(std::span{history}.first(history.size() - 1), history.back());
    std::cout << rows.name << (verdict.outcome == tidemark::Outcome::anomalous ? " is anomalous" : " is normal")
              << ", with " << tidemark::judge_events("all(#1) > 0", std::span{history}.last(1)).size() << " event\n";
    (void)tidemark::verify({"missing.yaml"});
  } catch (const tidemark::Error& problem) {
    std::cout << problem.where.file << ": " << problem.what() << '\n';
  }
}
