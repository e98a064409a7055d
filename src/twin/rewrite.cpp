#include "twin/rewrite.hpp"

#include <algorithm>
#include <stdexcept>

#include "source/tokenize/lexer.hpp"
#include "source/word_list.hpp"
#include "twin/lines.hpp"

namespace ndfit::twin {
namespace {

using lines::kPrefix;

// Text that comes from the program may hold any character, so it is never searched for blanks.
using Blanks = std::initializer_list<std::pair<std::string_view, std::string_view>>;

// Spells out each $, and puts the text of each blank in place of its @name.
std::string filled(std::string_view pattern, Blanks blanks = {}) {
  std::string text;
  while (!pattern.empty()) {
    const auto* blank = std::find_if(blanks.begin(), blanks.end(), [&](const auto& each) {
      return source::starts_with(pattern, each.first);
    });
    if (blank != blanks.end()) {
      text += blank->second;
      pattern.remove_prefix(blank->first.size());
    } else {
      text += pattern[0] == '$' ? kPrefix : pattern.substr(0, 1);
      pattern.remove_prefix(1);
    }
  }
  return text;
}

std::string redefinitions(std::string_view functions) {
  std::string text;
  while (!functions.empty()) {
    text +=
        filled("#undef @name\n#define @name $@name\n", {{"@name", source::take_word(functions)}});
  }
  return text;
}

// A looping form must give the kernel its ids. The guarded form must only hide the padded size.
bool is_edited(const model::Safety& safety, TwinForm form) {
  return is_looping(form) || (safety.sees_padding && safety.allows_item_loops);
}

bool serves_one_size(const model::Safety& safety, TwinForm form) {
  return safety.sees_padding && !is_edited(safety, form);
}

class Writer {
 public:
  Writer(const source::KernelScan& kernel, const Spec& spec) : kernel_(kernel), spec_(spec) {
    for (std::size_t i = 0; i < kernel.signature.parameter_count; ++i) {
      arguments_.append(i > 0 ? ", " : "").append(kPrefix).append(std::to_string(i));
    }
  }

  std::string before_program() const {
    std::string text(lines::kStart);
    if (spec_.form == TwinForm::guarded) text += filled(lines::kTestsOfTheGuard);
    if (is_edited()) {
      text += filled(lines::kAnswersFromParameters);
      if (has_passes()) {
        text += filled(lines::kAnswersOfGroups) + redefinitions(lines::kGroupFunctions);
      }
      text += redefinitions(lines::kIdFunctions) + redefinitions(lines::kSizeFunctions);
    } else if (serves_one_size(kernel_.safety, spec_.form)) {
      text += filled(lines::kAnswersForOneSize, {{"@width", std::to_string(spec_.size[0])},
                                                 {"@height", std::to_string(spec_.size[1])},
                                                 {"@depth", std::to_string(spec_.size[2])}});
      text += redefinitions(lines::kSizeFunctions);
    }
    return text + "#line 1\n";
  }

  // The edits are made from the last to the first, so that each place still holds.
  std::string edited(std::string program) const {
    if (!is_edited()) return program;
    const auto replace = [&](std::size_t place, const std::string& old, const std::string& with) {
      if (program.compare(place, old.size(), old) != 0) {
        throw std::runtime_error("its source is not spelt as the scan has read it");
      }
      program.replace(place, old.size(), with);
    };
    const EditSites& sites = kernel_.edit_sites;
    for (auto loop = sites.loops.rbegin(); has_passes() && loop != sites.loops.rend(); ++loop) {
      const std::string move =
          filled(lines::kMoveToPass, {{"@index", loop->index}, {"@stride", loop->stride}});
      replace(loop->condition_end, ";", filled(lines::kAfterCondition) + ';');
      replace(loop->start_end, ";",
              (loop->has_start ? ", " : "") + move + ';' + filled(lines::kBeforeCondition));
    }
    replace(sites.list_place, "(", '(' + added_parameters());
    replace(sites.keyword_place, sites.keyword, std::string(lines::kInsteadOfKeyword));
    return program;
  }

