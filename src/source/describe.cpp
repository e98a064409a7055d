// The words for the scan's findings.
#include "source/scan.hpp"

namespace ndfit::source {
namespace {

std::string describe_cause(const Finding& finding) {
  const std::string& subject = finding.subject;
  switch (finding.cause) {
    case Cause::ids_only: return "it reads nothing of the launch's shape but global ids";
    case Cause::guard: return "it starts with " + subject;
    case Cause::uses: return "it uses " + subject;
    case Cause::may_write_struct:
      return "it may write to the struct " + (subject.empty() ? "that it takes" : subject) +
             ", and PoCL gives a whole group one copy of that";
    case Cause::may_wait:
      return "it may wait for another work-item, in a loop with a volatile read, an atomic or a "
             "fence";
    case Cause::pasting: return "a compiler's own macro could change the pasted name " + subject;
    case Cause::undefined_function: return subject + " is declared but not defined";
    case Cause::undeclared_name: return subject + " is defined nowhere in the source";
    case Cause::not_understood: return "the scan does not understand " + subject;
    case Cause::error_directive: return "the source stops at an #error";
    case Cause::no_source: break;
    case Cause::unknown_binary: return "its program came from a binary that ndfit never saw built";
    case Cause::linked_program:
      return "clLinkProgram made its program from a part whose source ndfit did not see";
    case Cause::released_program: return "its program was released, and this driver forgot it";
    case Cause::unlisted_name: return "no function in the source has its name";
    case Cause::missing_include: return "the include " + subject + " was not found";
    case Cause::computed_include:
      return "the include " + subject + " does not expand to a file name";
    case Cause::changed_include: return subject + " may have changed since the program was built";
    case Cause::too_large:
      return "the source is over the limit of " + std::to_string(kMaxSourceBytes >> 20) +
             " MiB or " + std::to_string(kMaxFiles) + " files";
    case Cause::too_deep:
      return "includes nest deeper than the limit of " + std::to_string(kMaxIncludeDepth);
    case Cause::too_complex: return subject + " is over the scan's limit";
    case Cause::odd_text: return "compilers may differ on " + subject;
    case Cause::unknown_option:
      return "the build option " + subject + " could change how the source is read";
    case Cause::return_before_barrier:
      return subject +
             " comes before a barrier and can hang; keep every work-item until the last one, as "
             "NDFIT_MASK_1D does";
    case Cause::return_before_collective:
      return "some work-items may return here, and the others can then hang in " + subject;
    case Cause::divergent_barrier:
      return "only some work-items may reach " + subject +
             ", which can hang; move it out of the branch or loop that depends on an id";
    case Cause::narrow_id:
      return "the global id, or an index made from it, overflows " + subject + "; use size_t";
    case Cause::misplaced_guard: return subject + " is never padded: put an unchanged guard first";
    case Cause::guard_defeated:
      return "the guard cannot hide padding from " + subject +
             (subject == "get_global_size" ? "; use ndfit_global_size" : "");
    case Cause::uncertain_range:
      return "a launch may not find the NDFIT_RANGE of " + subject +
             ", which depends on the compiler; build with -cl-kernel-arg-info";
    case Cause::keeps_state: return "a copy of the program would have its own " + subject;
    case Cause::varies_between_builds: return subject + " may differ in a second build";
    case Cause::clashes_with_twin:
      return "the program's " + subject + " clashes with a twin's lines";
    case Cause::varying_text: return "the text of " + subject + " may differ between compilers";
    case Cause::late_pragma:
      return "the pragma " + subject + " holds for only a part of the program";
    case Cause::volatile_access: return "it uses something volatile";
    case Cause::relaxed_maths:
      return "with relaxed maths, the compiler could round differently in a twin";
    case Cause::constant_variable: return "it declares " + subject + " in constant memory";
    case Cause::no_loop: return "its own body has no loop";
    case Cause::leaves_loop:
      return "each of its loops has a break or a return, or lies in a switch or past a nested "
             "return";
    case Cause::cannot_take_apart: return "its body cannot be taken apart at '" + subject + "'";
  }
  return "the program has no source";
}

}  // namespace

std::string describe(const Finding& finding) {
  return describe_cause(finding) + (finding.condition.empty() ? "" : " where " + finding.condition);
}

}  // namespace ndfit::source
