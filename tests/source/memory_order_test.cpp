#include <algorithm>

#include "model/cost/cost.hpp"
#include "support/scanning.hpp"
#include "support/test.hpp"

namespace ndfit::test {
namespace {

const std::string kIds = "const int x = get_global_id(0), y = get_global_id(1);";

// One letter for each of the first `dims` strides: none (-), unit, far or unknown (?).
std::string letters_of(const model::Access& access, unsigned dims = 2) {
  std::string text;
  for (unsigned d = 0; d < dims; ++d) text += "-uf?"[static_cast<int>(access.strides[d])];
  return text;
}

model::Work work_of(const std::string& body, const std::string& before = "") {
  return scan_k(before +
                "\nkernel void k(global int* a, global uchar* bytes, int w, int h, int c," +
                "read_only image2d_t image, sampler_t sampler) {" + kIds + body + "}")
      .work;
}

// For each access pattern: "load" or "store", its count, and its strides along x and y.
std::string accesses_of(const std::string& body, const std::string& before = "") {
  std::string text;
  for (const model::Access& access : work_of(body, before).accesses) {
    if (access.count == 0) break;
    text += (access.is_store ? "store" : "load") + std::to_string(static_cast<int>(access.count));
    text += letters_of(access) + ' ';
  }
  return text;
}

// The strides of the last access pattern.
std::string strides_of(const std::string& body, const std::string& before = "", unsigned dims = 2) {
  std::string text;
  for (const model::Access& access : work_of(body, before).accesses) {
    if (access.count != 0) text = letters_of(access, dims);
  }
  return text;
}

std::string bytes_of(const std::vector<int>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(int)};
}

// Those of each access pattern, once the arguments are known.
std::string strides_with(const source::KernelScan& kernel, const std::vector<std::string>& values) {
  std::string text;
  for (const model::Access& access : kernel.memory_order->with(values).work.accesses) {
    if (access.count != 0) text += letters_of(access) + ' ';
  }
  return text;
}

std::string repeated(const std::string& text, int times) {
  std::string result;
  for (int i = 0; i < times; ++i) result += text;
  return result;
}

// Kernels that index in the same way, written with @ for the contiguous id and # for the other.
struct Idiom {
  const char* body;
  const char* before = "";
};

std::string with_ids(std::string body, char contiguous, char other) {
  std::replace(body.begin(), body.end(), '@', contiguous);
  std::replace(body.begin(), body.end(), '#', other);
  return body;
}

// Each is tried in both orders, so that no answer is right by default.
void check_order_is_found(std::initializer_list<Idiom> idioms) {
  for (const Idiom& idiom : idioms) {
    BOOST_TEST_CONTEXT(idiom.body) {
      BOOST_TEST(strides_of(with_ids(idiom.body, 'x', 'y'), idiom.before) == "uf");
      BOOST_TEST(strides_of(with_ids(idiom.body, 'y', 'x'), idiom.before) == "fu");
    }
  }
}

void check_order_is_unknown(std::initializer_list<Idiom> idioms) {
  for (const Idiom& idiom : idioms) {
    BOOST_TEST_CONTEXT(idiom.body) { BOOST_TEST(strides_of(idiom.body, idiom.before) == "??"); }
  }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(memory_order)

BOOST_AUTO_TEST_CASE(arithmetic_on_ids_is_followed) {
  check_order_is_found({
      {"a[# * w + @] = 0;"},
      {"a[@ + # * 1920] = 0;"},
      {"a[(# << c) + @] = 0;"},
      {"a[(h - 1 - #) * w + (w - 1 - @)] = 0;"},
      {"a[mad24(#, w, @)] = 0;"},
      {"a[mul24(#, w) + @] = 0;"},
      {"a[(int)mad((float)#, (float)w, (float)@)] = 0;"},
      {"a[(# * w + @) * 3 + 2] = 0;"},
      {"a[(# >> 1) * w + @ / 2] = 0;"},
      {"a[clamp(# - 1, 0, h) * w + min(max(@, 0), w)] = 0;"},
      {"a[(size_t)# * w + convert_uint_sat(@)] = 0;"},
      {"int i = #; i *= w; i += @; a[i++] = 0;"},
      {"a[AT(#, @)] = 0;", "#define AT(i, j) ((i) * h + (j))"},
      {"a[(# * w + @) * kChannels] = 0;", "constant int kChannels = 3;"},
  });
}

BOOST_AUTO_TEST_CASE(vectors_structs_and_small_arrays_are_followed) {
  const char* const point = "typedef struct { int row, column; } Point;";
  check_order_is_found({
      {"const int2 p = (int2)(@, #); a[p.y * w + p.x] = 0;"},
      {"int2 p = {@, #}; a[p.s1 * w + p.s0] = 0;"},
      {"int2 p; p.x = #; p.y = @; p = p.yx + (int2)(1); a[p.hi * w + p.lo] = 0;"},
      {"int4 p = (int4)(0, (int2)(#, @), 0); p.xw = p.zy; a[p.w * w + p[0]] = 0;"},
      {"int2 p = convert_int2((float2)(@, #) + 0.5f) * (int2)(1, w); a[p.x + p.y] = 0;"},
      {"pair p = clamp((pair)(@, #), (pair)0, (pair)(w, h)); a[p.y * w + p.x] = 0;",
       "typedef int2 pair;"},
      {"Point p = {#, @}; a[p.row * w + p.column] = 0;", point},
      {"Point p = {.column = @, .row = #}, q = p; a[q.row * w + q.column] = 0;", point},
      {"struct { int n; int2 at; } s; s.at = (int2)(@, #); a[s.at.y * w + s.at.x] = 0;"},
      {"int at[] = {@, #}; a[at[1] * w + at[0]] = 0;"},
      {"int at[2][2]; at[0][1] = @; at[1][0] = #; a[at[1][0] * w + at[0][1]] = 0;"},
  });
}

BOOST_AUTO_TEST_CASE(pointers_step_by_the_size_of_their_element) {
  check_order_is_found({
      {"global int* row = a + # * h; *(row + @) = 0;"},
      {"global int* p = &a[@]; p += # * w; *p++ = 0;"},
      {"*(global float*)(bytes + # * w + @ * sizeof(float)) = 0;"},
      {"*(global int*)(bytes + # * w + @ * sizeof *a) = 0;"},
      {"bytes[mad24(#, w, @ * 12) + 11] = 0;"},
      {"((global float4*)(bytes + # * w))[@].w = 0;"},
      {"vstore4((int4)0, @, a + # * w);"},
      {"w = vload3(0, bytes + # * w + @ * 3).x;"},
      {"atomic_inc(&a[# * w + @]);"},
      {"global int (*rows)[640] = (global int (*)[640])a; rows[#][@] = 0;"},
      {"((global struct Row*)a)[#].cells[@] = 0;", "struct Row { int n; int cells[640]; };"},
  });
  const auto is_spaced = [](const std::string& body) {
    return work_of(body).accesses[0].is_spaced;
  };
  BOOST_TEST(!is_spaced("*(global float*)(bytes + x * 4) = 0;"));
  BOOST_TEST(!is_spaced("vstore4((int4)0, x, a);"));
  BOOST_TEST(is_spaced("bytes[x * 4] = 0;"));
}

BOOST_AUTO_TEST_CASE(calls_are_followed) {
  check_order_is_found({
      {"a[at(#, @, h)] = 0;", "int at(int i, int j, int n) { return i * n + j; }"},
      {"put(a + # * w, @);", "void put(global int row[], int i) { row[i] = 0; }"},
      {"a[swapped(#, @).y * w + swapped(#, @).x] = 0;",
       "int2 swapped(int i, int j) { return (int2)(j, i); }"},
      {"int i = #, j = @; swap(&i, &j); a[j * w + i] = 0;",
       "void swap(int* p, int* q) { int t = *p; *p = *q; *q = t; }"},
      {"Tile t = {a, w}; seek(&t, @, #); *t.at = 0;",
       "typedef struct { global int* at; int pitch; } Tile;"
       "void seek(Tile* t, int i, int j) { t->at += j * t->pitch + i; }"},
      {"a[mirror(#, h) * w + mirror(@, w)] = 0;",
       "int mirror(int i, int n) { if (i < 0) return -i; return i < n ? i : 2 * n - i; }"},
  });
}

BOOST_AUTO_TEST_CASE(the_first_coordinate_of_an_image_is_contiguous) {
  check_order_is_found({
      {"read_imagef(image, sampler, (int2)(@, #));"},
      {"read_imagef(image, (int2)(@, #) + (int2)(w, h));"},
      {"read_imagef(image, sampler, (float2)(@ + 0.5f, # + 0.5f));"},
      {"int2 p = (int2)(#, @); write_imagef(image, p.yx, (float4)0);"},
  });
}

BOOST_AUTO_TEST_CASE(branches_and_loops_that_keep_the_order_are_followed) {
  check_order_is_found({
      {"int i = @; if (i >= w) i = w - 1; a[# * w + i] = 0;"},
      {"int i; if (c) i = # * w + @; else i = # * h + @ + 1; a[i] = 0;"},
      {"int i = # * w + @; if (sizeof(int) == 2) i = @ * h + #; a[i] = 0;"},
      {"int i; ({ i = # * w + @; }); a[i] = 0;"},
      {"int i = @; { int i = #; } a[# * w + i] = 0;"},
      {"for (int i = # * w + @; i < h; i += c) a[i] = 0;"},
      {"int i; do { i = #; i = i * w + @; } while (0); a[i] = 0;"},
  });
}

BOOST_AUTO_TEST_CASE(a_multiple_of_an_argument_is_far_only_beside_a_unit_stride) {
  BOOST_TEST(strides_of("a[x * w + y] = 0;") == "fu");
  BOOST_TEST(strides_of("a[x * w + y * h] = 0;") == "??");
  BOOST_TEST(strides_of("a[(y * w + x) * c] = 0;") == "??");
  BOOST_TEST(strides_of("for (int i = 0; i < c; ++i) a[x * c + i] = 0;") == "?-");
  BOOST_TEST(strides_of("a[x * 100] = 0;") == "f-");
  BOOST_TEST(strides_of("a[(y * w + x) * 100] = 0;") == "??");
  BOOST_TEST(strides_of("a[(x * h + y) * c + get_global_id(2)] = 0;", "", 3) == "ffu");
  BOOST_TEST(strides_of("a[(y * w + x) * c + get_global_id(2)] = 0;", "", 3) == "??u");
}

BOOST_AUTO_TEST_CASE(a_row_of_one_matrix_is_a_row_of_the_others) {
  const std::string product =
      "int s = 0; for (int i = 0; i < c; ++i) s += a[# * c + i] * a[i * w + @]; a[# * w + @] = s;";
  BOOST_TEST(accesses_of(with_ids(product, 'x', 'y')) == "load256-f load256u- store1uf ");
  BOOST_TEST(accesses_of(with_ids(product, 'y', 'x')) == "load256f- load256-u store1fu ");
  BOOST_TEST(accesses_of("a[y * w + x] = a[x * c + y * h];") == "load1?? store1uf ");
}

BOOST_AUTO_TEST_CASE(the_values_of_arguments_settle_the_order) {
  struct Case {
    const char* body;
    std::vector<int> rows;  // w, h and c, where x is contiguous
    std::vector<int> columns;
  };
  for (const auto& [body, rows, columns] : std::vector<Case>{
           {"a[x * w + y * h] = 0;", {1, 500, 0}, {500, 1, 0}},
           {"a[mad24(x, w, mul24(y, h)) * 3 + 1] = 0;", {1, 500, 0}, {500, 1, 0}},
           {"a[c ? y * w + x : x * h + y] = 0;", {500, 500, 1}, {500, 500, 0}},
           {"if (c == 2) a[y * w + x] = 0; else a[x * h + y] = 0;", {9, 9, 2}, {9, 9, 3}},
           {"if (c & 4) { a[y * w + x] = 0; return; } a[x * h + y] = 0;", {9, 9, 5}, {9, 9, 3}},
           {"const bool rows = c > 0; int i = x, j = y; if (!rows) { i = y; j = x; }"
            "a[j * w + i] = 0;",
            {500, 0, 7},
            {500, 0, -7}},
           {"int i; switch (c) { case 0: i = x * h + y; break; default: i = y * w + x; } a[i] = 0;",
            {500, 500, 3},
            {500, 500, 0}},
           {"int2 p = (int2)(x, y) * (int2)(w, h); a[p.x + p.y] = 0;", {1, 500, 0}, {500, 1, 0}},
       }) {
    const source::KernelScan kernel =
        scan_k("kernel void k(int w, int h, int c, global int* a) {" + kIds + body + "}");
    BOOST_TEST_REQUIRE(kernel.memory_order, body);
    BOOST_TEST(strides_with(kernel, {bytes_of({rows[0]}), bytes_of({rows[1]}),
                                     bytes_of({rows[2]})}) == "uf ",
               body);
    BOOST_TEST(strides_with(kernel, {bytes_of({columns[0]}), bytes_of({columns[1]}),
                                     bytes_of({columns[2]})}) == "fu ",
               body);
  }
}

BOOST_AUTO_TEST_CASE(strides_may_come_in_a_vector_or_a_struct) {
  const source::KernelScan kernel = scan_k(
      "typedef struct { char tag; int steps[2]; } View;"
      "kernel void k(View in, int n, int2 out, global int* a) {" +
      kIds + "if (x < n) a[x * out.x + y * out.y + n] = a[x * in.steps[0] + y * in.steps[1]]; }");
  BOOST_TEST_REQUIRE(kernel.memory_order);
  BOOST_TEST((kernel.memory_order->deciding == 0b101));
  BOOST_TEST(kernel.memory_order->parameters[2].integer_type == "int2");
  BOOST_TEST(strides_with(kernel, {bytes_of({0, 1, 800}), "", bytes_of({800, 1})}) == "uf fu ");
  // A value of the wrong size says nothing.
  BOOST_TEST(strides_with(kernel, {bytes_of({1, 800}), "", bytes_of({800, 1})}) == "?? fu ");
}

BOOST_AUTO_TEST_CASE(a_flag_that_chooses_between_evident_orders_is_all_that_is_needed) {
  const auto kernel = scan_k("kernel void k(int w, int h, int c, global int* a) {" + kIds +
                             "a[c ? x * h + y : y * w + x] = 0; }");
  BOOST_TEST_REQUIRE(kernel.memory_order);
  BOOST_TEST((kernel.memory_order->deciding == 0b100));
}

BOOST_AUTO_TEST_CASE(no_values_are_asked_for_that_could_not_help) {
  for (const char* body :
       {"if (c) a[y * w + x] = 0;", "a[x * w] = 0;", "a[a[x] * w + y * h] = 0;",
        "a[(x % w) * h + y * c] = 0;", "a[x < w ? x * h + y : y * c + x] = 0;"}) {
    BOOST_TEST(!scan_k("kernel void k(int w, int h, int c, global int* a) {" + kIds + body + "}")
                    .memory_order,
               body);
  }
}

BOOST_AUTO_TEST_CASE(what_is_not_followed_is_unknown) {
  check_order_is_unknown({
      {"a[a[y * w + x]] = 0;"},
      {"a[(y * w + x) % h] = 0;"},
      {"a[y / c * w + x / c] = 0;"},
      {"a[(x / 4 * h + y) * 4 + x % 4] = 0;"},
      {"a[y * 2 + (x & 1)] = 0;"},
      {"a[x * y] = 0;"},
      {"a[x ^ y] = 0;"},
      {"a[rotate(x, y)] = 0;"},
      {"a[c ? y * w + x : x * h + y] = 0;"},
      {"a[select(y * w + x, x * h + y, c)] = 0;"},
      {"a[max(x, y)] = 0;"},
      {"a[get_global_id(c)] = 0;"},
      {"a[atomic_inc(a)] = 0;"},
      {"int i = x, j = y; if (c) { i = y; j = x; } a[j * w + i] = 0;"},
      {"int sx = 1, sy = w; if (c) { sx = h; sy = 1; } a[x * sx + y * sy] = 0;"},
      {"int i = 0; if (x < y) i = 1; a[i] = 0;"},
      {"int i = x, j = y; c && (i = y, j = x); a[j * w + i] = 0;"},
      {"int i; switch (c) { case 0: i = x * h + y; break; default: i = y * w + x; } a[i] = 0;"},
      {"int i = x, j = y; while (c--) { a[j * w + i] = 0; int t = i; i = j; j = t; }"},
      {"int n = 0; for (; n < c; ++n) if (n * n > x + y) break; a[n] = 0;"},
      {"int i = x * h + y; if (c) goto done; i = y * w + x; done: a[i] = 0;"},
      {"int at[2] = {x, y}; a[at[c] * w + at[1 - c]] = 0;"},
      {"int at[100]; at[0] = x; at[1] = y; a[at[0] * w + at[1]] = 0;"},
      {"int i = x, j = y; int* p = c ? &i : &j; *p *= w; a[i + j] = 0;"},
      {"int i = x, j = y; maybe_swap(&i, &j, c); a[j * w + i] = 0;",
       "void maybe_swap(int* p, int* q, int c) { if (c) return; int t = *p; *p = *q; *q = t; }"},
      {"int2 p = shuffle((int2)(x, y), (uint2)(1, 0)); a[p.y * w + p.x] = 0;"},
      {"union { int2 v; int at[2]; } u; u.v = (int2)(x, y); a[u.at[0] * w + u.at[1]] = 0;"},
      {"float f; fract((float)(x * h + y), &f); a[(int)f] = 0;"},
      {"local int tile[64]; a[tile[x + y]] = 0;"},
  });
  BOOST_TEST(strides_of("a[y % h * w + x] = 0;") == "u?");
}

BOOST_AUTO_TEST_CASE(accesses_that_do_not_fit_become_unknown) {
  const std::string six = "a[x] = a[x]; a[y] = a[y]; a[y * w + x] = a[y * w + x];";
  BOOST_TEST(accesses_of(six + "a[x * h + y] = 0;") ==
             "load1u- store1u- load1-u store1-u load1uf store2?? ");
}

BOOST_AUTO_TEST_CASE(a_kernel_that_is_not_read_to_its_end_has_no_certain_stride) {
  const std::string store = "a[y * w + x] = 0;";
  BOOST_TEST(strides_of(store + repeated("w += h;", 50000)) == "uf");
  BOOST_TEST(strides_of(store + "w = h" + repeated(" + h", 50000) + ";") == "uf");
  BOOST_TEST(strides_of(store + repeated("for (int i = 0; i < w; i += i) ", 4) + ";") == "uf");
  BOOST_TEST(strides_of(store + repeated("{ int i = 0; while (i++ < w) ", 40) + ";" +
                        repeated("}", 40)) == "??");
  BOOST_TEST(strides_of(store + "f();", "int f() { return f() + f(); }") == "??");
}

// Each expected dimension is the one that Intel's CPU runtime 2026.2 groups along.
BOOST_AUTO_TEST_CASE(a_compiler_leaves_x_only_to_save_gathers) {
  const auto picked = [](const std::string& body) {
    model::Kernel kernel;
    kernel.safety = model::Safety::of(Verdict::splittable);
    kernel.work = scan_k(k_with(kIds + body)).work;
    return model::picked_inner_dim(kernel);
  };
  BOOST_TEST(picked("a[x * h + y] = a[x] * a[x + w];") == 1);
  BOOST_TEST(picked("a[y * w + x] = a[y] * a[y + w];") == 0);
  BOOST_TEST(picked("a[y * w + x] = a[x * h + y] + a[x * h + y + 1];") == 1);
  BOOST_TEST(picked("a[(x * h + y) * 3] = 1;") == 0);
  BOOST_TEST(picked("int s = 0; for (int i = 0; i < w; ++i) s += a[x * w + i] * a[i * h + y];"
                    "a[y * w + x] = s;") == 0);
}

BOOST_AUTO_TEST_CASE(loops_multiply_their_bodies) {
  BOOST_TEST(accesses_of("for (int i = -2; i <= 2; ++i) { if (w) h += a[x + i]; } a[y] = h;") ==
             "load5u- store1-u ");
  BOOST_TEST(accesses_of("for (int i = 8; i > 0; i -= 2) for (int j = 0; j < 3; j++) a[x] += j;") ==
             "load12u- store12u- ");
  BOOST_TEST(accesses_of("do { a[x] = 0; } while (0);") == "store1u- ");
}

BOOST_AUTO_TEST_CASE(code_that_the_interpreter_gives_up_on_keeps_its_verdict) {
  const std::string endless = "int f() { return f() + f(); }";
  BOOST_TEST(verdict_of(endless + k_with("f();")) == Verdict::splittable);
  BOOST_TEST(verdict_of(k_with(repeated("w += h;", 50000))) == Verdict::splittable);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ndfit::test
