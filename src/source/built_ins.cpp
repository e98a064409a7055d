#include "source/built_ins.hpp"

#include <array>
#include <deque>
#include <string>
#include <unordered_map>
#include <vector>

#include "source/built_in_lists.hpp"
#include "source/preprocess/compiler_macros.hpp"

namespace ndfit::source {
namespace {

constexpr std::uint8_t kPointerBytes = sizeof(void*);  // A CPU device has the host's pointers.

Family family_of(std::string_view function) {
  static constexpr std::array<std::pair<std::string_view, Family>, 10> kFamilies{{
      {kWorkItemFunctions, Family::work_item},
      {"mem_fence read_mem_fence write_mem_fence atomic_work_item_fence", Family::fence},
      {"atom_* atomic_*", Family::atomic},
      {"convert_*", Family::conversion},
      {"as_*", Family::reinterpretation},
      {"vload*", Family::vector_load},
      {"vstore*", Family::vector_store},
      {"read_image*", Family::image_read},
      {"write_image*", Family::image_write},
      {"get_image_*", Family::image_query},
  }};
  for (const auto& [names, family] : kFamilies) {
    if (lists(names, function)) return family;
  }
  return Family::other;
}

class Dictionary {
 public:
  Dictionary() {
    add_keywords();
    add_types();
    add_constants();
    add(kHarmlessFunctions, {Role::function});
    add_limiting_names();
  }

  BuiltIn find(std::string_view name) const {
    if (name.empty()) return {};
    if (const auto exact = exact_.find(name); exact != exact_.end()) return exact->second;
    for (const auto& [prefix, meaning] : prefixes_[static_cast<unsigned char>(name[0])]) {
      if (starts_with(name, prefix)) return meaning;
    }
    std::optional<Layout> result = result_of_conversion(name);
    if (!result) result = result_of_load_or_store(name);
    return result ? BuiltIn{Role::function, Keyword::none, {}, *result} : BuiltIn{};
  }

 private:
  // The first prefix that fits a name counts.
  void add(std::string_view list, const BuiltIn& meaning) {
    while (!list.empty()) {
      const std::string_view word = take_word(list);
      if (word.back() == '*') {
        prefixes_[static_cast<unsigned char>(word[0])].emplace_back(word.substr(0, word.size() - 1),
                                                                    meaning);
      } else {
        exact_.emplace(word, meaning);
      }
    }
  }

  void add_joined(std::string_view head, std::string_view tail, const BuiltIn& meaning) {
    add(made_names_.emplace_back(head).append(tail), meaning);
  }

  void add_keywords() {
    const auto keywords = [&](Keyword keyword, std::string_view list,
                              std::optional<Feature> feature = {}) {
      add(list, {Role::keyword, keyword, feature});
    };
    keywords(Keyword::qualifier,
             "restrict __restrict __restrict__ inline __inline __inline__ register auto _Noreturn "
             "__extension__ private __private generic __generic read_only __read_only write_only "
             "__write_only read_write __read_write");
    keywords(Keyword::volatile_word, "volatile __volatile __volatile__");
    keywords(Keyword::static_word, "static");
    keywords(Keyword::qualifier, "pipe", Feature::opaque);
    keywords(Keyword::const_word, "const __const __const__");
    keywords(Keyword::address_space, "global __global constant __constant");
    keywords(Keyword::address_space, "local __local", Feature::group);
    keywords(Keyword::kernel_word, "kernel __kernel");
    keywords(Keyword::typedef_word, "typedef");
    keywords(Keyword::extern_word, "extern", Feature::opaque);
    keywords(Keyword::integer_word, "char short int long signed __signed __signed__ unsigned");
    keywords(Keyword::tag_word, "struct union enum");
    keywords(Keyword::typeof_word, "typeof __typeof __typeof__");
    keywords(Keyword::auto_type_word, "__auto_type");
    keywords(Keyword::alignas_word, "_Alignas");
    keywords(Keyword::attribute, "__attribute__ __attribute");
    keywords(Keyword::asm_word, "asm __asm __asm__", Feature::assembly);
    keywords(Keyword::other,
             "if else for while do switch case default break continue return goto sizeof vec_step "
             "_Alignof __alignof __alignof__ _Static_assert _Generic __builtin_offsetof _Pragma");
  }

