#include "input/data/data_file.hpp"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <numeric>
#include <regex>

#include "input/error.hpp"
#include "input/files.hpp"
#include "source/word_list.hpp"
#include "text/strings.hpp"

namespace ndfit::analyzer {
namespace {

constexpr std::size_t kMaxFileBytes = std::size_t{2} << 30;
constexpr std::size_t kMaxHeaderBytes = 10000;  // NumPy's own limit.
constexpr std::string_view kArrayMagic = "\x93NUMPY";

// As raw bytes, these would be read without an error and make no sense.
constexpr std::string_view kOtherFormats =
    ".npz .csv .tsv .txt .json .png .jpg .jpeg .bmp .pgm .ppm";

const Scalar* scalar_of(char kind, std::size_t bytes) {
  for (const Scalar& each : all_scalars()) {
    const char own_kind = each.is_float ? 'f' : each.least < 0 ? 'i' : 'u';
    if (each.bytes == bytes && own_kind == (kind == 'b' ? 'u' : kind)) return &each;
  }
  return nullptr;
}

// After the magic come two bytes of version, the header's length, and the header.
std::string take_header(std::string_view& rest, const std::string& context) {
  const auto take = [&](std::size_t count) {
    if (count > rest.size()) refuse("{} is cut short in its header", context);
    const std::string_view taken = rest.substr(0, count);
    rest.remove_prefix(count);
    return taken;
  };
  take(kArrayMagic.size());
  const int version = static_cast<unsigned char>(take(2)[0]);
  if (version < 1 || version > 3) refuse("{} is of .npy version {}, not 1 to 3", context, version);
  std::size_t length = 0;
  unsigned shift = 0;
  for (const char byte : take(version == 1 ? 2 : 4)) {
    length |= std::size_t{static_cast<unsigned char>(byte)} << std::exchange(shift, shift + 8);
  }
  if (length > kMaxHeaderBytes)
    refuse("{} has a header of over {} bytes", context, kMaxHeaderBytes);
  return std::string(take(length));
}

// The header is a Python dictionary. This gives the match of `value` after a key.
std::smatch find_entry(const std::string& header, const std::string& key, const std::string& value,
                       const std::string& context) {
  std::smatch found;
  if (!std::regex_search(header, found, std::regex("['\"]" + key + "['\"] ?: ?" + value))) {
    refuse("{} has no '{}' that ndfit can read in its header", context, key);
  }
  return found;
}

std::vector<std::size_t> read_shape(const std::string& header, const std::string& context) {
  const std::string list = find_entry(header, "shape", R"(\(([0-9L, ]{0,400})\))", context)[1];
  std::vector<std::size_t> shape;
  double items = 1;
  for (const std::string& word : split(list, ',')) {
    if (trimmed(word).empty()) continue;
    const double extent = std::strtod(word.c_str(), nullptr);
    items *= extent;
    if (extent == 0) refuse("{} holds an empty array", context);
    if (items > kMaxFileBytes) refuse("{} is cut short: its shape is ({})", context, list);
    shape.push_back(static_cast<std::size_t>(extent));
  }
  return shape;
}

std::size_t count_of(const std::vector<std::size_t>& shape) {
  return std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies<>());
}

void read_array(std::string_view rest, DataFile& file) {
  const std::string& context = file.context;
  const std::string header = take_header(rest, context);
  const std::vector<std::size_t>& shape = file.shape.emplace(read_shape(header, context));
  const bool has_one_order =
      std::count_if(shape.begin(), shape.end(), [](auto n) { return n > 1; }) < 2;
  if (find_entry(header, "fortran_order", "(True|False)", context)[1] == "True" && !has_one_order) {
    refuse("{} is in Fortran order; save numpy.ascontiguousarray(...) instead", context);
  }
  file.bytes.assign(rest.begin(), rest.end());

  const std::smatch type =
      find_entry(header, "descr", R"((?:(\[)|['"]([<>|=]?)([A-Za-z])(\d{0,6})))", context);
  if (type[1].matched) {
    if (contains(header, "'>") || contains(header, "|O")) {
      refuse("{} has records with big-endian numbers or Python objects", context);
    }
    if (rest.empty() || rest.size() % count_of(shape) != 0) refuse("{} is cut short", context);
    return;
  }
  file.scalar = scalar_of(type.str(3)[0], std::strtoul(type.str(4).c_str(), nullptr, 10));
  if (file.scalar == nullptr) {
    refuse("{} has the type '{}{}'; save integers, floats or records{}", context, type.str(3),
           type.str(4),
           type[3] == "c" ? ", and complex numbers as .view('f4') or .view('f8')" : "");
  }
  const std::size_t expected = count_of(shape) * file.scalar->bytes;
  if (rest.size() != expected) {
    refuse("{} has {} bytes of data, but its shape needs {}", context, rest.size(), expected);
  }
  if (type[2] != ">") return;
  for (auto at = file.bytes.begin(); at != file.bytes.end(); at += file.scalar->bytes) {
    std::reverse(at, at + file.scalar->bytes);
  }
}

