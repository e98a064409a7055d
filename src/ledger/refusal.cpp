#include "ledger/refusal.hpp"

#include "runtime/log.hpp"

namespace ndfit::layer {

void Refusal::write(const runtime::KernelRecord* record, const runtime::Call& call, cl_int error) {
  range = call.range_alone();
  given_local = call.options().local;
  is_local_given = call.local != nullptr;
  code = error;
  if (record == nullptr) return;

  kernel.set(record->name);
  finding.set(runtime::with_place(record->reason));
  kernel_id = record->id;
  facts = record->facts;
  device.set(*record->device);
}

}  // namespace ndfit::layer
