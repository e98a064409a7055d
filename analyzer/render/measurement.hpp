// What `measure`, `sweep` and `tune` show.
#pragma once

#include "input/files.hpp"
#include "measuring/sweep.hpp"
#include "render/terminal.hpp"
#include "tuning/search.hpp"

namespace ndfit::analyzer {

inline constexpr store::Format kSweepFormat{"ndfit-sweep", 1, 1};

const char* describe(Agreement agreement);
void print_caveats(const Terminal& out, const std::vector<std::string>& caveats);

void print(const Terminal& out, const Workbench& bench, const Measurement& measurement,
           const std::optional<Peak>& peak);
Json measurement_json(const Measurement& measurement, const std::optional<Peak>& peak);

void print(const Terminal& out, const Sweep& sweep);
Json sweep_json(const Sweep& sweep);
std::string sweep_csv(const Sweep& sweep);

/// The sweep must have a point.
void print_chart(const Terminal& out, const Sweep& sweep);
std::string chart_svg(const Sweep& sweep);

void print(const Terminal& out, const tuning::Outcome& outcome);
Json outcome_json(const tuning::Outcome& outcome);

}  // namespace ndfit::analyzer
