#pragma once

#include "config/odcs/contract.hpp"
#include "config/suite/suite.hpp"

namespace tidemark {

/// The keys of the suite that a contract stands for when it is run by itself. `--table` leaves `overrides` where it
/// only says which table a file holds. Throws UsageError.
[[nodiscard]] Node suite_of_contract(const odcs::Contract& contract, SuiteOverrides& overrides);

/// The suite has its source by now, and gets a warning for each term that cannot be run. Throws UsageError.
void add_contract_checks(const odcs::Contract& contract, const SuiteOverrides& overrides, Suite& suite);

}  // namespace tidemark
