#include "running/child.hpp"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <system_error>

#include "running/descriptors.hpp"
#include "store/files.hpp"

namespace ndfit::analyzer {

namespace {

pid_t checked_fork() {
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "fork");
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);  // It is the one signal that cannot be relayed.
    if (getppid() != parent) std::raise(SIGKILL);
  }
  return child;
}

sigset_t only(int signal) {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, signal);
  return set;
}

// A signal to the whole process group reaches the child by itself, and must not be relayed too.
// Nothing in a signal says how it was addressed, so an idle member of the group is asked.
class GroupSignalProbe {
 public:
  GroupSignalProbe() {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) return;
    pid_ = checked_fork();
    socket_ = ends[pid_ == 0 ? 0 : 1];
    close(ends[pid_ == 0 ? 1 : 0]);
    if (pid_ != 0) return;

    prctl(PR_SET_NAME, "witness");  // so that `pkill ndfit` passes it by
    close_all_inherited();
    for (int signal = 0; read(socket_, &signal, sizeof signal) > 0;) {
      const sigset_t set = only(signal);
      const timespec moment{0, 20'000'000};
      const bool has_it = sigtimedwait(&set, nullptr, &moment) == signal;
      send(socket_, &has_it, sizeof has_it, MSG_NOSIGNAL);
    }
    _exit(0);
  }
  GroupSignalProbe(const GroupSignalProbe&) = delete;
  GroupSignalProbe& operator=(const GroupSignalProbe&) = delete;
  ~GroupSignalProbe() {
    close(socket_);
    if (pid_ > 0) waitpid(pid_, nullptr, 0);
  }

  bool also_got(int signal) const {
    if (socket_ < 0) return false;
    bool has_it = false;
    send(socket_, &signal, sizeof signal, MSG_NOSIGNAL);
    return read(socket_, &has_it, sizeof has_it) > 0 && has_it;
  }

 private:
  pid_t pid_ = 0;
  int socket_ = -1;
};

bool is_pending(int signal) {
  sigset_t pending;
  sigpending(&pending);
  return sigismember(&pending, signal) == 1;
}

// A signal that stops and one that continues each wipe out the other where it is pending, in the
// probe too. To relay the earlier one would undo the later, as with Ctrl-Z just after `fg`.
bool is_overtaken(int signal) {
  if (signal == SIGCONT) return is_pending(SIGTSTP) || is_pending(SIGTTIN) || is_pending(SIGTTOU);
  return (signal == SIGTSTP || signal == SIGTTIN || signal == SIGTTOU) && is_pending(SIGCONT);
}

// The state follows the program's name, which is in brackets and may hold any character.
bool is_stopped(pid_t process) {
  const std::string line =
      store::read_file("/proc/" + std::to_string(process) + "/stat", 4096).value_or("");
  const std::size_t end_of_name = line.rfind(") ");
  const char state = end_of_name != std::string::npos ? line[end_of_name + 2] : '?';
  return state == 'T' || state == 't';
}

// Stops this process too, so that a shell sees its job stop. Someone may then continue or kill the
// child alone, as `top` does. A stopped process cannot notice that, so a helper watches the child
// and wakes it. Returns the helper's id, or -1 if none could start.
pid_t stop_with(pid_t child) {
  constexpr timespec kTimeBetweenLooks{0, 50'000'000};
  const pid_t sleeper = getpid();
  const pid_t waker = fork();
  if (waker == 0) {
    prctl(PR_SET_NAME, "waker");
    while (getppid() == sleeper) {
      if (!is_stopped(child)) kill(sleeper, SIGCONT);
      nanosleep(&kTimeBetweenLooks, nullptr);
    }
    _exit(0);
  }
  std::raise(SIGSTOP);
  if (waker > 0) {
    kill(waker, SIGKILL);
    waitpid(waker, nullptr, 0);
  }
  return waker;
}

}  // namespace

std::optional<int> fork_and_wait(const std::vector<std::string>& output_paths,
                                 const std::function<void()>& tick) {
  sigset_t relayed;
  sigset_t old_mask;
  sigfillset(&relayed);
  sigprocmask(SIG_BLOCK, &relayed, &old_mask);
  const auto old_child_handler = std::signal(SIGCHLD, SIG_DFL);

  const GroupSignalProbe probe;
  std::fflush(nullptr);
  const pid_t child = checked_fork();
  if (child == 0) {
    std::signal(SIGCHLD, old_child_handler);
    sigprocmask(SIG_SETMASK, &old_mask, nullptr);
    return std::nullopt;
  }

  close_inherited_but_stderr(output_paths);

  pid_t waker = -1;
  for (int status = 0;;) {
    if (waitpid(child, &status, WNOHANG | WUNTRACED) != 0) {
      if (!WIFSTOPPED(status)) return status;
      waker = stop_with(child);
    }
    siginfo_t info{};
    constexpr timespec kTimeBetweenTicks{0, 200'000'000};
    const int signal = sigtimedwait(&relayed, &info, tick ? &kTimeBetweenTicks : nullptr);
    if (tick) tick();
    if (signal <= 0 || signal == SIGCHLD || probe.also_got(signal)) continue;
    if (info.si_pid != child && info.si_pid != waker && !is_overtaken(signal)) kill(child, signal);
  }
}

int pass_on(int wait_status) {
  if (WIFEXITED(wait_status)) return WEXITSTATUS(wait_status);
  const int signal = WTERMSIG(wait_status);
  const rlimit no_core{0, 0};  // It would overwrite the child's.
  setrlimit(RLIMIT_CORE, &no_core);
  std::fflush(nullptr);
  std::signal(signal, SIG_DFL);
  const sigset_t set = only(signal);
  sigprocmask(SIG_UNBLOCK, &set, nullptr);
  std::raise(signal);
  return 128 + signal;
}

}  // namespace ndfit::analyzer
