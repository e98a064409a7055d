#include "source/preprocess/pragmas.hpp"

#include <string>

#include "source/word_list.hpp"

namespace ndfit::source {
namespace {

// In lower case: compilers ignore a pragma that is spelt in any other way.
constexpr std::string_view kHarmless =
    "opencl* extension stdc fp_contract float_control unroll* nounroll* no_unroll ivdep loop* "
    "novector vector simd nofusion max_concurrency max_interleaving ii speculated_iterations "
    "disable_loop_pipelining nv_* hls omp acc optimize inline noinline forceinline prefetch "
    "noprefetch distribute_point pack message warning region endregion mark";
// After "clang" or "GCC".
constexpr std::string_view kHarmlessOfCompiler =
    "diagnostic loop fp optimize unroll nounroll ivdep warning system_header push_options "
    "pop_options visibility";

std::string in_lower_case(std::string_view word) {
  std::string lower(word);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c | ' ') : c;
  return lower;
}

}  // namespace

bool take_harmless_pragma(Span words, Unit& unit) {
  if (words[0].is("pack")) unit.packs_records = true;
  if (words[0].is("float_control") || words[1].is("fp") || words[1].is("optimize")) {
    unit.may_regroup_arithmetic = true;
  }
  if (words[0].is("clang") || words[0].is("GCC")) return lists(kHarmlessOfCompiler, words[1].text);
  return words.empty() || lists(kHarmless, in_lower_case(words[0].text));
}

}  // namespace ndfit::source
