#include "system/process.hpp"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdint>
#include <fstream>
#include <future>
#include <sstream>

namespace ndfit::system {
namespace {

using std::chrono::nanoseconds;

// How things stood before the process could have built any OpenCL program.
struct Beginning {
  timespec time{};           // By the clock that stamps files.
  struct stat directory {};  // The working directory. All zeros if it is not known.
};

bool is_part_of_the_executable() {
  // The first object that the loader lists is the executable.
  const auto holds_this_code = [](dl_phdr_info* object, std::size_t /*size*/, void* /*data*/) {
    const auto address = reinterpret_cast<std::uintptr_t>(&is_part_of_the_executable);
    const bool holds =
        std::any_of(object->dlpi_phdr, object->dlpi_phdr + object->dlpi_phnum, [&](auto& segment) {
          return address - (object->dlpi_addr + segment.p_vaddr) < segment.p_memsz;
        });
    return holds ? 1 : -1;
  };
  return dl_iterate_phdr(holds_this_code, nullptr) > 0;
}

// While its constructors run, a library that dlopen loads is not yet among the program's symbols.
bool was_loaded_with_the_program() {
  if (is_part_of_the_executable()) return true;
  void* program = dlopen(nullptr, RTLD_LAZY);
  Dl_info exporter{};
  Dl_info own{};
  const bool is_listed = dladdr(dlsym(program, "ndfitGuardSource"), &exporter) != 0 &&
                         dladdr(reinterpret_cast<void*>(&was_loaded_with_the_program), &own) != 0 &&
                         exporter.dli_fbase == own.dli_fbase;
  dlclose(program);
  return is_listed;
}

nanoseconds now(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return std::chrono::seconds(time.tv_sec) + nanoseconds(time.tv_nsec);
}

// If /proc cannot be read, this is the time at which the machine started.
timespec start_of_process() {
  // The 22nd field is the start in clock ticks. The second is a name, which ends at the last ')'.
  constexpr int kFieldsBetween = 19;
  std::string line;
  std::getline(std::ifstream("/proc/self/stat"), line, '\0');
  std::istringstream fields(line.substr(line.rfind(')') + 1));
  std::string skipped;
  for (int i = 0; i < kFieldsBetween; ++i) fields >> skipped;
  std::int64_t ticks = 0;
  fields >> ticks;

  const nanoseconds tick = nanoseconds(std::chrono::seconds(1)) / sysconf(_SC_CLK_TCK);
  const nanoseconds start = now(CLOCK_REALTIME) - now(CLOCK_BOOTTIME) + ticks * tick;
  const auto seconds = std::chrono::floor<std::chrono::seconds>(start);
  return {seconds.count(), (start - seconds).count()};
}

Beginning find_beginning() noexcept try {
  Beginning found;
  if (was_loaded_with_the_program()) {
    clock_gettime(CLOCK_REALTIME, &found.time);
    stat(".", &found.directory);
    return found;
  }
  // A plug-in may come after builds and changes of directory. The shell left the first one in PWD.
  found.time = start_of_process();
  if (const char* directory = std::getenv("PWD")) stat(directory, &found.directory);
  return found;
} catch (const std::exception&) {
  return {};
}

const Beginning kBeginning = find_beginning();

const uid_t kFirstUser = geteuid();

bool changed_since_start(const struct stat& file) {
  return std::pair(file.st_ctim.tv_sec, file.st_ctim.tv_nsec) >
         std::pair(kBeginning.time.tv_sec, kBeginning.time.tv_nsec);
}

bool is_in_first_directory() {
  struct stat here {};
  return stat(".", &here) == 0 && here.st_ino == kBeginning.directory.st_ino &&
         here.st_dev == kBeginning.directory.st_dev;
}

bool passes_changed_link(std::filesystem::path path) {
  for (; path.has_relative_path(); path = path.parent_path()) {
    struct stat link {};
    if (lstat(path.c_str(), &link) != 0) return true;
    if (S_ISLNK(link.st_mode) && changed_since_start(link)) return true;
  }
  return false;
}

pthread_t start_thread_with_large_stack(void* (*run)(void*), void* argument) {
  // The thread inherits this mask, so that the program's signal handlers never run on it.
  sigset_t all_signals;
  sigset_t callers_mask;
  sigfillset(&all_signals);
  pthread_sigmask(SIG_SETMASK, &all_signals, &callers_mask);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kLargeStackBytes);
  pthread_t thread{};
  const int error = pthread_create(&thread, &attributes, run, argument);
  pthread_attr_destroy(&attributes);
  pthread_sigmask(SIG_SETMASK, &callers_mask, nullptr);
  if (error != 0) throw std::system_error(error, std::generic_category(), "pthread_create");
  return thread;
}

}  // namespace

bool may_have_changed_since_start(const std::filesystem::path& path) {
  struct stat status {};
  return stat(path.c_str(), &status) != 0 || changed_since_start(status) ||
         passes_changed_link(path) || (path.is_relative() && !is_in_first_directory());
}

std::size_t default_stack_bytes() {
  pthread_attr_t attributes;
  std::size_t bytes = 0;
  pthread_attr_init(&attributes);
  pthread_attr_getstacksize(&attributes, &bytes);
  pthread_attr_destroy(&attributes);
  return bytes;
}

bool can_run_a_linker() {
  struct sigaction action {};
  sigaction(SIGCHLD, nullptr, &action);
  return action.sa_handler != SIG_IGN && (action.sa_flags & SA_NOCLDWAIT) == 0 &&
         geteuid() == kFirstUser;
}

void run_on_large_stack(const std::function<void()>& work) {
  std::packaged_task<void()> task(work);
  std::future<void> result = task.get_future();
  const auto run = [](void* argument) -> void* {
    (*static_cast<std::packaged_task<void()>*>(argument))();
    return nullptr;
  };
  const pthread_t thread = start_thread_with_large_stack(run, &task);
  // The thread uses this frame, so the caller must not be cancelled while it waits.
  int state_before = 0;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state_before);
  pthread_join(thread, nullptr);
  pthread_setcancelstate(state_before, nullptr);
  result.get();
}

}  // namespace ndfit::system
