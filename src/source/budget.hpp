// Keeps the scan's time in proportion to the size of the source, whatever its macros expand to.
#pragma once

#include "source/scan.hpp"

namespace ndfit::source {

/// Ends a scan that has met one of its limits.
struct TooComplex {
  std::string_view what;
};

/// Counts steps, each of which is about the work of copying one token.
class Budget {
 public:
  explicit Budget(std::size_t steps = kBaseSteps) : left_(steps) {}

  std::size_t left() const { return left_; }
  void grant(std::size_t steps) { left_ += steps; }

  void spend(std::size_t steps = 1) {
    if (steps > left_) throw TooComplex{"the expansion of macros and conditions"};
    left_ -= steps;
  }

 private:
  std::size_t left_;
};

/// Counts one level of recursion while it lives, so that no source can overflow the stack.
class Nesting {
 public:
  Nesting(unsigned& depth, unsigned limit) : depth_(depth) {
    if (depth_ >= limit) throw TooComplex{"nesting"};
    ++depth_;
  }
  ~Nesting() { --depth_; }
  Nesting(const Nesting&) = delete;
  Nesting& operator=(const Nesting&) = delete;

 private:
  unsigned& depth_;
};

}  // namespace ndfit::source