  void add_types() {
    const auto type = [](Layout layout) { return BuiltIn{Role::type, Keyword::none, {}, layout}; };
    const auto with_vectors = [&](std::string_view name, Layout layout) {
      add(name, type(layout));
      exact_[name].layout = layout;  // `int` is a keyword, and convert_int needs its layout too.
      for (const int lanes : {2, 3, 4, 8, 16}) {
        layout.lanes = static_cast<std::uint8_t>(lanes);
        add_joined(name, std::to_string(lanes), type(layout));
      }
    };
    std::uint8_t bytes = 1;
    for (const char* name : {"char", "short", "int", "long"}) {
      with_vectors(name, {bytes, 1, true, false});
      with_vectors(made_names_.emplace_back("u").append(name), {bytes, 1, true, true});
      bytes *= 2;
    }
    with_vectors("half", {2});
    with_vectors("float", {4});
    with_vectors("double", {8});
    add("size_t uintptr_t __SIZE_TYPE__", type({kPointerBytes, 1, true, true}));
    add("ptrdiff_t intptr_t __PTRDIFF_TYPE__", type({kPointerBytes, 1, true, false}));
    add("bool _Bool", type({1}));
    add("void", type({1, 1, false, false, false}));
    add("__fp16 _Float16 cl_mem_fence_flags memory_order memory_scope sampler_t "
        "event_t atomic_int atomic_uint atomic_long atomic_ulong atomic_half atomic_float "
        "atomic_double atomic_flag atomic_intptr_t atomic_uintptr_t atomic_size_t atomic_ptrdiff_t "
        "image1d_t image1d_array_t image1d_buffer_t image2d_t image2d_array_t image2d_depth_t "
        "image2d_array_depth_t image2d_msaa_t image2d_array_msaa_t image2d_msaa_depth_t "
        "image2d_array_msaa_depth_t image3d_t",
        type({8, 1, false, false, false}));
  }

  void add_constants() {
    add(kHarmlessConstants, {Role::constant});
    add(kHarmlessEnumerators, {Role::enumerator});
    for (std::string_view limits =
             "DIG MANT_DIG MAX_10_EXP MAX_EXP MIN_10_EXP MIN_EXP RADIX MAX "
             "MIN EPSILON";
         !limits.empty();) {
      const std::string_view limit = take_word(limits);
      for (const char* type : {"HALF_", "FLT_", "DBL_"}) add_joined(type, limit, {Role::constant});
    }
    for (std::string_view values =
             "M_E M_LOG2E M_LOG10E M_LN2 M_LN10 M_PI M_PI_2 M_PI_4 M_1_PI "
             "M_2_PI M_2_SQRTPI M_SQRT2 M_SQRT1_2";
         !values.empty();) {
      const std::string_view value = take_word(values);
      for (const char* type : {"", "_F", "_H"}) add_joined(value, type, {Role::constant});
    }
  }

  // A name that is missing here is merely not understood, which allows still less.
  void add_limiting_names() {
    const auto functions = [&](Feature feature, std::string_view list) {
      add(list, {Role::function, Keyword::none, feature});
    };
    functions(Feature::size, "get_global_size get_global_linear_id");
    functions(Feature::offset, "get_global_offset");
    functions(Feature::group_count, "get_num_groups");
    functions(Feature::group,
              "get_local_id get_local_size get_local_linear_id get_group_id "
              "get_enqueued_local_size get_enqueued_num_sub_groups get_num_sub_groups "
              "get_max_sub_group_size get_sub_group_*");
    add("memory_scope_work_group memory_scope_sub_group",
        {Role::enumerator, Keyword::none, Feature::group});
    functions(Feature::collective,
              "barrier wait_group_events async_work_group_* named_barrier_init "
              "work_group_all work_group_any work_group_barrier work_group_broadcast "
              "work_group_named_barrier work_group_reduce_* work_group_scan_* "
              "sub_group_all sub_group_any sub_group_barrier sub_group_broadcast* sub_group_elect "
              "sub_group_ballot* sub_group_inverse_ballot sub_group_reduce_* sub_group_scan_* "
              "sub_group_shuffle* sub_group_rotate sub_group_clustered_* sub_group_non_uniform_* "
              "intel_sub_group_* intel_work_group_* img_swap_x img_swap_y arm_matrix_multiply*");
    functions(Feature::opaque, "enqueue_kernel read_pipe write_pipe");
    add("__builtin* __spirv* __ockl* __nvvm* __amdil* __hsail* __clc* __pocl* pocl_* _cl_* _Z* "
        "intel_* qcom_* img_* arm_* amd_* work_group_* sub_group_*",
        {Role::none, Keyword::none, Feature::assembly});
  }