// Rows of three numbers become vectors of three, each of which takes the room of four.
Bytes converted(const DataFile& file, const Parameter& parameter) {
  const Scalar& from = *file.scalar;
  const Scalar& to = *parameter.scalar;
  const std::size_t count = file.bytes.size() / from.bytes;
  const bool needs_gaps =
      parameter.components == 3 && !file.shape->empty() && file.shape->back() == 3;
  Bytes bytes((needs_gaps ? count / 3 * 4 : count) * to.bytes);
  for (std::size_t i = 0; i < count; ++i) {
    unsigned char* const target = &bytes[(needs_gaps ? i + i / 3 : i) * to.bytes];
    const unsigned char* const origin = &file.bytes[i * from.bytes];
    if (&from == &to) {
      std::memcpy(target, origin, to.bytes);
    } else if (const double value = from.load(origin); to.holds(value)) {
      to.store(value, target);
    } else {
      refuse("{} has {} at position {}, which does not fit the type {}", file.context, value, i,
             to.name);
    }
  }
  return bytes;
}

// An array's records, or the rows of its numbers, must be the kernel's structs.
void check_records(const DataFile& file, const Parameter& parameter) {
  const std::vector<std::size_t>& shape = *file.shape;
  if (file.scalar != nullptr && shape.size() < 2) return;
  const std::size_t bytes = file.scalar != nullptr ? shape.back() * file.scalar->bytes
                                                   : file.bytes.size() / count_of(shape);
  if (bytes == parameter.element_bytes()) return;
  refuse("{} has records of {} bytes, but a {} has {}; check the fields' types, and align=True",
         file.context, bytes, parameter.type, parameter.element_bytes());
}

}  // namespace

DataFile::DataFile(const std::string& option, const std::string& path) try
    : DataFile(option, path, read_file(path, kMaxFileBytes)) {
} catch (const std::bad_alloc&) {
  refuse("there is not enough memory to read {}", path);
}

DataFile::DataFile(const std::string& option, const std::string& path, std::string_view text)
    : context(option + ": " + path) {
  const std::string extension = lower_case(std::filesystem::path(path).extension());
  if (text.empty()) refuse("{} is empty", context);
  if (source::starts_with(text, kArrayMagic)) {
    read_array(text, *this);
  } else if (extension == ".npy" || source::lists(kOtherFormats, extension)) {
    refuse("{} is not a .npy array; write it with numpy.save, or as raw bytes in a .bin file",
           context);
  } else {
    bytes.assign(text.begin(), text.end());
  }
}

Bytes DataFile::elements_for(const Parameter& parameter) && {
  if (shape && parameter.is_struct) check_records(*this, parameter);
  if (scalar != nullptr && !parameter.is_struct && parameter.has_own_type) {
    bytes = converted(*this, parameter);
  }
  if (bytes.size() % parameter.element_bytes() != 0) {
    refuse("{} gives {} bytes, which is no whole number of elements of {} bytes", context,
           bytes.size(), parameter.element_bytes());
  }
  return std::move(bytes);
}

}  // namespace ndfit::analyzer
