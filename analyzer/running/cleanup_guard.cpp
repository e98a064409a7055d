#include "running/cleanup_guard.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <array>
#include <csignal>

#include "running/descriptors.hpp"

namespace ndfit::analyzer {

// If no helper can start, only the cleaning after a kill is lost.
CleanupGuard::CleanupGuard(std::function<void()> clean_up) : clean_up_(std::move(clean_up)) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return;
  const system::Descriptor watched_end(ends[0]);
  lifeline_ = system::Descriptor(ends[1]);
  helper_ = fork();
  if (helper_ != 0) return;

  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, nullptr);
  setsid();
  prctl(PR_SET_NAME, "janitor");  // `pkill ndfit` then passes it by.
  close(lifeline_.get());
  close_all_inherited();
  if (char unused = 0; read(watched_end.get(), &unused, 1) == 0) clean_up_();
  _exit(0);
}

CleanupGuard::~CleanupGuard() {
  clean_up_();
  lifeline_ = system::Descriptor();
  if (helper_ > 0) waitpid(helper_, nullptr, 0);
}

}  // namespace ndfit::analyzer
