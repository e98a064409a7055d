// A libFuzzer target. The input is a source, then optionally \1 and options, then \1 and a header.
#include <cstdlib>

#include "source/scan.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace ndfit;
  std::string_view rest(reinterpret_cast<const char*>(data), size);
  const auto next = [&] {
    std::string part(rest.substr(0, rest.find('\1')));
    rest.remove_prefix(std::min(part.size() + 1, rest.size()));
    return part;
  };
  const std::string text = next();
  const auto options = source::split_options(next());
  const std::string header = next();
  const auto read_file = [&](const std::string& path) {
    return path.back() == 'h' ? std::optional(header) : std::nullopt;
  };
  for (const source::KernelScan& kernel : source::scan({text, "", options, read_file}).functions) {
    if (!kernel.memory_order) continue;
    // The input's own bytes serve as the arguments.
    std::vector<std::string> values;
    for (const auto& parameter : kernel.memory_order->parameters) {
      values.push_back(text.substr(std::min(values.size(), text.size()), parameter.bytes));
    }
    kernel.memory_order->with(values);
  }

  // Nothing that follows a kernel can hide what it uses. Options could, as they come before it.
  const std::string marked = "kernel void marked() { get_local_id(0); }\n" + text;
  if (!source::scan({marked, "", {}, read_file, "pocl", {"cl_khr_fp64"}})
           .find("marked")
           .safety.sees_groups)
    std::abort();
  return 0;
}
