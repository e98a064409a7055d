// The launches that the driver refused, and why.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ledger/ledger.hpp"

namespace ndfit::analyzer {

struct ReportRefusal {
  /// "saxpy over 1,000 with local size 64: CL_INVALID_WORK_GROUP_SIZE (-54), 3 times".
  std::string title() const;

  /// The cause and the remedies, as far as they are known. It may be empty.
  std::string explanation() const;

  const layer::Refusal* first;
  std::uint64_t launches = 0;
  std::string cause{};  ///< A sentence, or empty if it is not known.
  std::optional<Extent> legal_local{};
  bool would_be_mended = false;  ///< By --override-local.
};

/// Merged over the processes, in the order in which they first happened.
std::vector<ReportRefusal> explained_refusals(const layer::Ledger& ledger);

}  // namespace ndfit::analyzer
