#include "source/spirv/reader.hpp"

#include "support/random.hpp"
#include "support/scanning.hpp"
#include "support/spirv_kernel.hpp"
#include "support/test.hpp"

namespace ndfit::test::spirv {
namespace {

constexpr Word kHelper = kFree;
constexpr Word kA = kFree + 2;
constexpr Word kB = kFree + 3;
constexpr Word kC = kFree + 4;
constexpr Word kD = kFree + 5;

source::KernelScan scanned(const Kernel& kernel) { return scan_k(kernel.bytes()); }
Verdict verdict(const Kernel& kernel) { return scanned(kernel).safety.verdict; }

Kernel with(const Words& annotations, const Words& definitions, const Words& body) {
  Kernel kernel;
  kernel.annotations = annotations;
  kernel.definitions = definitions;
  kernel.body = body;
  return kernel;
}

Kernel calling_helper(const Words& helpers_body) {
  Kernel kernel = with({}, {}, op(kFunctionCall, {kVoid, kD, kHelper}));
  kernel.functions = helper(kHelper, helpers_body);
  return kernel;
}

Kernel importing(const std::string& name) {
  Kernel kernel =
      with(linkage(kHelper, name, kImport), {}, op(kFunctionCall, {kVoid, kD, kHelper}));
  kernel.functions = op(kFunction, {kVoid, kHelper, 0, kHelperType}) + op(kFunctionEnd);
  return kernel;
}

Words barrier() { return op(kControlBarrier, {kOne, kOne, kOne}); }

}  // namespace

BOOST_AUTO_TEST_SUITE(spirv_modules)

// The literal 2 of the kernel's aligned load is also the id of the unused LocalInvocationId.
BOOST_AUTO_TEST_CASE(a_built_in_counts_only_where_it_is_read) {
  BOOST_TEST(verdict({}) == Verdict::splittable);
  BOOST_TEST(verdict(Kernel::adding(30, "WorkDim")) == Verdict::splittable);
  BOOST_TEST(verdict(Kernel::adding(33, "GlobalOffset")) == Verdict::size_dependent);
  BOOST_TEST(verdict(Kernel::adding(34, "GlobalLinearId")) == Verdict::size_dependent);
  BOOST_TEST(verdict(Kernel::adding(24, "NumWorkgroups")) == Verdict::group_dependent);
  BOOST_TEST(verdict(Kernel::adding(41, "SubgroupLocalInvocationId")) == Verdict::group_dependent);
  BOOST_TEST(verdict(Kernel::adding(4416, "SubgroupEqMask")) == Verdict::unknown);
  const auto sized = scanned(Kernel::adding(kGlobalSize, "GlobalSize"));
  BOOST_TEST(describe(sized.reason) == "it uses GlobalSize");
  BOOST_TEST(sized.safety.sees_padding);
  BOOST_TEST(!sized.safety.sees_groups);
}

BOOST_AUTO_TEST_CASE(calls_are_followed_and_what_is_not_called_does_not_count) {
  BOOST_TEST(verdict(calling_helper({})) == Verdict::splittable);
  Kernel kernel = calling_helper(barrier());
  BOOST_TEST(verdict(kernel) == Verdict::group_dependent);
  kernel.body.clear();
  BOOST_TEST(verdict(kernel) == Verdict::splittable);
}

BOOST_AUTO_TEST_CASE(local_memory_a_required_size_and_a_groups_scope_see_the_group) {
  const Words variable =
      op(kTypePointer, {kA, kWorkgroup, kUint}) + op(kVariable, {kA, kB, kWorkgroup});
  BOOST_TEST(verdict(with({}, variable, op(kStore, {kB, kOne}))) == Verdict::group_dependent);
  const auto required =
      scanned(with(op(kExecutionMode, {kKernel, /*LocalSize=*/17, 8, 4, 1}), {}, {}));
  BOOST_TEST(required.safety.verdict == Verdict::group_dependent);
  BOOST_TEST(to_text(required.required_local, 3) == "8x4x1");

  const auto with_scope = [](Opcode definition, Word scope) {
    return verdict(with({}, op(definition, {kUint, kA, scope}),
                        op(kAtomicIIncrement, {kUint, kB, kOut, kA, kOne})));
  };
  BOOST_TEST(with_scope(kConstant, /*Device=*/1) == Verdict::splittable);
  BOOST_TEST(with_scope(kConstant, /*Workgroup=*/2) == Verdict::group_dependent);
  BOOST_TEST(with_scope(kSpecConstant, /*Device=*/1) == Verdict::group_dependent);
}

BOOST_AUTO_TEST_CASE(a_struct_argument_sees_the_group_on_pocl) {
  Kernel kernel =
      with({}, op(kTypeStruct, {kA, kUint}) + op(kTypePointer, {kB, kOfFunction, kA}), {});
  kernel.parameters = op(kFunctionParameter, {kB, kC});
  BOOST_TEST(verdict(kernel) == Verdict::group_dependent);
  BOOST_TEST(scan(kernel.bytes(), "", {}, "nvidia").find("k").safety.verdict ==
             Verdict::splittable);
}

BOOST_AUTO_TEST_CASE(what_is_not_recognised_allows_nothing) {
  BOOST_TEST(describe(scanned(with({}, {}, op(9999))).reason) ==
             "the scan does not understand SPIR-V's opcode 9999");
  BOOST_TEST(verdict(with({}, op(9999), {})) == Verdict::unknown);
  BOOST_TEST(verdict(with(op(kDecorate, {kOld, 9999}), {}, {})) == Verdict::unknown);
  BOOST_TEST(verdict(with(op(kExecutionMode, {kKernel, 9999}), {}, {})) == Verdict::unknown);
  const auto calling_library = [](const std::string& set, Word instruction) {
    return verdict(with(op(kExtInstImport, Words{kA} + text(set)), {},
                        op(kExtInst, {kUint, kB, kA, instruction, kOne})));
  };
  BOOST_TEST(calling_library("OpenCL.std", /*clz=*/151) == Verdict::splittable);
  BOOST_TEST(calling_library("OpenCL.std", 120) == Verdict::unknown);
  BOOST_TEST(calling_library("Vendor.std", 151) == Verdict::unknown);
  BOOST_TEST(verdict(with(linkage(kA, "elsewhere", kImport),
                          op(kVariable, {kUintPointer, kA, kCrossWorkgroup}),
                          op(kStore, {kA, kOne}))) == Verdict::unknown);
}

BOOST_AUTO_TEST_CASE(names_that_a_driver_goes_by_count_too) {
  BOOST_TEST(verdict(Kernel::adding(kGlobalInvocationId, "LocalInvocationId")) == Verdict::unknown);
  BOOST_TEST(verdict(importing("_Z13get_global_idj")) == Verdict::splittable);
  BOOST_TEST(verdict(importing("_Z12get_local_idj")) == Verdict::group_dependent);
  BOOST_TEST(verdict(importing("helper")) == Verdict::unknown);
  for (const char* name : {"_Z13get_global_idj", "k"}) {
    Kernel kernel = with(linkage(kHelper, name, kExport), {}, {});
    kernel.functions = helper(kHelper, barrier());
    BOOST_TEST(scanned(kernel).safety.sees_groups, name);
  }
}

BOOST_AUTO_TEST_CASE(an_import_gets_the_verdict_of_the_part_that_defines_it) {
  const auto linked_with = [](const std::string& other) {
    return source::link(
               {std::make_shared<source::Part>(source::scan_part({importing("f").bytes()})),
                std::make_shared<source::Part>(source::scan_part({other}))})
        .find("k")
        .safety.verdict;
  };
  BOOST_TEST(linked_with("void f(void) {}") == Verdict::splittable);
  BOOST_TEST(linked_with("void f(void) { barrier(0); }") == Verdict::group_dependent);
}

BOOST_AUTO_TEST_CASE(private_memory_is_bounded_unless_a_length_can_change_or_calls_recur) {
  const auto with_array = [](Opcode length) {
    return scanned(with({},
                        op(length, {kUint, kA, 1000}) + op(kTypeArray, {kB, kUlong3, kA}) +
                            op(kTypePointer, {kC, kOfFunction, kB}),
                        op(kVariable, {kC, kD, kOfFunction})))
        .safety.private_bytes;
  };
  BOOST_TEST(with_array(kConstant).value_or(0) == 1000 * 32 + /*out=*/8);
  BOOST_TEST(!with_array(kSpecConstant));
  BOOST_TEST(
      !scanned(calling_helper(op(kFunctionCall, {kVoid, kA, kHelper}))).safety.private_bytes);
}

BOOST_AUTO_TEST_CASE(a_library_call_takes_room_for_wide_vectors) {
  const auto with_lanes = [](Word lanes, const std::string& options) {
    const Kernel kernel = with(op(kExtInstImport, Words{kA} + text("OpenCL.std")),
                               op(kTypeVector, {kB, kUlong, lanes}) + op(kConstantNull, {kB, kC}),
                               op(kExtInst, {kB, kD, kA, /*rotate=*/161, kC, kC}));
    return scan_k(kernel.bytes(), options).safety.private_bytes;
  };
  BOOST_TEST(with_lanes(2, "-cl-opt-disable").value_or(0) == /*out=*/8);
  BOOST_TEST(with_lanes(16, "").value_or(0) == 3 * 128 + 8);
  BOOST_TEST(!with_lanes(16, "-cl-opt-disable"));
}

BOOST_AUTO_TEST_CASE(a_module_that_is_cut_short_or_too_large_has_no_verdicts) {
  const std::string whole = Kernel().bytes();
  for (std::size_t length = 4; length < whole.size(); ++length) {
    BOOST_TEST(verdict_of(whole.substr(0, length)) == Verdict::unknown, length);
  }
  const auto large = scan_k(whole + std::string(source::kMaxSourceBytes, '\0'));
  BOOST_TEST((large.reason.cause == source::Cause::too_large));
}

BOOST_AUTO_TEST_CASE(no_added_instruction_hides_what_a_kernel_reads) {
  Random random(13);
  int understood = 0;
  for (int round = 0; round < 1000; ++round) {
    Kernel kernel = Kernel::adding(kLocalInvocationId, "LocalInvocationId");
    Words operands(random.below(6));
    for (Word& operand : operands) operand = static_cast<Word>(random.below(kD));
    Words& section = *random.pick({&kernel.annotations, &kernel.definitions, &kernel.body});
    section = op(static_cast<Word>(random.below(80)), operands) + section;
    const auto safety = scanned(kernel).safety;
    BOOST_TEST(safety.sees_groups);
    if (safety.verdict != Verdict::unknown) ++understood;
  }
  BOOST_TEST(understood > 50);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ndfit::test::spirv
