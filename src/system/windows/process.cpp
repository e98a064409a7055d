#include "system/process.hpp"

#include <process.h>

#include <cerrno>
#include <future>
#include <system_error>

#include "system/windows/handle.hpp"

namespace ndfit::system {
namespace {

// The library stays loaded after FreeLibrary, since a driver may still hold its callbacks, and its
// caches hold references that are never released. On Linux a linker option does this.
struct StaysLoaded {
  StaysLoaded() noexcept {
    HMODULE own = nullptr;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                       reinterpret_cast<const wchar_t*>(this), &own);
  }
};
const StaysLoaded kStaysLoaded;

unsigned __stdcall run_task(void* task) {
  (*static_cast<std::packaged_task<void()>*>(task))();
  return 0;
}

}  // namespace

// Linux has a time stamp that every change renews and that no program can set. Windows has none: a
// file that was overwritten with a copy just now may bear the old times of its original.
bool may_have_changed_since_start(const std::filesystem::path& /*path*/) { return true; }

// The program's linker chose it, and wrote it into the executable's header.
std::size_t default_stack_bytes() {
  const auto* image = reinterpret_cast<const char*>(GetModuleHandleW(nullptr));
  const LONG header_offset = reinterpret_cast<const IMAGE_DOS_HEADER*>(image)->e_lfanew;
  const auto* header = reinterpret_cast<const IMAGE_NT_HEADERS*>(image + header_offset);
  return header->OptionalHeader.SizeOfStackReserve;
}

bool can_run_a_linker() { return true; }

void run_on_large_stack(const std::function<void()>& work) {
  std::packaged_task<void()> task(work);
  std::future<void> result = task.get_future();
  const std::uintptr_t started = _beginthreadex(nullptr, kLargeStackBytes, run_task, &task,
                                                STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr);
  if (started == 0) throw std::system_error(errno, std::generic_category(), "_beginthreadex");
  const Handle thread(reinterpret_cast<HANDLE>(started));  // NOLINT(performance-no-int-to-ptr)
  WaitForSingleObject(thread.get(), INFINITE);
  result.get();
}

}  // namespace ndfit::system
