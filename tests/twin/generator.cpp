#include "twin/generator.hpp"

#include <algorithm>
#include <array>

#include "runtime/settings.hpp"
#include "support/random.hpp"

namespace ndfit::test {
namespace {

constexpr const char* kDeclarations = R"(
typedef struct { char tag; float scale; int steps[3]; } Record;
constant uint primes[4] = {3, 5, 7, 11};
#define JOIN(a, b) a##b
#define QUERY(what, d) JOIN(get_global_, what)(d)
#define WIDTH get_global_size(0)
uint mixed(uint hash, ulong value) { return (hash ^ (uint)value ^ (uint)(value >> 32)) * 16777619u; }
kernel void unrelated(global uint* out) { out[get_global_id(0)] = get_num_groups(0); }
#define DEFINE_READER(name, function) size_t name(int d) { return function(d); }
DEFINE_READER(id_of, get_global_id)
DEFINE_READER(size_of, get_global_size)
size_t place(int d) { return id_of(d) - get_global_offset(d); }
size_t linear(void) { return (place(2) * size_of(1) + place(1)) * size_of(0) + place(0); }
kernel void other(global uint* out) { out[1 + linear()] += get_global_size(1); }
)";

constexpr std::array kHeaders{
    "kernel void k(global uint* out, int count, Record record, float4 weights)",
    "#define count k\nkernel void k(global uint* out, int count, Record record, float4 weights)",
    "__kernel __attribute__((vec_type_hint(float4))) void k(\n"
    "  __global unsigned int *out, /* a, b */ int count, Record record, float4 weights)",
    "#define HEADER(name, T) kernel void name(global T* out, int count, Record record, \\\n"
    "  float4 weights)\nHEADER(k, uint)",
};

constexpr std::array kStatements{
    "hash = mixed(hash, get_global_id(0) * 3 + get_global_id(1) * 5 + get_global_id(2));",
    "hash = mixed(hash, get_global_size /* apart */ (0) + get_global_id\n(0));",
    "hash = mixed(hash, QUERY(size, 1) + QUERY(offset, 0) + QUERY(id, 2));",
    "hash = mixed(hash, WIDTH - 1 - place(0));",
    "hash = mixed(hash, get_work_dim());",
    "for (uint d = 0; d < 3; ++d) hash = mixed(hash, get_global_size(d) + get_global_offset(d));",
    "hash = mixed(hash, sizeof(get_global_id(0)) + primes[get_global_id(0) % 4]);",
    "if (hash % 5 == 0) return;",
    "if (place(0) + 1 == size_of(0)) { out[1 + linear()] += 9; return; }",
    "count += place(0); hash = mixed(hash, count);",
    "weights.y += place(1); hash = mixed(hash, as_uint(weights.y * weights.z + weights.w));",
    "hash = mixed(hash, record.tag + record.steps[place(0) % 3]);",
    "hash = mixed(hash, as_uint(record.scale * place(0) / size_of(0) + sqrt(weights.x + hash)));",
    "for (size_t i = place(0); i < count; i += get_global_size(0)) hash = mixed(hash, i);",
    "other(out);",
    "#ifdef VERSION_3\nhash = mixed(hash, get_global_linear_id());\n#endif",
};

}  // namespace

// Each statement comes up once in any two seeds that differ only in their lowest bit.
std::string generated_kernel(std::uint64_t seed) {
  Random random(seed / 2);
  auto statements = kStatements;
  for (std::size_t i = statements.size(); i > 1; --i) {
    std::swap(statements[i - 1], statements[random.below(i)]);
  }
  std::string source = std::string(kDeclarations) + kHeaders[seed % kHeaders.size()] +
                       " {\n  atomic_inc(out);\n  uint hash = linear();\n";
  for (std::size_t i = seed % 2; i < statements.size(); i += 2) (source += statements[i]) += '\n';
  source += "  out[1 + linear()] += hash;\n}";
  return source + random.pick<const char*>({"", "\n#define Record int\n#define k other // \\"});
}

std::uint64_t seed_count(std::uint64_t usual) {
  const std::string count = runtime::environment("NDFIT_TEST_SEEDS");
  return count.empty() ? usual : std::stoull(count);
}

Range generated_range(std::uint64_t seed, unsigned dims) {
  Random random(seed);
  Range range;
  range.dims = dims;
  range.size[0] = dims == 1 ? random.pick({1031, 4099, 8209}) : random.pick({61, 127, 251});
  for (unsigned d = 1; d < dims; ++d) range.size[d] = random.pick({1, 3, 7, 13});
  if (dims > 1 && random.one_in(3)) std::swap(range.size[0], range.size[dims - 1]);
  for (unsigned d = 0; d < dims; ++d) range.offset[d] = random.pick({0, 0, 5, 1023, 2000003});
  return range;
}

}  // namespace ndfit::test
