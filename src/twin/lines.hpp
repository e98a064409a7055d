// The OpenCL C that a twin adds after its program. In these texts each $ stands for "ndfit_twin_",
// a prefix that no program with a twin uses, and each @name for a blank. They are valid in every
// version of the language, which is why no function is static.
#pragma once

#include <string_view>

namespace ndfit::twin::lines {

inline constexpr std::string_view kPrefix = "ndfit_twin_";

/// The lines need these to mean what they do in OpenCL C.
inline constexpr std::string_view kReliedOn =
    "__kernel void if else for while do break goto return typedef struct enum const int unsigned "
    "long size_t sizeof __restrict __typeof__ __attribute__ __always_inline__ __builtin_memcpy "
    "__builtin_assume _Pragma";

/// The work-item functions that give every work-item the same answer.
inline constexpr std::string_view kSizeFunctions =
    "get_global_size get_global_offset get_local_size get_num_groups";

// ---- Every twin ----

// The blank line ends a last line that has no line end, or that ends with a backslash.
inline constexpr std::string_view kStart = "\n\n/* Added by ndfit. */\n";

// An Item is a work-item of the launch as written. Past the third dimension drivers differ, so
// there the driver answers.
inline constexpr std::string_view kAnswers =
    R"(#define $inline __attribute__((__always_inline__))
typedef struct { int $at[3], $size[3], $offset[3], $group[3], $group_size[3]; } $Item;
#define $answer(name, value) $inline size_t $of_item_##name($Item $i, unsigned $d) { return $d < 3 ? (size_t)(value) : name($d); }
$answer(get_global_id, $i.$at[$d] + $i.$offset[$d])
$answer(get_global_size, $i.$size[$d])
$answer(get_global_offset, $i.$offset[$d])
$answer(get_local_id, $i.$at[$d] - $i.$group[$d] * $i.$group_size[$d])
$answer(get_local_size, $i.$group_size[$d])
$answer(get_group_id, $i.$group[$d])
$answer(get_num_groups, $i.$size[$d] / $i.$group_size[$d])
$inline size_t $of_item_get_global_linear_id($Item $i) {
  return ((size_t)$i.$at[2] * $i.$size[1] + $i.$at[1]) * $i.$size[0] + $i.$at[0];
}
#define $item_at(x, y, z) {{x, y, z}, {$size_0, $size_1, $size_2}, {$offset_0, $offset_1, $offset_2}, {x / $group_size_0, y / $group_size_1, z / $group_size_2}, {$group_size_0, $group_size_1, $group_size_2}}
enum { $dims = @dims, $along = @along, $lanes = @lanes };

)";

// They follow the kernel's own parameters, each for three dimensions.
inline constexpr std::string_view kNumbers = "$size_ $offset_ $group_size_ $tile_";

// Then a GPU's compiler can load four neighbouring floats at once.
inline constexpr std::string_view kAligned =
    "__builtin_assume(((size_t)@name & (@bytes - 1)) == 0);\n";

// ---- The wrapper's body, in each form ----

inline constexpr std::string_view kCopy = "const $Item $item = $item_at(0, 0, 0);\n";

// The test must be one branch: see Driver::misjudges_guards_from.
inline constexpr std::string_view kGuarded =
    R"(#define $place(d) (d < $dims ? (int)get_global_id(d) - $offset_##d : 0)
#ifdef POCL_DEVICE_ADDRESS_BITS /* It moves this test out of its loop over a group's items. */
#define $edge(d) (d < $dims && get_group_id(d) + 1 == get_num_groups(d))
#else
#define $edge(d) 1
#endif
const int $x = $place(0), $y = $place(1), $z = $place(2);
if (($edge(0) | $edge(1) | $edge(2)) & (($x >= $size_0) | ($y >= $size_1) | ($z >= $size_2))) return;
const $Item $item = $item_at($x, $y, $z);
)";

// In one dimension a thread's items are a group's width apart, so that a group's accesses stay side
// by side.
inline constexpr std::string_view kSeveralItems =
    R"(int $at[3] = {get_global_id(0), $dims > 1 ? get_global_id(1) : 0, $dims > 2 ? get_global_id(2) : 0};
const int $apart = $dims == 1 ? get_local_size(0) : 1;
$at[$along] = $dims == 1 ? get_group_id(0) * $apart * $lanes + get_local_id(0) : $at[$along] * $lanes;
if ($at[0] >= $size_0 || $at[1] >= $size_1 || $at[2] >= $size_2) return;
if ($at[$along] + ($lanes - 1) * $apart < $size_@along) {
  const $Item $first = $item_at($at[0], $at[1], $at[2]);
  $run(@arguments$first, $apart, 0, $lanes);
} else {
  for (; $at[$along] < $size_@along; $at[$along] += $apart) {
    const $Item $item = $item_at($at[0], $at[1], $at[2]);
    $one_item(@arguments$item);
  }
}
)";

