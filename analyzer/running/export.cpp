#include "running/export.hpp"

#include <fmt/format.h>

#include <map>

#include "input/devices/target.hpp"
#include "input/error.hpp"
#include "input/kernels/kernel_file.hpp"
#include "measuring/type_probe.hpp"
#include "render/terminal.hpp"
#include "running/export_arguments.hpp"
#include "text/strings.hpp"

namespace ndfit::analyzer {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

constexpr store::Format kLaunchesFormat{"ndfit-launches", 1, 1};

// No name of a file or folder comes from the program, other than this digest of its source.
fs::path program_folder(const fs::path& folder, const ledger::CapturedLaunch& launch) {
  const std::string digest = launch.program.get();
  const bool is_hexadecimal = digest.find_first_not_of("0123456789abcdef") == std::string::npos;
  if (!is_hexadecimal || !exists(folder / digest / ledger::kCapturedSource)) {
    refuse("its program was linked, or came from a binary, so there is no one source for it");
  }
  return folder / digest;
}

BuildFlags read_flags(const fs::path& own_folder) {
  BuildFlags flags;
  for (const std::string& line : split(read_file(own_folder / ledger::kCapturedOptions), '\n')) {
    if (line.rfind("-I", 0) == 0) {
      flags.include_dirs.push_back(own_folder / line.substr(2));
    } else if (!line.empty()) {
      flags.others += (flags.others.empty() ? "" : " ") + line;
    }
  }
  return flags;
}

// The options that `advise` and `measure` share.
Words launch_options(const ledger::CapturedLaunch& launch, const BuildFlags& flags) {
  Words words{"--kernel", launch.kernel.get(), "--device", launch.device.get()};
  if (is_set(launch.given_local)) {
    words.insert(words.end(), {"--local", to_text(launch.given_local, launch.range.dims)});
  }
  for (const std::string& each : flags.include_dirs) words.insert(words.end(), {"-I", each});
  if (!flags.others.empty()) words.push_back("--options=" + flags.others);
  return words;
}

std::string command_line(std::initializer_list<Words> parts) {
  std::string line = "ndfit";
  for (const Words& words : parts) {
    for (const std::string& word : words) line += ' ' + shell_word(word);
  }
  return line;
}

const ledger::CapturedLaunch* find_capture(const ledger::Ledger& ledger, const ledger::Row& row) {
  for (const ledger::CapturedLaunch& launch : ledger.captures) {
    if (launch.is_complete && launch.kernel_id == row.entry.kernel_id &&
        launch.range.size == row.plan.range.size && launch.range.dims == row.plan.range.dims &&
        launch.given_local == row.given_local) {
      return &launch;
    }
  }
  return nullptr;
}

class Exporter {
 public:
  explicit Exporter(fs::path folder) : folder_(std::move(folder)) {}

  /// Throws, with the cause, if a command cannot be given.
  void add(ExportedLaunch& exported, const ledger::CapturedLaunch& launch) {
    const fs::path own_folder = program_folder(folder_, launch);
    const std::string source = own_folder / ledger::kCapturedSource;
    const BuildFlags flags = read_flags(own_folder);
    const std::string size = to_text(launch.range.size, launch.range.dims);
    const Words options = launch_options(launch, flags);
    const std::vector<Parameter>& parameters = parameters_of(source, flags, launch);
    exported.advise = command_line({{"advise", size, "--source", source}, options});

    const ExportedArguments arguments = export_arguments(parameters, launch);
    launches_[own_folder].push_back({{"kernel", launch.kernel.get()},
                                     {"size", size},
                                     {"local", exported.entry->given_local()},
                                     {"arguments", arguments.values}});
    if (exported.entry->row().entry.is_mended) refuse("its local size is not legal");
    if (is_set(launch.range.offset)) refuse("it has a global offset, which 'measure' cannot give");
    if (!arguments.obstacle.empty()) refuse("{}", arguments.obstacle);
    exported.measure = command_line({{"measure", source, size}, options, arguments.options});
  }

  void write_arguments() const {
    for (const auto& [own_folder, launches] : launches_) {
      Json json = store::envelope(kLaunchesFormat);
      json["launches"] = launches;
      write_file(own_folder / "launches.json", text_of(json));
    }
  }

 private:
  const std::vector<Parameter>& parameters_of(const std::string& source, const BuildFlags& flags,
                                              const ledger::CapturedLaunch& launch) try {
    const std::string device = launch.device.get();
    const host::Session& session =
        sessions_.try_emplace(device, find_installed_target(device).installed).first->second;
    const KernelFile file(source, flags);
    const std::string& name = file.kernel(launch.kernel.get()).name;
    host::Owned<cl_program>& program = programs_[{device, source}];
    if (program.get() == nullptr) program = file.build(session, name, "-cl-kernel-arg-info");
    const auto [known, is_new] = parameters_.try_emplace(launch.kernel_id);
    if (!is_new) return known->second;
    known->second = read_parameters(host::create_kernel(program.get(), name).get());
    probe_types(session, known->second, {},
                [&](const std::string& more) { return file.build(session, name, "-w", more); });
    return known->second;
  } catch (const host::BuildError&) {
    refuse("its source does not build outside of the program");
  }

  fs::path folder_;
  std::map<std::string, host::Session> sessions_;
  std::map<std::pair<std::string, std::string>, host::Owned<cl_program>> programs_;
  std::map<std::uint64_t, std::vector<Parameter>> parameters_;  // By the kernel's id.
  std::map<fs::path, Json> launches_;
};

// A comment has no line break, so that no name can end it.
std::string commands_text(const std::vector<ExportedLaunch>& launches) {
  std::string text;
  for (const ExportedLaunch& each : launches) {
    text += printable(fmt::format("# {} over {}", each.kernel->label, each.entry->size())) + '\n';
    if (!each.advise.empty()) text += each.advise + '\n';
    text += each.measure.empty() ? printable("# It cannot be measured: " + each.obstacle)
                                 : each.measure;
    text += "\n\n";
  }
  return text;
}

}  // namespace

fs::path prepare_export_folder(const std::string& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) refuse("cannot make the folder {}: {}", path, error.message());
  fs::path folder = fs::canonical(path);
  require_writable(folder / "commands.sh");
  return folder;
}

Export finish_export(const Report& report, const fs::path& folder) {
  Export done{folder / "commands.sh", {}};
  Exporter exporter(folder);
  for (const ReportKernel& kernel : report.kernels) {
    for (const ReportEntry* entry : kernel.entries) {
      const ledger::CapturedLaunch* launch = find_capture(report.ledger, entry->row());
      if (launch == nullptr) continue;
      ExportedLaunch& exported = done.launches.emplace_back(ExportedLaunch{&kernel, entry});
      try {
        exporter.add(exported, *launch);
      } catch (const std::exception& error) {
        exported.obstacle = error.what();
      }
    }
  }
  exporter.write_arguments();
  write_file(done.commands_file, commands_text(done.launches));
  return done;
}

}  // namespace ndfit::analyzer
