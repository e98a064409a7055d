// A libFuzzer target. The input is read as a module, and as instructions to add to one.
#include <cstdlib>

#include "source/spirv/reader.hpp"
#include "support/spirv_kernel.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace ndfit;
  using namespace test::spirv;
  const auto part = std::make_shared<source::Part>(
      source::read_spirv({std::string(reinterpret_cast<const char*>(data), size)}));
  source::link({part, part});

  // Each added instruction is two bytes of opcode, one of its length and section, and one for each
  // operand. So most inputs are cut into instructions correctly, and use the module's ids.
  Kernel kernel = Kernel::adding(kLocalInvocationId, "LocalInvocationId");
  Words* const sections[] = {&kernel.annotations, &kernel.definitions, &kernel.functions,
                             &kernel.body};
  for (std::size_t at = 0; at + 3 <= size;) {
    const std::size_t end = std::min<std::size_t>(at + 3 + data[at + 2] % 8, size);
    Words& section = *sections[data[at + 2] / 64];
    section = section + op(data[at] | data[at + 1] << 8, Words(data + at + 3, data + end));
    at = end;
  }
  // Nothing that is added to a module can hide what a kernel uses.
  if (!source::scan({kernel.bytes()}).find("k").safety.sees_groups) std::abort();
  return 0;
}
