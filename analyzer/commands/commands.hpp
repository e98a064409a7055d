// Each subcommand's options, as main.cpp fills them in. run() returns the exit status, and throws
// on bad input.
#pragma once

#include "input/options.hpp"

namespace ndfit::analyzer {

inline constexpr int kSuccess = 0;
inline constexpr int kFailedCheck = 1;
inline constexpr int kBadInput = 2;

struct Command {
  bool json = false;
};

struct AdviseCommand : Command {
  int run() const;

  std::vector<std::string> sizes;
  std::vector<std::string> devices;
  std::string local;
  KernelChoice kernel;
  std::vector<std::string> arguments;
  Resources resources;
  std::size_t runners_up = 0;
  std::optional<double> fail_below;
  std::string warm_up_to;
};

struct CheckCommand : Command {
  int run() const;

  std::vector<std::string> paths;
  BuildFlags flags;
  bool fails_on_warning = false;
  bool fails_on_unknown = false;
};

struct TwinCommand : Command {
  static std::vector<std::string> form_names();
  int run() const;

  KernelChoice kernel;
  unsigned dims = 1;
  std::string size;
  bool restricts = false;
  std::string form = "guarded";
};

struct DevicesCommand : Command {
  int run() const;

  std::string device;
  std::string save_path;
};

struct TemplateCommand : Command {
  int run() const;

  std::string name;
};

struct RunCommand : Command {
  int run() const;

  std::vector<std::string> program;
  std::string report_path;
  std::string trace_path;
  std::string baseline_path;
  std::string export_folder;
  std::optional<std::string> max_launch;
  bool observes = false;
  bool times = false;
  bool tunes = false;
  std::optional<double> budget_s;
  bool compares = false;
  bool overrides_local = false;
  bool builds_from_source = false;
  bool skips_adapter = false;
};

struct MeasureCommand : Command {
  int run() const;

  Workload workload;
  std::string size;
};

struct SweepCommand : Command {
  int run() const;

  Workload workload;
  std::string from;
  std::string to;
  unsigned steps_per_doubling = 2;
  std::string svg_path;
  std::string csv_path;
  std::string json_path;
};

struct PredictCommand : Command {
  int run() const;

  std::string size;
  std::vector<std::string> sweeps;
};

struct TuneCommand : Command {
  int run() const;

  Workload workload;
  std::vector<std::string> sizes;
  double budget_s = 10;
  std::size_t trials = 1000;
  bool is_dry_run = false;
};

struct StoreCommand : Command {
  int run() const;

  std::string action = "list";
};

}  // namespace ndfit::analyzer
