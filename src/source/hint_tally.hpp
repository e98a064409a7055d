// Adds up a work-item's operations and accesses, and turns the steps of an address into strides.
#pragma once

#include "model/kernel.hpp"
#include "source/hint_number.hpp"

namespace ndfit::source::hints {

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

  /// `address` counts bytes, and `element_bytes` is the size of what lies there.
  void add_access(const Number& address, double element_bytes, bool is_store);

  /// Unless the walk has followed all of the kernel, every stride of the result is unknown.
  model::Work result(bool has_followed_all) const;

 private:
  model::Work work_;
  double repeats_ = 1;
};

}  // namespace ndfit::source::hints
