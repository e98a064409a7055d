// The OpenCL functions that make and build programs. Each makes the real call exactly once. Only
// `ndfit run --from-source` withholds one.
#include <cstring>

#include "layer/layer.hpp"
#include "source/digest.hpp"

namespace ndfit::layer {
namespace {

using runtime::OpenCl;
using runtime::quietly;
using Step = ledger::BuildCall::Step;

// OpenCL's functions carry no context.
Layer* layer = nullptr;

void describe(ledger::BuildCall& build, const Programs::Change& change) {
  if (change.after.empty()) return;
  const auto& [device, made] = *change.after.begin();
  const source::ProgramScan& scan = *made->scanned.scan;
  const auto kernel = std::find_if(scan.functions.begin(), scan.functions.end(),
                                   [](const source::KernelScan& each) { return each.is_kernel; });
  if (kernel != scan.functions.end()) build.kernel.set(kernel->name);
  const Extent place{reinterpret_cast<std::uintptr_t>(device), build.call.process, 0};
  build.digest = mixed(scan.digest, place);
  build.text_digest =
      change.sources ? mixed(source::digest(change.sources->text), place) : build.digest;
}

// Makes a call in which the driver may compile, and times it for the report.
template <typename Call>
auto timed(Step step, Call call, const Programs::Change& change = {}) {
  if (!layer->timeline) return call();
  const double call_ms = layer->timeline->now_ms();
  const auto result = call();
  if (ledger::BuildCall* build = layer->timeline->add_build(layer->timeline->returned(call_ms))) {
    quietly([&] { describe(*build, change); });
    build->step = step;
  }
  return result;
}

cl_program noting_source(cl_program program) {
  if (program != nullptr) quietly([&] { layer->programs.add_source(program); });
  return program;
}

cl_program CL_API_CALL create_from_binaries(cl_context context, cl_uint count,
                                            const cl_device_id* devices, const std::size_t* sizes,
                                            const unsigned char** binaries, cl_int* statuses,
                                            cl_int* code) {
  const auto is_foreign = [&] {
    return layer->programs.meets_foreign_binary(count, sizes, binaries);
  };
  // A driver answers so after an update, and a program that caches binaries then builds its source.
  if (layer->mode.wants_source && runtime::or_else(is_foreign, [] { return false; })) {
    ++layer->ledger->refused_binaries;
    if (statuses != nullptr) std::fill_n(statuses, count, CL_INVALID_BINARY);
    if (code != nullptr) *code = CL_INVALID_BINARY;
    return nullptr;
  }
  cl_program program = timed(Step::binary, [&] {
    return layer->next.clCreateProgramWithBinary(context, count, devices, sizes, binaries, statuses,
                                                 code);
  });
  if (program != nullptr) {
    quietly([&] { layer->programs.add_binaries(program, count, devices, sizes, binaries); });
  }
  return program;
}

cl_program CL_API_CALL link_parts(cl_context context, cl_uint device_count,
                                  const cl_device_id* devices, const char* options,
                                  cl_uint part_count, const cl_program* parts,
                                  void(CL_CALLBACK* notify)(cl_program, void*), void* user_data,
                                  cl_int* code) {
  std::vector<Builds> inputs;
  quietly([&] { inputs = layer->programs.before_link(part_count, parts); });
  cl_program program = timed(Step::link, [&] {
    return layer->next.clLinkProgram(context, device_count, devices, options, part_count, parts,
                                     notify, user_data, code);
  });
  if (program != nullptr) quietly([&] { layer->programs.add_linked(program, inputs, options); });
  return program;
}

// Makes the call that builds or compiles a program, once `read` has scanned that.
template <typename Read, typename Call>
cl_int with_scan(cl_program program, Read read, Call call) {
  const auto or_forget = [&](auto step) {
    runtime::or_else(step, [&] { quietly([&] { layer->programs.forget(program); }); });
  };
  Programs::Change change;
  or_forget([&] { change = read(); });
  const cl_int code = timed(change.sources ? Step::source : Step::binary, call, change);
  or_forget([&] { layer->programs.after_build(program, change, code); });
  return code;
}

cl_int CL_API_CALL build(cl_program program, cl_uint count, const cl_device_id* devices,
                         const char* options, void(CL_CALLBACK* notify)(cl_program, void*),
                         void* user_data) {
  const cl_int code = with_scan(
      program, [&] { return layer->programs.before_build(program, count, devices, options); },
      [&] {
        return layer->next.clBuildProgram(program, count, devices, options, notify, user_data);
      });
  // The binary that the program has cached is like this one, so it is known from now on. With a
  // callback, the build may still be running, or the program gone.
  if (layer->mode.wants_source && code == CL_SUCCESS && notify == nullptr) {
    quietly([&] { layer->programs.remember_own_binaries(program); });
  }
  return code;
}

cl_int CL_API_CALL compile(cl_program program, cl_uint count, const cl_device_id* devices,
                           const char* options, cl_uint header_count, const cl_program* headers,
                           const char** header_names, void(CL_CALLBACK* notify)(cl_program, void*),
                           void* user_data) {
  return with_scan(
      program,
      [&] {
        return layer->programs.before_compile(program, count, devices, options,
                                              {header_count, headers, header_names});
      },
      [&] {
        return layer->next.clCompileProgram(program, count, devices, options, header_count, headers,
                                            header_names, notify, user_data);
      });
}

cl_int CL_API_CALL program_info(cl_program program, cl_program_info key, std::size_t size,
                                void* value, std::size_t* size_ret) {
  const auto call = [&] {
    return layer->next.clGetProgramInfo(program, key, size, value, size_ret);
  };
  // PoCL compiles all of a program's kernels to answer these.
  const bool is_of_binaries = key == CL_PROGRAM_BINARY_SIZES || key == CL_PROGRAM_BINARIES;
  const cl_int code = is_of_binaries ? timed(Step::query, call) : call();
  // Only `ndfit run` may write a program's source to the disk.
  if (code == CL_SUCCESS && key == CL_PROGRAM_BINARIES && value != nullptr &&
      layer->ledger != nullptr) {
    quietly(
        [&] { layer->programs.remember_binaries(program, static_cast<unsigned char**>(value)); });
  }
  return code;
}

cl_int CL_API_CALL context_info(cl_context context, cl_context_info key, std::size_t size,
                                void* value, std::size_t* size_ret) {
  const cl_int code = layer->next.clGetContextInfo(context, key, size, value, size_ret);
  if (code != CL_SUCCESS || key != CL_CONTEXT_REFERENCE_COUNT || value == nullptr) return code;
  cl_uint count = 0;
  std::memcpy(&count, value, sizeof count);
  quietly([&] { count -= std::min(layer->programs.references_to(context), count - 1); });
  std::memcpy(value, &count, sizeof count);
  return code;
}

}  // namespace

void hook_programs(OpenCl& table, Layer& new_layer) {
  layer = &new_layer;
  table.clCreateProgramWithSource = [](auto... arguments) {
    return noting_source(layer->next.clCreateProgramWithSource(arguments...));
  };
  table.clCreateProgramWithIL = [](auto... arguments) {
    return noting_source(layer->next.clCreateProgramWithIL(arguments...));
  };
  table.clCreateProgramWithBinary = create_from_binaries;
  table.clBuildProgram = build;
  table.clCompileProgram = compile;
  table.clLinkProgram = link_parts;
  table.clGetProgramInfo = program_info;
  table.clGetContextInfo = context_info;
}

}  // namespace ndfit::layer
