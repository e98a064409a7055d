#pragma once

#include <fstream>
#include <map>

#include "source/embedded.hpp"
#include "source/scan.hpp"

namespace ndfit::test {

using Files = std::map<std::string, std::string>;

inline source::ProgramScan scan(const std::string& text, const std::string& options = "",
                                const Files& files = {}, const std::string& driver = "") {
  const auto read_file = [&](const std::string& path) -> std::optional<std::string> {
    const auto found = files.find(path);
    return found != files.end() ? std::optional(found->second) : std::nullopt;
  };
  return source::scan({text, "", source::split_options(options), read_file, driver});
}

/// The scan of the kernel named k.
inline source::KernelScan scan_k(const std::string& text, const std::string& options = "",
                                 const Files& files = {}) {
  return scan(text, options, files).find("k");
}

inline Verdict verdict_of(const std::string& text, const std::string& options = "",
                          const Files& files = {}) {
  return scan_k(text, options, files).safety.verdict;
}

inline std::string k_with(const std::string& body) {
  return "kernel void k(global int* a, int w, int h) { " + body + " }\n";
}

/// guard.cl as it was first released.
inline std::string released_guard() {
  std::ifstream file(NDFIT_SOURCE_DIR "/tests/compat/released/ndfit/guard.cl");
  return {std::istreambuf_iterator<char>(file), {}};
}

inline std::string guarded_k_with(const std::string& body) {
  return source::guard_source() + ("kernel void k(global int* a, NDFIT_RANGE) { " + body + " }\n");
}

}  // namespace ndfit::test
