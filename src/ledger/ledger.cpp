#include "ledger/ledger.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace ndfit::ledger {

Ledger* map_ledger(const std::string& path) {
  const int file = open(path.c_str(), O_RDWR | O_CLOEXEC);
  if (file < 0) return nullptr;
  void* memory = MAP_FAILED;
  if (lseek(file, 0, SEEK_END) == sizeof(Ledger)) {
    memory = mmap(nullptr, sizeof(Ledger), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  }
  close(file);
  if (memory == MAP_FAILED) return nullptr;
  // A run touches a few scattered pages, and the system would clear megabytes ahead of each.
  madvise(memory, sizeof(Ledger), MADV_RANDOM);
  return static_cast<Ledger*>(memory);
}

}  // namespace ndfit::ledger
