// Turns local sizes into complete plans.
#pragma once

#include <optional>

#include "planner/rules.hpp"

namespace ndfit::planner {

/// Receives the candidates. An interface, since std::function may allocate.
class CandidateSink {
 public:
  virtual ~CandidateSink() = default;
  /// Whether a plan of about this many groups and pieces could still be of use.
  virtual bool wants(double groups, unsigned piece_count) const = 0;
  virtual void take(const LaunchPlan& plan) = 0;
};

class Candidates {
 public:
  /// The request must be normalized and plannable, and must outlive this.
  explicit Candidates(const Request& request);

  const Rules& rules() const { return rules_; }

  /// The plain call, with the local size that it is given or predicted to get.
  LaunchPlan plain() const { return plain(request_.kernel); }

  /// The same if the driver's compiler saw the kernel like this.
  LaunchPlan plain(const model::Kernel& kernel) const;

  /// No local size that divides the range has more items than this.
  std::size_t most_dividing_items() const;

  /// Makes the plans offered from now on suit this work's order in memory.
  void lay_out_for(const model::Work& work);

  /// The range rounded up to `local`, if the rules allow that much padding.
  std::optional<LaunchPlan> padded(const Extent& local) const;

  /// Offers each legal way to run the range with `local` in its main block.
  void offer(const Extent& local, CandidateSink& sink) const;

  /// Offers every local size worth a look.
  void offer_all(CandidateSink& sink) const;

 private:
  /// The order in which a split takes remainders off the range.
  enum class Peel { rows_first, rows_last };
  enum class Remainders { reusable, custom };

  LaunchPlan single(Strategy strategy, const Extent& global, const Extent& local) const;
  LaunchPlan split(const Extent& local, Peel peel, Remainders remainders) const;
  Extent remainder_local(const Extent& global, const Extent& main_local, unsigned short_dim) const;
  void offer_splits(const Extent& local, unsigned ragged_dims, CandidateSink& sink) const;
  void offer_if_legal(const LaunchPlan& plan, CandidateSink& sink) const;
  void offer_reusable(CandidateSink& sink) const;
  void offer_filled(Extent local, unsigned level, CandidateSink& sink) const;
  std::size_t dividing_length(unsigned dim, std::size_t limit) const;
  std::size_t ragged_length(unsigned dim, std::size_t limit) const;

  const Request& request_;
  Rules rules_;
  model::RangeDivisors divisors_;
  std::array<unsigned, 3> order_{0, 1, 2};  ///< The dimensions, most contiguous first.
};

}  // namespace ndfit::planner
