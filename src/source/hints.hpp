// Estimates how much one work-item computes and how it walks memory. It steers speed only.
// hint_walker.hpp says how, and model/kernel.hpp says what a stride promises.
#pragma once

#include <memory>

#include "model/kernel.hpp"
#include "source/parse/outline.hpp"

namespace ndfit::source {

namespace hints {
class Walker;
}

class Hints {
 public:
  /// The definitions are borrowed. `budget` bounds the tokens read for all kernels together.
  Hints(const std::vector<Definition>& definitions, std::size_t budget);
  ~Hints();

  model::Work work_of(const Definition& kernel);

 private:
  std::unique_ptr<hints::Walker> walker_;
  std::size_t budget_;
};

}  // namespace ndfit::source
