#include "source/preprocess/pragmas.hpp"

#include "source/word_list.hpp"

namespace ndfit::source {
namespace {

// C has compilers ignore a pragma that they do not know. Of those that Clang knows, these change
// which text is read, what a macro means or what a name refers to.
constexpr std::string_view kChangeMeaning =
    "once push_macro pop_macro include_alias hdrstop weak redefine_extname";
constexpr std::string_view kChangeLayout = "pack align options ms_struct";
// Clang has many of its own, so of those it is the harmless ones that are listed.
constexpr std::string_view kHarmlessOfClang =
    "diagnostic loop fp optimize unroll nounroll ivdep warning system_header";

}  // namespace

bool take_harmless_pragma(Span words, const Token* place_after_code, TranslationUnit& unit) {
  const bool packs = lists(kChangeLayout, words[0].text);
  const bool regroups =
      words[0].is("float_control") || words[1].is("fp") || words[1].is("optimize");
  unit.packs_records = unit.packs_records || packs;
  unit.may_regroup_arithmetic = unit.may_regroup_arithmetic || regroups;
  if (place_after_code != nullptr && (packs || regroups || words[1].is("FP_CONTRACT"))) {
    unit.late_pragma =
        unit.finding(Cause::late_pragma, *place_after_code, words[packs ? 0 : 1].text);
  }
  if (words[0].is("clang")) return lists(kHarmlessOfClang, words[1].text);
  return !lists(kChangeMeaning, words[0].text);
}

}  // namespace ndfit::source
