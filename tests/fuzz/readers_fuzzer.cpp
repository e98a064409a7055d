// A libFuzzer target. The input goes to each of the command's readers of a user's files: as the
// output of clinfo, as an argument's data, and as C or C++ with kernels in its strings.
#include <cstdlib>

#include "input/data/data_file.hpp"
#include "input/devices/clinfo.hpp"
#include "input/error.hpp"
#include "input/kernels/embedded_programs.hpp"
#include "model/extent.hpp"

namespace ndfit::analyzer {
namespace {

void require(bool condition) {
  if (!condition) std::abort();
}

// The planner divides by these figures.
void read_as_clinfo(const std::string& text) {
  if (!is_clinfo(text)) return;
  for (const ClinfoDevice& found : read_clinfo("clinfo.txt", text)) {
    const model::Device& device = found.target.facts;
    require(device.family != nullptr && device.driver != nullptr);
    require(device.compute_units > 0 && device.lanes > 0 && device.clock_mhz > 0);
    require(device.max_items_per_group > 0 && volume(device.max_items_per_dim) > 0);
  }
}

// The input's length chooses the parameter's type.
void read_as_data(const std::string& text) {
  const std::vector<Scalar>& scalars = all_scalars();
  Parameter parameter;
  parameter.scalar = &scalars[text.size() % scalars.size()];
  parameter.components = 1 + text.size() % 3;
  parameter.width = NumberType{parameter.scalar, parameter.components}.width();
  parameter.is_struct = text.size() % 5 == 0;
  const Bytes bytes = DataFile("--arg a", "a.bin", text).elements_for(parameter);
  require(!bytes.empty() && bytes.size() % parameter.element_bytes() == 0);
}

void read_as_host_source(const std::string& text) {
  for (const EmbeddedProgram& program : find_embedded_programs(text)) {
    require(program.host_line(line_of_first_kernel(program.text)) <= text.size());
  }
}

}  // namespace
}  // namespace ndfit::analyzer

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace ndfit::analyzer;
  const std::string text(reinterpret_cast<const char*>(data), size);
  for (const auto read : {read_as_clinfo, read_as_data, read_as_host_source}) {
    try {
      read(text);
    } catch (const Error& error) {  // Any other exception would not tell the user what is wrong.
      require(*error.what() != '\0');
    }
  }
  return 0;
}
