// The OpenCL C of a twin. In these texts each $ stands for "ndfit_twin_", a prefix that no program
// with a twin uses. obstacles.cpp lists the other names that they replace and rely on.
// They are valid in every version of the language, which is why no function is static.
#pragma once

#include <array>
#include <string_view>

namespace ndfit::twin::lines {

inline constexpr std::string_view kPrefix = "ndfit_twin_";

// ---- Before the program ----

inline constexpr std::string_view kStart = "/* Added by ndfit. */\n";

inline constexpr std::string_view kTestsOfTheGuard =
    R"(int $place(unsigned $d, int $offset) { return (int)get_global_id($d) - $offset; }
#ifdef POCL_DEVICE_ADDRESS_BITS /* It moves this test out of its loop over a group's items. */
int $edge(unsigned $d) { return get_group_id($d) + 1 == get_num_groups($d); }
#else
int $edge(unsigned $d) { return 1; }
#endif
)";

// The padded size is never the less. To compare with it keeps the compiler from folding the size
// into the kernel's arithmetic, which could round differently.
inline constexpr std::string_view kAnswersForOneSize =
    R"(size_t $get_global_size(unsigned $d) {
  size_t $padded = get_global_size($d);
  size_t $size = $d == 0 ? @width : $d == 1 ? @height : $d == 2 ? @depth : $padded;
  return $padded < $size ? $padded : $size;
}
size_t $index(unsigned $d) { return get_global_id($d) - get_global_offset($d); }
size_t $get_global_linear_id(void) {
  return ($index(2) * $get_global_size(1) + $index(1)) * $get_global_size(0) + $index(0);
}
)";

// Each answer is a macro with no function behind it, so a call that escapes one fails the build.
// Past the third dimension drivers differ, so there the driver answers.
inline constexpr std::string_view kAnswersFromParameters =
    R"(int $thread(unsigned $d) { return get_global_id($d); }
int $lane(void) { return get_local_id(0); }
int $lanes(void) { return get_local_size(0); }
int $team(void) { return get_group_id(0); }
#define $choice(name, beyond) size_t name(unsigned $d, int $a, int $b, int $c) { \
  return $d == 0 ? $a : $d == 1 ? $b : $d == 2 ? $c : beyond($d); }
$choice($id_in, get_global_id)
$choice($size_in, get_global_size)
/* The kernel's added parameters hide these. They only let its program's other kernels compile. */
enum { $x, $y, $z, $width, $height, $depth, $x0, $y0, $z0, $group, $group_size };
#define $get_global_id($d) $id_in($d, $x + $x0, $y + $y0, $z + $z0)
#define $get_global_size($d) $size_in($d, $width, $height, $depth)
#define $get_global_offset($d) $id_in($d, $x0, $y0, $z0)
#define $get_global_linear_id() (((size_t)$z * $height + $y) * $width + $x)
)";

inline constexpr std::string_view kAnswersOfGroups =
    R"($choice($group_size_in, get_local_size)
$choice($groups_in, get_num_groups)
#define $get_local_id($d) $id_in($d, $x - $group * $group_size, 0, 0)
#define $get_local_size($d) $group_size_in($d, $group_size, 1, 1)
#define $get_group_id($d) $id_in($d, $group, 0, 0)
#define $get_num_groups($d) $groups_in($d, $width / $group_size, 1, 1)
/* A call starts the loop at one pass. It only tests the condition, makes that pass, or goes on. */
enum { $only_test, $one_pass, $to_the_end };
)";

inline constexpr std::string_view kSizeFunctions = "get_global_size get_global_linear_id";
inline constexpr std::string_view kIdFunctions = "get_global_id get_global_offset";
inline constexpr std::string_view kGroupFunctions =
    "get_local_id get_local_size get_group_id get_num_groups";

// ---- Edits of the kernel. None adds a line, so __LINE__ stays the same. ----

inline constexpr std::string_view kInsteadOfKeyword = "__attribute__((__always_inline__))";

inline constexpr std::string_view kItemParameters =
    "int $x, int $y, int $z, int $width, int $height, int $depth, int $x0, int $y0, int $z0, ";
inline constexpr std::string_view kPassParameters =
    "int $group, int $group_size, unsigned long $pass, int $mode, int* $holds, int $once, int "
    "$moved, ";

inline constexpr std::string_view kMoveToPass = "$moved = (@index += $pass * (@stride))";
inline constexpr std::string_view kBeforeCondition =
    " $mode == $one_pass ? $once-- : (*$holds = !!(";
inline constexpr std::string_view kAfterCondition = ")) && $mode == $to_the_end";

// ---- After the program ----

