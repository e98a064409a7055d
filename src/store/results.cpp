#include "store/results.hpp"

#include <algorithm>

#include "source/digest.hpp"
#include "source/scan.hpp"
#include "store/files.hpp"
#include "store/format.hpp"

namespace ndfit::store {
namespace {

namespace fs = std::filesystem;

constexpr Format kFormat{"ndfit-tuned", 1, 3};
constexpr std::size_t kMaxFileBytes = 65536;
constexpr auto kPermissions = fs::perms(0644);

auto fields(const Key& key) {
  return std::tie(key.device, key.compute_units, key.driver_version, key.kernel, key.source_digest);
}

// Null stands for zeros.
Extent extent_or_null(const Document& list) {
  if (list.is_null()) return {};
  const auto is_positive = [](const Document& n) { return n.is_number_unsigned() && n != 0; };
  Extent extent{1, 1, 1};
  if (!list.is_array() || list.empty() || list.size() > extent.size() ||
      !std::all_of(list.begin(), list.end(), is_positive)) {
    throw BadFile("has a size that is not one to three positive numbers");
  }
  std::copy(list.begin(), list.end(), extent.begin());
  return extent;
}

TwinForm form_named(const std::string& text) {
  const auto form = twin_form_named(text);
  if (!form) throw BadFile("names a form of twin that needs a newer ndfit");
  return *form;
}

// There `local` is the twin's, if that has won.
void read_rest_of_versions_1_and_2(const Document& json, planner::TunedShape& shape) {
  shape.is_against_written = json.value("baseline", "") == "as-written";
  if (!json.value("twin_won", false)) return;
  shape.twin = {shape.local, form_named(json.value("twin_form", name(TwinForm::guarded)))};
  shape.local = extent_or_null(json.value("local_without_twin", Document()));
}

std::uint64_t set_of(const Document& position) {
  if (!position.is_number_unsigned() || position >= source::kMaxFollowedParameters) {
    throw BadFile("names an argument that no twin can assume anything of");
  }
  return std::uint64_t{1} << position.get<unsigned>();
}

void read_assumptions(const Document& twin, planner::TunedShape& shape) {
  Assumptions& assumed = shape.twin->assumptions;
  assumed.has_constant_range = twin.value("constant_range", false);
  assumed.are_aligned = twin.value("aligned", false);
  for (const Document& position : twin.value("restrict", Document::array()))
    assumed.restricted |= set_of(position);
  for (const Document& constant : twin.value("constants", Document::array())) {
    assumed.constant |= set_of(constant.at("argument"));
    const std::size_t position = constant["argument"];
    shape.constants.resize(std::max(shape.constants.size(), position + 1));
    shape.constants[position] = constant.at("value");
  }
}

Json assumptions_json(const planner::TunedShape& shape) {
  const Assumptions& assumed = shape.twin->assumptions;
  Json json{{"restrict", Json::array()},
            {"constants", Json::array()},
            {"constant_range", assumed.has_constant_range},
            {"aligned", assumed.are_aligned}};
  for (std::size_t i = 0; i < source::kMaxFollowedParameters; ++i) {
    if (has_parameter(assumed.restricted, i)) json["restrict"].push_back(i);
    if (has_parameter(assumed.constant, i))
      json["constants"].push_back({{"argument", i}, {"value", shape.constants.at(i)}});
  }
  return json;
}

void read_rest(const Document& json, planner::TunedShape& shape) {
  if (const Document& twin = json.at("twin"); !twin.is_null()) {
    shape.twin = {extent_or_null(twin.at("local")), form_named(twin.at("form"))};
    read_assumptions(twin, shape);
  }
  shape.is_complete = json.at("search_is_complete");
  if (!json.at("integers").is_null()) shape.conditions = planner::Conditions{json["integers"]};
}

std::optional<Result> read_result(const fs::path& path) try {
  const auto bytes = read_file(path, kMaxFileBytes);
  if (!bytes || bytes->size() > kMaxFileBytes) return std::nullopt;
  const Document json = parse_json(*bytes, kFormat);
  planner::TunedShape shape{{}, extent_or_null(json.at("local")), json.at("speedup")};
  shape.range.size = extent_or_null(json.at("size"));
  shape.range.dims = json["size"].size();
  shape.given_local = extent_or_null(json.value("given_local", Document()));
  if (!is_set(shape.range.size)) return std::nullopt;
  (version_of(json) < 3 ? read_rest_of_versions_1_and_2 : read_rest)(json, shape);
  return Result{{json.at("device"), json.at("compute_units"), json.at("driver_version"),
                 json.at("kernel"), json.at("source_digest")},
                shape};
} catch (const BadFile&) {
  return std::nullopt;
} catch (const Document::exception&) {
  return std::nullopt;
}

Json integers_json(const planner::TunedShape& shape) {
  return shape.conditions ? Json(shape.conditions->values) : Json();
}

std::string text_of(const Result& result) {
  const auto& [key, shape] = result;
  const auto list = [dims = shape.range.dims](const Extent& extent) {
    return is_set(extent) ? Json(std::vector(extent.begin(), extent.begin() + dims)) : Json();
  };
  Json twin;
  if (shape.twin) {
    twin = {{"form", name(shape.twin->twin_form)}, {"local", list(shape.twin->local)}};
    twin.update(assumptions_json(shape));
  }
  Json json = envelope(kFormat);
  json.update({{"device", key.device},
               {"compute_units", key.compute_units},
               {"driver_version", key.driver_version},
               {"kernel", key.kernel},
               {"source_digest", key.source_digest},
               {"size", list(shape.range.size)},
               {"given_local", list(shape.given_local)},
               {"integers", integers_json(shape)},
               {"local", list(shape.local)},
               {"twin", twin},
               {"speedup", shape.speedup},
               {"search_is_complete", shape.is_complete}});
  return json.dump(2) + '\n';
}

// "1920x1080-in-16x16-for-0123456789abcdef"
std::string stem_of(const planner::TunedShape& shape) {
  const unsigned dims = shape.range.dims;
  std::string stem = to_text(shape.range.size, dims);
  if (is_set(shape.given_local)) stem += "-in-" + to_text(shape.given_local, dims);
  if (shape.conditions) stem += "-for-" + hex(source::digest(integers_json(shape).dump()));
  return stem;
}

bool supersedes(const planner::TunedShape& newer, const planner::TunedShape& older) {
  if (newer.range.dims != older.range.dims || newer.range.size != older.range.size ||
      newer.given_local != older.given_local) {
    return false;
  }
  if (!newer.conditions || !older.conditions) return true;
  planner::Integers integers;
  for (const auto& values : older.conditions->values) integers.add(values.empty() ? 0 : values[0]);
  return newer.conditions->hold_for(integers);
}

void add_files(const fs::path& folder, std::vector<Results::File>& files) {
  for (const fs::path& path : paths_in(folder)) {
    if (path.extension() == ".json") files.push_back({path, read_result(path)});
  }
}

}  // namespace

Key Key::of(const model::Device& device, const std::string& kernel, std::uint64_t source_digest) {
  return {device.name, device.compute_units, device.driver_version, kernel, hex(source_digest)};
}

std::uint64_t Key::digest() const {
  std::uint64_t sum = source::digest(std::to_string(compute_units));
  for (const std::string* text : {&device, &driver_version, &kernel, &source_digest}) {
    sum = source::digest(*text, sum);
  }
  return sum;
}

fs::path Results::folder_of(const Key& key) const { return folder_ / "tuned" / hex(key.digest()); }

planner::TunedShapes Results::load(const Key& key) const {
  std::vector<File> files;
  if (!folder_.empty()) add_files(folder_of(key), files);
  planner::TunedShapes tuned;
  for (const auto& [path, result] : files) {
    if (result && fields(result->key) == fields(key)) tuned.shapes.push_back(result->shape);
  }
  return tuned;
}

void Results::save(const Result& result) const {
  if (folder_.empty()) throw std::runtime_error("neither NDFIT_STORE nor HOME is set");
  // A file that cannot be read may be a newer release's. It is left alone, and the result gets
  // another name.
  fs::path path = folder_of(result.key) / (stem_of(result.shape) + ".json");
  while (exists(path) && !read_result(path)) path.replace_filename(path.stem() += "_.json");
  write_atomically(path, text_of(result), kPermissions);

  std::vector<File> files;
  add_files(folder_of(result.key), files);
  for (const auto& [other_path, other] : files) {
    if (other && other_path != path && supersedes(result.shape, other->shape)) {
      fs::remove(other_path);
    }
  }
}

std::vector<Results::File> Results::list() const {
  std::vector<File> files;
  if (folder_.empty()) return files;
  for (const fs::path& folder : paths_in(folder_ / "tuned")) add_files(folder, files);
  return files;
}

std::size_t Results::clear() const {
  std::size_t count = 0;
  for (const auto& [path, result] : list()) {
    if (result && fs::remove(path)) ++count;
  }
  if (folder_.empty()) return count;
  for (const fs::path& folder : paths_in(folder_ / "tuned")) {
    remove_abandoned_drafts(folder);
    std::error_code not_empty;
    if (is_directory(symlink_status(folder, not_empty))) fs::remove(folder, not_empty);
  }
  return count;
}

}  // namespace ndfit::store