  std::string after_program() const {
    std::string text = filled(lines::kEnd) + undefinitions();
    // If the scan has misread a type, this declaration fails the build. A call would convert it.
    text += (is_edited() ? "void " : "__kernel void ") + kernel_.name + '(' + added_parameters() +
            parameters_ + ");\n";
    if (!has_passes()) {
      text += filled(is_edited() ? lines::kItemOfEditedKernel : lines::kItemOfUneditedKernel,
                     {{"@kernel", kernel_.name},
                      {"@shape", filled(lines::kShapes.at(spec_.dims - 1))},
                      {"@arguments", arguments_}});
    }
    text += filled(lines::kWrapperHeader,
                   {{"@wrapper", kernel_name(spec_.form)}, {"@parameters", parameters_}});
    // The numbers start with the comma that parts them from the kernel's own parameters.
    text += filled(lines::kNumbers.substr(arguments_.empty() ? 1 : 0));
    return text + ") {\n" + body() + "}\n";
  }

 private:
  bool is_edited() const { return twin::is_edited(kernel_.safety, spec_.form); }
  bool has_passes() const { return spec_.form == TwinForm::passes; }

  std::string added_parameters() const {
    if (!is_edited()) return "";
    return filled(lines::kItemParameters) + (has_passes() ? filled(lines::kPassParameters) : "");
  }

  // The tokens are expanded already. The program may have made macros of them further down.
  std::string undefinitions() const {
    std::string text = "#undef " + kernel_.name + '\n';
    for (const std::string& name : kernel_.signature.names) text += "#undef " + name + '\n';
    return text;
  }

  std::string body() const {
    switch (spec_.form) {
      case TwinForm::guarded: return filled(lines::kGuardedItem.at(spec_.dims - 1));
      case TwinForm::tiles: return filled(lines::kTile);
      case TwinForm::passes: return body_with_passes();
      default: return body_with_items(items_per_thread(spec_.form));
    }
  }

  // A kernel that cannot see its groups gets one group for the range, which vectorizes best.
  std::string body_with_passes() const {
    const std::string group_size = filled(kernel_.safety.sees_groups ? "$tile_height" : "$width");
    return filled(
        lines::kPasses,
        {{"@kernel", kernel_.name}, {"@group_size", group_size}, {"@arguments", arguments_}});
  }

  std::string body_with_items(unsigned count) const {
    const bool is_row = spec_.dims == 1;
    std::string unrolled;
    for (unsigned i = 0; i < count; ++i) {
      unrolled += filled(is_row ? lines::kOneItemInARow : lines::kOneItemInAColumn,
                         {{"@number", std::to_string(i)}});
    }
    return filled(is_row ? lines::kItemsInARow : lines::kItemsInAColumn,
                  {{"@count", std::to_string(count)},
                   {"@unrolled", unrolled},
                   {"@z", filled(spec_.dims == 3 ? "$thread(2)" : "0")}});
  }

  const source::KernelScan& kernel_;
  const Spec& spec_;
  const std::string& parameters_ = kernel_.signature.parameters;
  std::string arguments_;
};

}  // namespace

Spec Spec::of(const model::Safety& safety, TwinForm form, const Range& range) {
  return {form, range.dims, serves_one_size(safety, form) ? range.size : Extent{}};
}

std::string kernel_name(TwinForm form) {
  std::string text = std::string(kPrefix) + name(form);
  std::replace(text.begin(), text.end(), '-', '_');
  return text;
}

std::string source_of(std::string_view program, const source::KernelScan& kernel,
                      const Spec& spec) {
  const Writer writer(kernel, spec);
  std::string text = writer.edited(std::string(program));
  if (source::starts_with(text, source::kByteOrderMark))
    text.erase(0, source::kByteOrderMark.size());
  return writer.before_program() + text + writer.after_program();
}

}  // namespace ndfit::twin
