#include "layer/capture.hpp"

#include <cstring>

#include "source/options.hpp"
#include "store/files.hpp"

namespace ndfit::layer {
namespace {

namespace fs = std::filesystem;
using runtime::quietly;

// The source may be a secret of the program's.
constexpr auto kPermissions = fs::perms(0600);

// Includes keep their whole paths below this, so that `#include "../a.h"` still finds its file.
fs::path copy_of(const fs::path& path) {
  return "includes" / absolute(path).lexically_normal().relative_path();
}

std::string options_without_folders(const std::vector<std::string>& words) {
  std::string lines;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (words[i].rfind("-I", 0) != 0) lines += words[i] + '\n';
    if (words[i] == "-I") ++i;
  }
  return lines;
}

}  // namespace

void Capture::write_program(const source::Sources& sources, std::uint64_t digest) const noexcept {
  quietly([&] {
    const fs::path folder = folder_ / store::hex(digest);
    std::string options = options_without_folders(sources.options);
    std::vector<std::string> searched = source::BuildOptions(sources.options).include_dirs;
    searched.insert(searched.begin(), ".");
    if (sources.includes.empty()) searched.clear();
    for (const std::string& each : searched) {
      create_directories(folder / copy_of(each.empty() ? "." : each));
      options += "-I" + copy_of(each.empty() ? "." : each).string() + '\n';
    }
    for (const auto& [path, text] : sources.includes) {
      store::write_atomically(folder / copy_of(path), text, kPermissions);
    }
    store::write_atomically(folder / ledger::kCapturedOptions, options, kPermissions);
    store::write_atomically(folder / ledger::kCapturedSource, sources.text, kPermissions);
  });
}

ledger::CapturedArgument Capture::captured(const runtime::Argument& argument) const {
  ledger::CapturedArgument copy;
  if (!argument.can_be_set() || argument.kind == runtime::Argument::Kind::svm_pointer) return copy;
  copy.bytes = argument.size;
  std::memcpy(copy.value.data(), argument.bytes.data(),
              std::min(argument.bytes.size(), copy.value.size()));
  cl_mem memory = argument.memory();
  if (memory != nullptr &&
      runtime::query<cl_mem_object_type>(cl_.clGetMemObjectInfo, memory, CL_MEM_TYPE) ==
          CL_MEM_OBJECT_BUFFER) {
    copy.buffer_bytes = runtime::query<std::size_t>(cl_.clGetMemObjectInfo, memory, CL_MEM_SIZE);
  }
  return copy;
}

void Capture::note_launch(const runtime::FoundKernel& found, const runtime::Call& call) {
  const runtime::KernelRecord& kernel = *found.record;
  const std::lock_guard lock(mutex_);
  if (call.range().dims == 0 || size_counts_[kernel.id]++ >= kSizesPerKernel) return;
  ledger::CapturedLaunch* launch = ledger_.captures.claim();
  if (launch == nullptr) return;
  launch->kernel.set(kernel.name);
  launch->device.set(kernel.device->name);
  launch->program.set(kernel.store_key.source_digest);
  launch->kernel_id = kernel.id;
  launch->range = call.range();
  launch->given_local = call.options().local;
  const auto arguments =
      found.arguments != nullptr ? found.arguments->copy() : runtime::ArgumentList();
  for (std::size_t i = 0; i < std::min(arguments.size(), launch->arguments.size()); ++i) {
    launch->arguments[i] = captured(arguments[i]);
  }
  launch->is_complete = true;
}

}  // namespace ndfit::layer
