// Adds up a work-item's operations and accesses, and turns the steps of an address into strides.
#pragma once

#include "source/interpret/scalar.hpp"

namespace ndfit::source::interpreter {

class Tally {
 public:
  Tally();

  /// How often the code that is being read runs, in all its loops.
  double repeats() const { return repeats_; }
  void set_repeats(double repeats);

  void count(double operations) { work_.operations += operations * repeats_; }
  void mark_serial() { work_.is_serial = true; }
  void mark_image_access(bool is_store) {
    work_.uses_images = true;
    work_.writes_images = work_.writes_images || is_store;
  }

  /// `address` counts bytes, and `element_bytes` is the size of what lies there. `conditions` are
  /// the arguments that decide whether the access is made.
  void add_access(Scalar address, double element_bytes, bool is_store, ParameterSet conditions);

  /// Unless the walk has followed all of the kernel, every stride of the result is unknown.
  Behaviour result(bool has_followed_all) const;

 private:
  // What is known of the addresses behind one of the work's accesses.
  struct Addresses {
    ParameterSet arguments;          // Those that would settle their steps.
    bool are_lone_multiples = true;  // Each moves with one id, by a multiple of a shared value.
  };

  model::Work work_;
  std::array<Addresses, std::tuple_size_v<decltype(work_.accesses)>> addresses_{};
  ParameterSet conditions_;
  double repeats_ = 1;
};

}  // namespace ndfit::source::interpreter
