#include "source/preprocess/pragmas.hpp"

#include "source/word_list.hpp"

namespace ndfit::source {
namespace {

// C has compilers ignore a pragma that they do not know. Of those that Clang knows, these change
// which text is read, what a macro means or what a name refers to.
constexpr std::string_view kChangeMeaning =
    "once push_macro pop_macro include_alias hdrstop weak redefine_extname";
constexpr std::string_view kChangeLayout = "pack align options ms_struct";
// After "clang" or "GCC".
constexpr std::string_view kHarmlessOfCompiler =
    "diagnostic loop fp optimize unroll nounroll ivdep warning system_header push_options "
    "pop_options visibility";

}  // namespace

bool take_harmless_pragma(Span words, TranslationUnit& unit) {
  if (lists(kChangeLayout, words[0].text)) unit.packs_records = true;
  if (words[0].is("float_control") || words[1].is("fp") || words[1].is("optimize")) {
    unit.may_regroup_arithmetic = true;
  }
  if (words[0].is("clang") || words[0].is("GCC")) return lists(kHarmlessOfCompiler, words[1].text);
  return !lists(kChangeMeaning, words[0].text);
}

}  // namespace ndfit::source
