#include "twin/loop_generator.hpp"

#include <array>
#include <vector>

#include "support/random.hpp"

namespace ndfit::test {
namespace {

constexpr const char* kStart = R"(
uint mixed(uint hash, ulong value) { return (hash ^ (uint)value) * 16777619u; }
void bump(uint* value) { ++*value; }
#define PLACE(d) (get_global_id(d) - get_global_offset(d))
uint linear(void) { return (PLACE(2) * get_global_size(1) + PLACE(1)) * get_global_size(0) + PLACE(0); }
#define BUMP(x) x += 1
typedef struct { uint first; ushort rest[2]; } Pair;
kernel void k(global uint* out, uint count, uint4 shape, int option, global uint* sums) {
  const uint id = linear();
  uint hash = id, same = shape.x, moving = get_global_id(0), row[3] = {id, 2}, pointed = 5;
  uchar narrow = PLACE(0);
  uint* alias = &pointed;
  global uint* own = out + id;
  uint2 two = (uint2)(id, count);
  Pair pair = {count, {1, 2}};
  float real = 0.5f;
  long late;
  late = option;
)";

constexpr const char* kEnd = R"(
  *own = mixed(*own, hash + same + moving + row[0] + row[1] + row[2] + pointed + narrow + two.x +
                     two.y + pair.first + pair.rest[1] + as_uint(real) + late + count + shape.z);
})";

// In these, each @ stands for a value.
constexpr std::array kStatements{
    "hash = mixed(hash, @);",
    "*own = mixed(*own, @);",
    "sums[id] += @;",
    "sums[id] = sums[id] * 3 + @;",
    "same += count;",
    "same = same * 3 + 1;",
    "same = @;",
    "same ^= option, moving += same;",
    "moving += get_global_size(0);",
    "moving++;",
    "moving -= same;",
    "moving = PLACE(1) * same + id;",
    "moving *= 2;",
    "narrow += 67;",
    "hash += narrow--;",
    "row[@ % 3] += @;",
    "*alias += @;",
    "alias = &row[@ % 3];",
    "bump(&pointed);",
    "BUMP(count);",
    "count = count % 7 + 1;",
    "shape.z += @;",
    "two.x += @;",
    "two = two.yx + 1;",
    "pair.rest[@ % 2] += @;",
    "late -= @;",
    "real = real * 0.5f + @ % 8;",
    "{ const uint hash = @; *own ^= hash; }",
    "switch (@ % 3) { case 0: hash += 1; break; case 1: same += 2; default: moving += 3; }",
};

constexpr std::array kValues{"hash",    "same",     "moving",           "id",     "count",
                             "pointed", "two.y",    "row[1]",           "narrow", "*own",
                             "shape.z", "linear()", "get_global_id(1)", "7u"};
constexpr std::array kValuesOfGroups{"get_local_id(0)", "get_local_id(1)", "get_group_id(0)",
                                     "get_num_groups(1)"};

constexpr std::array kConditions{"option & 1",   "count > 2",  "PLACE(0) + 3 < get_global_size(0)",
                                 "id % 64 < 40", "@ % 3 == 0", "hash++ % 2",
                                 "same++ % 2"};

// The counter is written #, and nothing else changes it.
constexpr std::array kLoops{
    std::pair{"for (uint # = 0; # < shape.y; ++#) {", "}"},
    std::pair{"for (uint # = 0; # < shape.y; ++#) { sums[id] += # ^ hash;", "}"},
    std::pair{"for (uint # = shape.y; # < option; #++) { sums[id] ^= #;", "}"},
    std::pair{"for (uint # = id % 3, end = 4; # < end; # += 1) {", "}"},
    std::pair{
        "for (size_t # = PLACE(0); # < 2 * get_global_size(0) + 5; # += get_global_size(0)) {",
        "}"},
    std::pair{"for (uchar # = id; # < 200; # += 67) {", "}"},
    std::pair{"uint # = @ % 4;\nwhile (#-- > 0) {", "}"},
    std::pair{"uint # = 0;\ndo { ++#;", "} while (# < 2 + (id & option));"},
    std::pair{"uint #;\nfor (# = 0; # < 3; # = # + 1) {", "}\nhash += #;"},
};

class Generator {
 public:
  Generator(std::uint64_t seed, bool sees_groups) : random_(seed), sees_groups_(sees_groups) {}

  // The first loop has no way out, so that there is one to run in step.
  std::string kernel() {
    std::string text = kStart;
    if (random_.one_in(2)) text += filled("if (" + one_of(kConditions) + ") return;\n");
    text += loop(/*depth=*/1, /*may_leave=*/false);
    return text + block(/*depth=*/0, /*is_in_loop=*/false, /*may_leave=*/true) + kEnd;
  }

 private:
  template <typename List>
  std::string one_of(const List& list) {
    return list[random_.below(list.size())];
  }

  std::string value() {
    if (!counters_.empty() && random_.one_in(3)) return one_of(counters_);
    return sees_groups_ && random_.one_in(4) ? one_of(kValuesOfGroups) : one_of(kValues);
  }

  std::string filled(const std::string& pattern, const std::string& counter = "") {
    std::string text;
    for (const char c : pattern)
      text += c == '@' ? "(uint)" + value() : c == '#' ? counter : std::string(1, c);
    return text + '\n';
  }

  std::string loop(unsigned depth, bool may_leave) {
    const auto [head, tail] = kLoops[random_.below(kLoops.size())];
    const std::string counter = 'i' + std::to_string(++loop_count_);
    std::string text = filled(head, counter);
    counters_.push_back(counter);
    text += block(depth, /*is_in_loop=*/true, may_leave);
    counters_.pop_back();
    return text + filled(tail, counter);
  }

  std::string branch(unsigned depth, bool is_in_loop, bool may_leave) {
    std::string text;
    do {
      text += filled((text.empty() ? "if (" : "else if (") + one_of(kConditions) + ") {");
      text += block(depth, is_in_loop, may_leave) + "}\n";
    } while (random_.one_in(4));
    return random_.one_in(2) ? text
                             : text + "else {\n" + block(depth, is_in_loop, may_leave) + "}\n";
  }

  std::string block(unsigned depth, bool is_in_loop, bool may_leave) {
    constexpr unsigned kDeepest = 3;
    std::string text;
    for (std::size_t count = 2 + random_.below(3); count > 0; --count) {
      if (depth < kDeepest && random_.one_in(3)) {
        text += random_.one_in(2) ? loop(depth + 1, may_leave && random_.one_in(2))
                                  : branch(depth + 1, is_in_loop, may_leave);
      } else if (is_in_loop && random_.one_in(8)) {
        const char* jump = may_leave ? random_.pick({"break", "continue", "return"}) : "continue";
        text += filled("if (" + one_of(kConditions) + ") " + jump + ';');
      } else {
        text += filled(one_of(kStatements));
      }
    }
    return text;
  }

  Random random_;
  bool sees_groups_;
  std::vector<std::string> counters_;
  unsigned loop_count_ = 0;
};

}  // namespace

std::string generated_loops(std::uint64_t seed, bool sees_groups) {
  return Generator(seed, sees_groups).kernel();
}

}  // namespace ndfit::test
