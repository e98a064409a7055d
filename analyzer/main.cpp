// The command line. This is the only file that includes CLI11, which is slow to compile.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cstdlib>
#include <sstream>

#include "commands/commands.hpp"
#include "host/session.hpp"
#include "input/devices/target.hpp"
#include "input/error.hpp"
#include "input/files.hpp"
#include "render/manual.hpp"
#include "render/terminal.hpp"
#include "source/embedded.hpp"
#include "text/strings.hpp"

namespace ndfit::analyzer {
namespace {

constexpr const char* kSizeHelp = "Such as 1194877, 1,194,877, 1920x1080 or 2^20+1";

std::vector<std::string> store_actions() { return {"list", "clear", "path"}; }

// CLI::Range lets "nan" through.
std::string check_budget(const std::string& text) {
  const double seconds = std::strtod(text.c_str(), nullptr);
  return seconds >= 0.01 && seconds <= 86400 ? "" : text + " is not from 0.01 to 86400 seconds";
}

// A script whose variable is unset must not lose a check or a file in silence.
std::string check_not_empty(const std::string& value) { return value.empty() ? "it is empty" : ""; }

// The same script would have its next word taken for the options.
std::string check_build_options(const std::string& value) {
  const std::string text = trimmed(value);
  return text.empty() || text[0] == '-' ? "" : "'" + text + "' is no build option";
}

CLI::Option* add_path(CLI::App& app, const char* name, std::string& path, const char* help) {
  return app.add_option(name, path, help)->type_name("FILE")->check(check_not_empty);
}

// Each use of a repeatable option takes one value, so that a positional may follow it.
CLI::Option* add_repeatable(CLI::App& app, const char* names, std::vector<std::string>& values,
                            const char* type, const char* help) {
  return app.add_option(names, values, help)
      ->type_name(type)
      ->allow_extra_args(false)
      ->check(check_not_empty);
}

void add_build_flags(CLI::App& app, BuildFlags& flags) {
  add_repeatable(app, "-I", flags.include_dirs, "DIR", "A folder of includes");
  add_repeatable(app, "-D", flags.defines, "NAME=VALUE", "A macro");
  app.add_option("--options", flags.others, "Other build options, as in --options=-cl-std=CL2.0")
      ->check(check_build_options);
  add_repeatable(app, "--before", flags.files_before, "FILE",
                 "A file that the program joins to the front of the source");
}

void add_kernel_choice(CLI::App& app, KernelChoice& kernel) {
  app.add_option("-k,--kernel", kernel.name, "Its name, if the file has several")
      ->type_name("NAME");
  add_build_flags(app, kernel.flags);
}

void add_workload(CLI::App& app, Workload& workload) {
  app.add_option("FILE", workload.kernel.path, "OpenCL C, or C or C++ with kernels in strings")
      ->required();
  add_kernel_choice(app, workload.kernel);
  app.add_option("-d,--device", workload.device,
                 "An installed device's number, or part of its name");
  add_repeatable(app, "-a,--arg", workload.arguments, "NAME=EXPR",
                 "A value, a buffer's length (N by default), an image's\nsize, or @FILE for data "
                 "from a raw or .npy file.\n"
                 "N is the number of work-items and X, Y, Z the extents.\n"
                 "For local memory, L is the number of items in a group.\n"
                 "The name of a scalar parameter or a macro is its value");
  add_repeatable(app, "--type", workload.types, "NAME=TYPE",
                 "The elements of a void* or an image, as in src=uchar4");
  app.add_option("--ints-below", workload.integers_below,
                 "The limit of random integers; 1 gives zeros")
      ->type_name("EXPR");
  app.add_option("--timeout", workload.timeout_s, "Seconds after which a launch counts as hung")
      ->capture_default_str()
      ->check(CLI::Range(1, 86400).description(""));
}

void add_rates(CLI::App& app, Workload& workload) {
  app.add_option("-l,--local", workload.local, "A local size for both launches")->type_name("SIZE");
  app.add_option("--flops", workload.flops, "Floating-point operations in a launch")
      ->type_name("EXPR");
  app.add_option("--bytes", workload.bytes, "Bytes read and written in a launch")
      ->type_name("EXPR");
}

void describe(CLI::App& app, AdviseCommand& command) {
  app.add_option("SIZE", command.sizes, kSizeHelp)->required();
  add_repeatable(app, "-d,--device", command.devices, "DEVICE",
                 "Built in, installed, or a file: a saved one, or clinfo's output.\n"
                 "Repeat it to compare");
  app.add_option("-l,--local", command.local, "Your own local size")
      ->type_name("SIZE")
      ->check(check_not_empty);
  auto* source = add_path(app, "-f,--source,--file", command.kernel.path,
                          "A kernel file, whose verdict and limits then count");
  add_kernel_choice(app, command.kernel);
  app.get_option("--kernel")->needs(source);
  add_repeatable(app, "-a,--arg", command.arguments, "NAME=EXPR",
                 "A stride or a flag that decides the order in memory.\n"
                 "N is the number of work-items and X, Y, Z the extents");
  app.get_option("--arg")->needs(source);
  app.add_option("--registers", command.resources.registers_per_item, "For each work-item")
      ->check(CLI::Range(0, 65536).description(""));
  app.add_option("--local-mem", command.resources.local_mem_bytes,
                 "For each group, such as 4096 or 16K")
      ->transform(CLI::AsSizeValue(false).description(""))
      ->check(CLI::Range(0, 1 << 30).description(""))
      ->type_name("BYTES");
  app.add_option(
         "--max-group", command.resources.max_items_per_group,
         "The kernel's own limit of work-items in a group,\nas in CL_KERNEL_WORK_GROUP_SIZE")
      ->check(CLI::Range(1, 1 << 20).description(""))
      ->type_name("N");
  app.add_option("--runners-up", command.runners_up, "List this many next-best shapes")
      ->check(CLI::Range(0, 1000).description(""));
  app.add_option("--fail-below", command.fail_below,
                 "Exit with 1 if the launch as written has less lane use\nor core utilization, or "
                 "a proven wrong order in memory")
      ->check(CLI::Range(0.0, 1.0).description(""))
      ->type_name("0..1");
  app.add_option("--warm-up-to", command.warm_up_to, "List the launches that warm up SIZE to this")
      ->type_name("SIZE");
  app.footer(R"(Examples:
  ndfit advise 1,194,877
  ndfit advise 288x112 --device radeon-hd-5750 --local 144x4
  ndfit advise 1920x1080 --device clinfo.txt --max-group 128
  ndfit advise 1920x1080 --device h100 --source blur.cl --fail-below 0.5)");
}

void describe(CLI::App& app, CheckCommand& command) {
  app.add_option("FILE", command.paths,
                 "OpenCL C, SPIR-V, C or C++ with kernels in strings,\nor a folder of them. The "
                 "default, -, is stdin");
  add_build_flags(app, command.flags);
  app.add_flag("--werror", command.fails_on_warning, "Exit with 1 if there is a warning");
  app.add_flag("--fail-on-unknown", command.fails_on_unknown,
               "Exit with 1 if a verdict is unknown, or if a file\nseems to have a kernel that was "
               "not read");
  app.footer(R"(Examples:
  ndfit check blur.cl --before common.cl
  ndfit check kernels/ -I include -D TILE=16 --werror --fail-on-unknown)");
}

void describe(CLI::App& app, TwinCommand& command) {
  app.add_option("FILE", command.kernel.path, "OpenCL C source")->required();
  add_kernel_choice(app, command.kernel);
  app.add_option("--form", command.form,
                 "copy, guarded, items-2, items-4, items-8, tiles, passes,\npasses-4 or passes-8")
      ->capture_default_str();
  app.add_flag("--restrict", command.restricts, "Assume that its buffers do not overlap");
  app.add_option("--dims", command.dims, "The dimensions of its launches")
      ->capture_default_str()
      ->check(CLI::Range(1, 3).description(""));
  app.add_option("--size", command.size,
                 "The size of its launches, in place of --dims. It becomes a constant")
      ->type_name("SIZE")
      ->excludes("--dims");
  app.footer("Examples:\n  ndfit twin saxpy.cl\n  ndfit twin filters.cl --kernel blur --dims 2");
}

void describe(CLI::App& app, DevicesCommand& command) {
  app.add_option("DEVICE,-d,--device", command.device, "Show or save only this one");
  add_path(app, "--save", command.save_path, "Write it to a file that --device reads");
  app.footer(
      "Examples:\n  ndfit devices\n  ndfit devices h100\n  ndfit devices 0 --save mine.json");
}

void describe(CLI::App& app, TemplateCommand& command) {
  app.add_option("NAME", command.name, "Leave it out to list the names");
  app.footer("Examples:\n  ndfit template\n  ndfit template map_2d > map.cl");
}

void describe(CLI::App& app, RunCommand& command) {
  app.add_option("PROGRAM", "With its arguments, after --");
  add_path(app, "--report", command.report_path, "Write JSON if it ends in .json, and else HTML");
  add_path(app, "--trace", command.trace_path, "Write a timeline for Perfetto or Chrome");
  add_path(app, "--baseline", command.baseline_path,
           "Exit with 1 if a kernel is clearly slower\nthan in this saved report")
      ->type_name("REPORT.json");
  auto* observe = app.add_flag("--observe", command.observes, "Change no launch; only report");
  app.add_flag("--time", command.times, "Turn on profiling in every queue, to time any GPU");
  auto* tune = app.add_flag(
      "--tune", command.tunes,
      "Rehearse launches on copies of their data,\nand store the fastest shapes for later runs");
  tune->excludes(observe);
  app.add_option(
         "--budget", command.budget_s,
         "Seconds of tuning for each kernel.\nThe default is 15, or the time of 40 launches")
      ->needs(tune)
      ->check(check_budget);
  auto* compare =
      app.add_flag("--compare", command.compares,
                   "Run one in five reshaped launches as written,\nto measure what the others save")
          ->excludes(observe);
  app.add_option("--max-launch", command.max_launch,
                 "Cut long launches into slices of at most\nthis many milliseconds")
      ->type_name("MS")
      ->check(check_not_empty)
      ->excludes(observe, tune, compare);
  app.add_flag("--override-local", command.overrides_local,
               "Replace a wasteful or illegal local size,\nwhere the kernel cannot notice")
      ->excludes(observe);
  app.add_flag("--from-source", command.builds_from_source,
               "Make the program build its kernels again,\nso that its cached binaries are known "
               "from then on");
  add_path(app, "--export", command.export_folder,
           "Write the kernels' sources and arguments there,\nand print commands that measure them")
      ->type_name("DIR");
  app.add_flag("--no-adapter", command.skips_adapter, "Do not adapt a loader that ignores layers");
  app.footer(R"(Examples:
  ndfit run -- ./app input.dat
  ndfit run --tune -- ./app input.dat
  ndfit run --compare --override-local -- ./app
  ndfit run --max-launch 50 --trace trace.json -- ./app
  ndfit run --baseline before.json -- ./app
  ndfit run --observe --time --report launches.html -- python3 script.py)");
}

void describe(CLI::App& app, MeasureCommand& command) {
  add_workload(app, command.workload);
  app.add_option("SIZE", command.size, kSizeHelp)->required();
  add_rates(app, command.workload);
  app.footer(R"(Examples:
  ndfit measure saxpy.cl 1194877 --arg a=2 --flops 2*N --bytes 12*N
  ndfit measure gemm.cl 2405x903 --arg k=192 --arg a=Y*192 --arg b=X*192 --flops 2*N*192)");
}

void describe(CLI::App& app, SweepCommand& command) {
  add_workload(app, command.workload);
  app.add_option("FROM", command.from, "The smallest size")->required();
  app.add_option("TO", command.to, "The largest size")->required();
  add_rates(app, command.workload);
  app.add_option("--steps", command.steps_per_doubling,
                 "Round sizes for each doubling of the items")
      ->capture_default_str()
      ->check(CLI::Range(1, 64).description(""));
  add_path(app, "--svg", command.svg_path, "Write the chart");
  add_path(app, "--csv", command.csv_path, "Write the figures");
  add_path(app, "--save", command.json_path, "Write the JSON, which 'ndfit predict' reads");
  app.footer(R"(Examples:
  ndfit sweep saxpy.cl 2^10 2^24 --arg a=2 --svg saxpy.svg
  ndfit sweep blur.cl 64x64 2048x2048 --arg width=X --save cpu.json)");
}

void describe(CLI::App& app, PredictCommand& command) {
  app.add_option("SIZE", command.size, kSizeHelp)->required();
  app.add_option("SWEEP", command.sweeps, "A saved sweep, or one from each of two devices")
      ->required()
      ->expected(1, 2);
  app.footer("Examples:\n  ndfit predict 5000000 cpu.json\n  ndfit predict 2^24 cpu.json gpu.json");
}

void describe(CLI::App& app, TuneCommand& command) {
  add_workload(app, command.workload);
  app.add_option("SIZE", command.sizes, kSizeHelp)->required();
  app.add_option("-l,--local", command.workload.local, "The local size that the program gives")
      ->type_name("SIZE");
  app.add_option("--budget", command.budget_s, "Seconds for each size")
      ->capture_default_str()
      ->check(check_budget);
  app.add_option("--trials", command.trials, "The most shapes to try")
      ->capture_default_str()
      ->check(CLI::Range(1, 1000).description(""));
  app.add_flag("--dry-run", command.is_dry_run, "Store nothing");
  app.footer(R"(Examples:
  ndfit tune blur.cl 1920x1080 3840x2160 --arg width=X
  ndfit tune saxpy.cl 1194877 --arg a=2 --budget 2 --dry-run)");
}

void describe(CLI::App& app, StoreCommand& command) {
  app.add_option("ACTION", command.action, "The default is list")
      ->transform(CLI::IsMember(store_actions(), CLI::ignore_case));
  app.footer(R"-(Examples:
  ndfit store
  ndfit store clear
  rsync -r "$(ndfit store path)/" other-machine:.local/share/ndfit/)-");
}

// Where the program of `ndfit run` starts. CLI11 never sees it, as it would rewrite "[1,2]".
int own_argument_count(int argc, char** argv) {
  if (argc < 2 || std::string_view(argv[1]) != "run") return argc;
  CLI::App app;
  RunCommand unused;
  describe(app, unused);
  int i = 2;
  while (i < argc && argv[i][0] == '-' && std::string_view(argv[i]) != "--") {
    const CLI::Option* option = app.get_option_no_throw(argv[i]);
    i += option != nullptr && option->get_expected_min() > 0 ? 2 : 1;
  }
  return std::min(i, argc);
}

// CLI11 wants them last first, and would take the word after "--options=" for its value.
std::vector<std::string> words_for_parser(int count, char** argv) {
  std::vector<std::string> words;
  for (int i = count - 1; i > 0; --i) {
    const std::string word = argv[i];
    const bool has_empty_value = word.rfind("--", 0) == 0 && word.find('=') == word.size() - 1;
    if (has_empty_value) words.emplace_back();
    words.push_back(has_empty_value ? word.substr(0, word.size() - 1) : word);
  }
  return words;
}

std::vector<std::string> choices_for(const std::string& command, const CLI::Option& option) {
  std::vector<std::string> choices;
  if (option.check_lname("device") && (command == "advise" || command == "devices")) {
    for (const Target& target : builtin_targets()) choices.push_back(target.id);
  } else if (option.check_lname("form")) {
    choices = TwinCommand::form_names();
  } else if (option.check_name("ACTION")) {
    choices = store_actions();
  } else if (command == "template" && option.check_name("NAME")) {
    for (const auto& name : source::template_names()) choices.emplace_back(name);
  }
  return choices;
}

CommandSyntax syntax_of(const CLI::App& app) {
  CommandSyntax syntax{app.get_name(), app.get_description(), trimmed(app.get_footer())};
  for (const CLI::Option* option : app.get_options()) {
    const std::string names = option->get_name(/*positional=*/true, /*all_options=*/true);
    const bool takes_value = option->get_expected_min() > 0;
    syntax.options.push_back({split(names, ','), takes_value ? option->get_type_name() : "",
                              option->get_description(), choices_for(syntax.name, *option)});
  }
  for (const CLI::App* subcommand : app.get_subcommands({})) {
    syntax.subcommands.push_back(syntax_of(*subcommand));
  }
  return syntax;
}

// A mistyped word is the likeliest cause of whatever else the parser found wrong.
void refuse_mistyped_word(const CLI::App& app) {
  const bool has_command = !app.get_subcommands().empty();
  const CommandSyntax syntax = syntax_of(has_command ? *app.get_subcommands().front() : app);
  const std::string help = has_command ? "ndfit " + syntax.name + " --help" : "ndfit --help";
  for (const std::string& word : app.remaining(/*recurse=*/true)) {
    const bool is_flag = word.rfind('-', 0) == 0;
    if (word == "--" || (has_command && !is_flag)) continue;
    const std::string typed = word.substr(0, word.find('='));
    const auto meant = mistyped_word(typed, is_flag ? syntax.flags() : syntax.subcommand_names());
    refuse(
        "there is no {} '{}'; {}", is_flag ? "option" : "command", typed,
        meant && meant != typed ? "did you mean '" + *meant + "'?" : "'" + help + "' lists them");
  }
}

int run(int argc, char** argv) {
  const int own_count = own_argument_count(argc, argv);
  const bool has_dashes = own_count < argc && std::string_view(argv[own_count]) == "--";
  RunCommand run_command;
  run_command.program.assign(argv + own_count + (has_dashes ? 1 : 0), argv + argc);

  CLI::App app("Explains, fixes and measures the shapes of OpenCL launches.", "ndfit");
  app.set_version_flag("--version", "ndfit " NDFIT_VERSION);
  const auto* manual = app.add_flag("--manual", "Print the manual page, in roff");
  const auto* completion =
      app.add_flag("--completion", "Print the script that completes commands in bash");
  app.footer("Start with:\n  ndfit advise 1194877\n  ndfit run -- ./app");
  app.get_formatter()->column_width(30);
  app.require_subcommand(0, 1);

  int status = kSuccess;
  const auto add = [&](const char* name, auto options, const char* purpose) {
    CLI::App& subcommand = *app.add_subcommand(name, purpose);
    const auto command = std::make_shared<decltype(options)>(std::move(options));
    describe(subcommand, *command);
    subcommand.add_flag("--json", command->json, "Print JSON");
    subcommand.callback([command, &status] { status = command->run(); });
  };
  add("advise", AdviseCommand(), "Predict what a size does to a device, and a better shape");
  add("check", CheckCommand(), "Say what ndfit may do to each kernel, and why");
  add("twin", TwinCommand(), "Print the private copy of a kernel that the layer would build");
  add("devices", DevicesCommand(), "List installed and built-in devices, or save one");
  add("template", TemplateCommand(), "Print a kernel with the bounds guard");
  add("run", run_command, "Fix the launches of an unmodified program, and account for its time");
  add("measure", MeasureCommand(), "Time a kernel with the driver's shape and with ndfit's");
  add("sweep", SweepCommand(), "Measure over a range of sizes, and chart the throughput");
  add("predict", PredictCommand(), "From sweeps, predict a time or share a range between devices");
  add("tune", TuneCommand(), "Search for a faster shape, and store it");
  add("store", StoreCommand(), "List the tuned results, or clear all that ndfit has stored");

  try {
    app.parse(words_for_parser(own_count, argv));
  } catch (const CLI::Success& request) {
    std::ostringstream text;  // CLI11 would not notice a failed write.
    app.exit(request, text);
    fmt::print("{}", text.str());
    return kSuccess;
  } catch (const CLI::ParseError&) {
    refuse_mistyped_word(app);
    throw;
  }
  if (!app.get_subcommands().empty()) return status;
  if (*manual || *completion) {
    fmt::print("{}", *manual ? manual_page(syntax_of(app)) : completion_script(syntax_of(app)));
    return kSuccess;
  }
  fmt::print(stderr, "{}", app.help());
  return kBadInput;
}

}  // namespace
}  // namespace ndfit::analyzer

int main(int argc, char** argv) {
  using namespace ndfit::analyzer;
  try {
    const int status = run(argc, argv);
    flush_stdout();
    return status;
  } catch (const ndfit::host::BuildError& error) {
    print_error("the kernel does not build:");
    for (const std::string& line : split(trimmed(error.what()), '\n')) {
      std::fputs((printable(line) + '\n').c_str(), stderr);
    }
  } catch (const std::exception& error) {
    print_error(error.what());
  }
  return kBadInput;
}
