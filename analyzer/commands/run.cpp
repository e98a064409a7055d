#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>

#include "commands/commands.hpp"
#include "input/error.hpp"
#include "render/report.hpp"
#include "running/child.hpp"
#include "running/foreign_caches.hpp"
#include "running/loading.hpp"
#include "running/run_folder.hpp"
#include "running/sentences.hpp"
#include "runtime/settings.hpp"
#include "text/strings.hpp"

namespace ndfit::analyzer {
namespace {

// These are the exit statuses that a shell would give.
constexpr int kCannotExecute = 126;
constexpr int kNotFound = 127;

// The pipe closes unused if the program starts, and otherwise carries the error.
[[noreturn]] void execute(std::vector<std::string> program, int error_pipe) {
  std::vector<char*> argv;
  argv.reserve(program.size() + 1);
  for (std::string& word : program) argv.push_back(word.data());
  argv.push_back(nullptr);
  execvp(argv[0], argv.data());
  const int error = errno;
  _exit(write(error_pipe, &error, sizeof error) > 0 && error == ENOENT ? kNotFound
                                                                       : kCannotExecute);
}

ledger::Mode mode_of(const RunCommand& command, const runtime::Settings& settings) {
  ledger::Mode mode;
  mode.observes = command.observes;
  mode.times = command.times;
  mode.traces = !command.trace_path.empty();
  mode.needs_times = mode.traces || command.tunes || command.compares ||
                     !command.baseline_path.empty() || settings.max_launch_ms > 0;
  mode.tunes = command.tunes;
  if (command.budget_s) mode.budget_ms = 1e3 * *command.budget_s;
  mode.compares = command.compares;
  mode.wants_source = command.builds_from_source;
  if (!command.export_folder.empty() &&
      !mode.capture_folder.set(prepare_export_folder(command.export_folder))) {
    refuse("the path of {} is too long", command.export_folder);
  }
  return mode;
}

// Tells of each search that has begun or ended since the last call.
struct TuningProgress {
  void operator()() {
    for (const ledger::Rehearsed& each : ledger.rehearsals) {
      if (each.state == ledger::Rehearsed::State::searching && begun.insert(&each).second) {
        print_error("tuning " + title_of(each) + "...");
      } else if (each.has_result() && ended.insert(&each).second) {
        print_error("tuned " + title_of(each) + ": " + outcome_of(each));
      }
    }
  }

  const ledger::Ledger& ledger;
  std::set<const ledger::Rehearsed*> begun{};
  std::set<const ledger::Rehearsed*> ended{};
};

void show_report(const RunCommand& command, const Report& report) {
  const ledger::Mode& mode = report.ledger.mode;
  Export exported;
  if (mode.captures()) {
    unsetenv("OPENCL_LAYERS");  // This process's own builds are no part of the run.
    exported = finish_export(report, mode.capture_folder.get());
  }

  const auto json = [&] { return text_of(report_json(report, exported)); };
  if (!command.report_path.empty()) {
    const bool is_json =
        lower_case(std::filesystem::path(command.report_path).extension()) == ".json";
    write_file(command.report_path, is_json ? json() : report_html(report));
  }
  if (mode.traces) write_file(command.trace_path, trace_text(report));
  if (!command.json) {
    print(Terminal(stderr), report);
    if (mode.captures()) print(Terminal(stderr), exported);
  } else if (std::fputs(json().c_str(), stderr) == EOF) {
    refuse("cannot write to stderr: {}", std::strerror(errno));
  }
}

int status_against_baseline(const Report& report) {
  using Kind = KernelChange::Kind;
  if (report.run.baseline.empty()) return kSuccess;
  const auto count = [&](Kind kind) { return count_of(report.changes, kind); };
  if (count(Kind::slower) + count(Kind::faster) + count(Kind::same) == 0) {
    refuse("no kernel of the baseline was timed in this run, so nothing was checked");
  }
  return count(Kind::slower) > 0 ? kFailedCheck : kSuccess;
}

// Returns a wait status.
int run_and_report(const RunCommand& command, const runtime::Settings& settings) {
  RunFacts facts;
  facts.command = command.program;
  if (!command.baseline_path.empty()) facts.baseline = read_baseline(command.baseline_path);
  const RunFolder folder(mode_of(command, settings));
  facts.had_adapter = !command.skips_adapter;
  facts.loaders = arrange_for_layer(command.program[0], facts.had_adapter);
  setenv(runtime::kLedgerVariable, folder.ledger_path().c_str(), 1);
  if (command.observes) setenv(runtime::kObserveVariable, "1", 1);
  if (command.overrides_local) setenv(runtime::kOverrideVariable, "1", 1);
  steer_foreign_caches(settings.known_binaries_folder, command.program, command.builds_from_source);

  std::array<int, 2> error_pipe{};
  if (pipe2(error_pipe.data(), O_CLOEXEC | O_NONBLOCK) != 0) {
    throw std::system_error(errno, std::generic_category(), "pipe");
  }
  folder.ledger().start = std::chrono::steady_clock::now();
  std::function<void()> show_progress;
  if (command.tunes && !command.json) show_progress = TuningProgress{folder.ledger()};
  const auto status = fork_and_wait({command.report_path, command.trace_path}, show_progress);
  if (!status) execute(command.program, error_pipe[1]);

  // From here on, nothing may hide the program's own failure. Its success is not the command's if
  // a report that the user asked for was lost.
  try {
    if (int error = 0; read(error_pipe[0], &error, sizeof error) > 0) {
      throw std::system_error(error, std::generic_category(), "cannot run " + command.program[0]);
    }
    facts.run_ms = folder.ledger().elapsed_ms();
    facts.has_failed = *status != 0;
    const Report report(folder.ledger(), facts);
    show_report(command, report);
    if (*status == 0) return W_EXITCODE(status_against_baseline(report), 0);
  } catch (const std::exception& error) {
    print_error(error.what());
    const bool wants_report = command.json || !command.report_path.empty() ||
                              !command.export_folder.empty() || !command.trace_path.empty() ||
                              !command.baseline_path.empty();
    if (*status == 0 && wants_report) return W_EXITCODE(kBadInput, 0);
  }
  return *status;
}

}  // namespace

int RunCommand::run() const {
  if (program.empty()) refuse("name a program, as in: ndfit run -- ./app");
  require_writable(report_path);
  require_writable(trace_path);
  if (!trace_path.empty() && trace_path == report_path) {
    refuse("--report and --trace both name {}, so one would overwrite the other", trace_path);
  }
  if (max_launch) setenv(runtime::kMaxLaunchVariable, max_launch->c_str(), 1);
  const auto settings = runtime::Settings::from_environment();
  if (const std::string& word = settings.unreadable_max_launch; !word.empty()) {
    refuse("{} is '{}', but must be a number of milliseconds from 0.1 up, such as 50",
           max_launch ? "--max-launch" : runtime::kMaxLaunchVariable, word);
  }
  if (const std::string& word = settings.unknown_twins_word; !word.empty()) {
    refuse(
        "NDFIT_TWINS is '{}', but must be 0, 1, always or a form that 'ndfit twin --help' lists, "
        "with or without +constants",
        word);
  }
  return pass_on(run_and_report(*this, settings));
}

}  // namespace ndfit::analyzer