// The blank line ends a last line that has no line end, or that ends with a backslash.
inline constexpr std::string_view kEnd = "\n\n/* Added by ndfit. */\n";

// AMD's compiler aborts on a kernel that calls a kernel, unless that call is inlined.
inline constexpr std::string_view kWrapperHeader =
    "__attribute__((__flatten__)) __kernel void @wrapper(@parameters";

inline constexpr std::string_view kNumbers =
    ",\n    int $width, int $height, int $depth, int $x0, int $y0, int $z0,"
    "\n    int $tile_width, int $tile_height, int $tile_depth";

// One work-item. @shape is the range, as far as the twin has dimensions.
inline constexpr std::string_view kItemOfEditedKernel =
    "#define $item($a, $b, $c) @kernel($a, $b, $c, @shape, @arguments)\n";
inline constexpr std::string_view kItemOfUneditedKernel =
    "#define $item($a, $b, $c) @kernel(@arguments)\n";

// These have a text for each number of dimensions.
inline constexpr std::array<std::string_view, 3> kShapes{"$width, 1, 1, $x0, 0, 0",
                                                         "$width, $height, 1, $x0, $y0, 0",
                                                         "$width, $height, $depth, $x0, $y0, $z0"};
inline constexpr std::array<std::string_view, 3> kGuardedItem{
    R"(  int $x = $place(0, $x0);
  if ($edge(0) && $x >= $width) return;
  $item($x, 0, 0);
)",
    R"(  int $x = $place(0, $x0), $y = $place(1, $y0);
  if (($edge(0) | $edge(1)) && (($x >= $width) | ($y >= $height))) return;
  $item($x, $y, 0);
)",
    R"(  int $x = $place(0, $x0), $y = $place(1, $y0), $z = $place(2, $z0);
  if (($edge(0) | $edge(1) | $edge(2)) && (($x >= $width) | ($y >= $height) | ($z >= $depth)))
    return;
  $item($x, $y, $z);
)"};

// A thread's items are a group's width apart, so that a group's accesses stay side by side.
inline constexpr std::string_view kItemsInARow = R"(  int $step = $lanes();
  int $x = $team() * $step * @count + $lane();
  if ($x + (@count - 1) * $step < $width) {
@unrolled  } else {
    for (; $x < $width; $x += $step) $item($x, 0, 0);
  }
)";
inline constexpr std::string_view kOneItemInARow = "    $item($x + @number * $step, 0, 0);\n";

inline constexpr std::string_view kItemsInAColumn =
    R"(  int $x = $thread(0), $y = $thread(1) * @count, $z = @z;
  if ($x >= $width || $z >= $depth) return;
  if ($y + @count <= $height) {
@unrolled  } else {
    for (; $y < $height; ++$y) $item($x, $y, $z);
  }
)";
inline constexpr std::string_view kOneItemInAColumn = "    $item($x, $y + @number, $z);\n";

inline constexpr std::string_view kTile =
    R"(  int $left = $thread(0) * $tile_width, $right = $left + $tile_width;
  int $top = $thread(1) * $tile_height, $bottom = $top + $tile_height;
  int $front = $thread(2) * $tile_depth, $back = $front + $tile_depth;
  if ($right > $width) $right = $width;
  if ($bottom > $height) $bottom = $height;
  if ($back > $depth) $back = $depth;
  for (int $z = $front; $z < $back; ++$z)
    for (int $y = $top; $y < $bottom; ++$y)
      for (int $x = $left; $x < $right; ++$x) $item($x, $y, $z);
)";

// The block goes on together only while every item's condition holds. So no item runs a pass after
// one that it would have missed, even if its index wraps around.
inline constexpr std::string_view kPasses =
    R"(  int $left = $thread(0) * $tile_width, $right = $left + $tile_width, $group_size = @group_size;
  if ($right > $width) $right = $width;
  int $first_group = $left / $group_size, $all_hold = 1;
  unsigned long $pass = 0;
#define $block($how) \
  for (int $x = $left, $group = $first_group; $x < $right; ++$group) { \
    int $end = ($group + 1) * $group_size < $right ? ($group + 1) * $group_size : $right; \
    for (; $x < $end; ++$x) { \
      int $holds = 0; \
      @kernel($x, 0, 0, $width, 1, 1, $x0, 0, 0, $group, $group_size, $pass, $how, &$holds, 1, 0, \
        @arguments); \
      if ($how == $only_test) $all_hold &= $holds; \
    } \
  }
  for (;; ++$pass) {
    $block($only_test)
    if (!$all_hold) break;
    $block($one_pass)
  }
  $block($to_the_end)
)";

}  // namespace ndfit::twin::lines