inline constexpr std::string_view kTile =
    R"(#define $from(d) (d < $dims ? (int)get_global_id(d) * $tile_##d : 0)
#define $to(d) ($from(d) + $tile_##d < $size_##d ? $from(d) + $tile_##d : $size_##d)
#define $each(at, d) for (int at = $from(d); at < $to(d); at += d == $along ? $lanes : 1)
$each($at_2, 2) $each($at_1, 1) $each($at_0, 0) {
  const $Item $first = $item_at($at_0, $at_1, $at_2);
  const int $left = $to(@along) - $at_@along;
  $run(@arguments$first, 1, 0, $left < $lanes ? $left : $lanes);
}
)";

// ---- The function in which a thread runs its lanes, from $low up to $high ----

inline constexpr std::string_view kRun =
    R"($inline $Item $moved($Item $i, int $by, int $group) {
  $i.$at[$along] += $by;
  $i.$group[$along] = $group;
  return $i;
}
#define $group_of(lane) (($first.$at[$along] + (lane) * $apart) / $first.$group_size[$along])
@each_lane
$inline void $run(@parameters$Item $first, int $apart, int $low, int $high) {
  const int $lane = 0, $group = 0; /* For code that is the same in all lanes. */
@body}
#undef $item

)";

inline constexpr std::string_view kEachLane =
    R"(#define $item $moved($first, $lane, 0)
#define $each_lane for (int $lane = $low; $lane < $high; ++$lane))";

inline constexpr std::string_view kEachLaneUnrolled =
    R"x(#define $item $moved($first, $lane * $apart, $group_of($lane))
#define $each_lane _Pragma("unroll") for (int $lane = 0; $lane < $lanes; ++$lane))x";

// The inner loop stays in one group, so that local ids grow along with the lanes.
inline constexpr std::string_view kEachLaneByGroups =
    R"(#define $item $moved($first, $lane, $group)
#define $past_group (($group + 1) * $first.$group_size[$along] - $first.$at[$along])
#define $each_lane for (int $lane = $low, $group = $group_of($low); $lane < $high; ++$group) for (const int $end = $past_group < $high ? $past_group : $high; $lane < $end; ++$lane))";

inline constexpr std::string_view kOneAfterTheOther = "$each_lane $one_item(@arguments$item);\n";

// ---- In step ----

// The comma drops qualifiers such as const.
inline constexpr std::string_view kTypeOfValue =
    "typedef __typeof__((void)0, @value) @name_type;\n";
inline constexpr std::string_view kPlacesOfVariable =
    "@name_type @name_lanes[$lanes];\nunsigned long @name_offset = 0;\n";

// A vectorizer gives up on a loop that has vectors in it, so a lone component is read as a field.
inline constexpr std::string_view kFieldsOfVector =
    "typedef struct { __typeof__((void)0, (*(@name_type*)0).x) x, y, z, w; } @name_fields;\n";

inline constexpr std::string_view kFirstValue =
    "{ @name_type $value = @value; @name_lanes[$lane] = $value; }\n";
// Neither an array nor a struct with a const member can be assigned.
inline constexpr std::string_view kFirstValueByBytes =
    "{ @name_type $value = @value; __builtin_memcpy(&@name_lanes[$lane], &$value, sizeof $value); "
    "}\n";

inline constexpr std::string_view kBranch = "if (@condition) {\n@first} else {\n@second}\n";
inline constexpr std::string_view kWhileLoop = "while (@condition) {\n@first@second}\n";
inline constexpr std::string_view kDoLoop = "do {\n@first@second} while (@condition);\n";

inline constexpr std::string_view kHeldElement =
    "__typeof__((void)0, @buffer[0]) @buffer_held[$lanes];\n";

inline constexpr std::string_view kAnswersOfLanes = "int @test[$lanes];\n";
inline constexpr std::string_view kCount = "int @test_count = 0;\n";
inline constexpr std::string_view kTest = "@test_count += @test[$lane] = !!(@condition);\n";
inline constexpr std::string_view kLeaveUnlessAll = "if (@test_count != $high - $low) break;\n";

inline constexpr std::string_view kBranchOfAllOrEach =
    R"(if (@test_count == $lanes) {
@first} else if (@test_count == 0) {
@second} else {
@mixed}
)";

inline constexpr std::string_view kBranchInRuns =
    R"({
@savefor (int $start = $low, $stop; $start < $high; $start = $stop) {
  $stop = @test_count == 0 || @test_count == $high - $low ? $high : $start + 1;
  while ($stop < $high && @test[$stop] == @test[$start]) ++$stop;
  const int $low = $start, $high = $stop;
@restoreif (@test[$low]) {
@first} else {
@second}
}
}
)";

}  // namespace ndfit::twin::lines