  static bool remove_prefix(std::string_view& name, std::string_view prefix) {
    const bool has_it = starts_with(name, prefix);
    if (has_it) name.remove_prefix(prefix.size());
    return has_it;
  }

  static void remove_suffix(std::string_view& name, std::string_view list) {
    const std::size_t start = name.rfind('_');
    if (start != std::string_view::npos && lists(list, name.substr(start))) {
      name = name.substr(0, start);
    }
  }

  // as_int4, convert_uchar4_sat_rte
  std::optional<Layout> result_of_conversion(std::string_view name) const {
    if (remove_prefix(name, "convert_")) {
      remove_suffix(name, kRoundings);
      remove_suffix(name, "_sat");
    } else if (!remove_prefix(name, "as_")) {
      return std::nullopt;
    }
    const auto type = exact_.find(name);
    const bool has_layout = type != exact_.end() && type->second.layout.lane_bytes != 0;
    return has_layout ? std::optional(type->second.layout) : std::nullopt;
  }

  // vload4, vstorea_half4_rtz. Only the number of lanes is in the name.
  std::optional<Layout> result_of_load_or_store(std::string_view name) const {
    if (!remove_prefix(name, "vload") && !remove_prefix(name, "vstore")) return std::nullopt;
    remove_suffix(name, kRoundings);
    const bool is_half = remove_prefix(name, "_half") || remove_prefix(name, "a_half");
    if (is_half && name.empty()) return Layout{};
    if (!lists("2 3 4 8 16", name)) return std::nullopt;
    return Layout{0, exact_.at("float" + std::string(name)).layout.lanes};
  }

  static constexpr std::string_view kRoundings = "_rte _rtz _rtp _rtn";

  std::deque<std::string> made_names_;
  std::unordered_map<std::string_view, BuiltIn> exact_;
  std::array<std::vector<std::pair<std::string_view, BuiltIn>>, 256> prefixes_;  // by first byte
};

}  // namespace

BuiltIn find_built_in(std::string_view name) {
  // Never destroyed, like every static of the library: a program may launch while it exits.
  static const auto& dictionary = *new Dictionary();
  BuiltIn meaning = dictionary.find(name);
  if (meaning.role == Role::function) meaning.family = family_of(name);
  return meaning;
}

bool is_driver_symbol(std::string_view name) {
  if (!starts_with(name, "_")) return false;
  if (starts_with(name, kPoclPrefix)) {
    return find_built_in(name.substr(kPoclPrefix.size())).role == Role::function;
  }
  const bool is_mangled = name.size() > 2 && name[1] == 'Z' && name[2] >= '0' && name[2] <= '9';
  return is_mangled || lists(
                           "__builtin_astype __builtin_inff __builtin_huge_val* __builtin_nanf "
                           "__ockl_* __ocml_* __spirv_* __pocl_* __clc_*",
                           name);
}

bool is_driver_variable(std::string_view name) {
  return starts_with(name, "_") &&
         lists(
             "_local_id_* _local_size_* _group_id_* _num_groups_* _global_offset_* _global_id_* "
             "_pocl_* __pocl* __spirv* __Local* __Global*",
             name);
}

bool is_type_word(std::string_view name) {
  const BuiltIn meaning = find_built_in(name);
  return meaning.role == Role::type ||
         (meaning.keyword != Keyword::none && meaning.keyword <= Keyword::tag_word);
}

}  // namespace ndfit::source
