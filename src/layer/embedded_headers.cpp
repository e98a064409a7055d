#include "layer/embedded_headers.hpp"

#include <filesystem>
#include <map>

#include "source/word_list.hpp"

namespace ndfit::layer {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kFolder = "<headers>/";

std::string normal_form(const std::string& name) {
  return fs::path(name).lexically_normal().generic_string();
}

}  // namespace

void EmbeddedHeaders::offer_to(source::Input& input, const runtime::OpenCl& cl) const {
  if (count == 0) return;
  if (programs == nullptr || names == nullptr) throw runtime::ClError(CL_INVALID_VALUE);
  std::map<std::string, std::string> texts;
  for (cl_uint i = 0; i < count; ++i) {
    if (names[i] == nullptr) throw runtime::ClError(CL_INVALID_VALUE);
    const std::string name = normal_form(names[i]);
    const std::string text =
        runtime::query_text(cl.clGetProgramInfo, programs[i], CL_PROGRAM_SOURCE);
    // Some drivers write the headers to a folder, where a later one replaces an earlier.
    const bool is_repeated = texts.emplace(name, text).first->second != text;
    if (is_repeated || fs::path(name).has_root_path() || source::starts_with(name, "..")) {
      throw std::runtime_error("the name of an embedded header is ambiguous");
    }
  }
  input.options.insert(input.options.begin(), "-I" + std::string(kFolder));
  input.read_file = [texts = std::move(texts), from_disk = std::move(input.read_file)](
                        const std::string& path) -> std::optional<std::string> {
    if (!source::starts_with(path, kFolder)) return from_disk(path);
    const auto found = texts.find(normal_form(path.substr(kFolder.size())));
    return found != texts.end() ? std::optional(found->second) : std::nullopt;
  };
}

}  // namespace ndfit::layer
