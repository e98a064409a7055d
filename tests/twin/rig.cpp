#include "twin/rig.hpp"

#include "device/driver_spy.hpp"
#include "twin/rewrite.hpp"

namespace ndfit::test {
namespace {

using runtime::check;

TwinRig* rig = nullptr;
thread_local Extent latest_size{};

std::string source_of(cl_program program) {
  return runtime::query_text(rig->driver.clGetProgramInfo, program, CL_PROGRAM_SOURCE);
}

bool is_twin(cl_program program) {
  return source_of(program).find("/* Added by ndfit.") != std::string::npos;
}

TwinForm form_of(cl_kernel kernel) {
  const auto name =
      runtime::query_text(rig->driver.clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME);
  for (const TwinForm form : kTwinForms) {
    if (name == twin::kernel_name(form)) return form;
  }
  return TwinForm::none;
}

runtime::OpenCl spying_on(TwinRig& new_rig) {
  rig = &new_rig;
  runtime::OpenCl table = rig->driver;
  table.clCreateProgramWithSource = [](auto... arguments) {
    cl_program program = rig->driver.clCreateProgramWithSource(arguments...);
    if (is_twin(program)) ++rig->twins_created;
    return program;
  };
  table.clReleaseProgram = [](cl_program program) {
    const bool counts = is_twin(program);
    const cl_int code = rig->driver.clReleaseProgram(program);
    if (counts) ++rig->twins_released;
    return code;
  };
  table.clBuildProgram = [](cl_program program, auto... rest) {
    if (!is_twin(program)) return rig->driver.clBuildProgram(program, rest...);
    ++rig->twin_builds;
    rig->latest_source = source_of(program);
    cl_int code = rig->before_twin_build ? rig->before_twin_build() : CL_SUCCESS;
    if (code == CL_SUCCESS) code = rig->driver.clBuildProgram(program, rest...);
    if (rig->after_twin_build) rig->after_twin_build();
    return code;
  };
  table.clEnqueueNDRangeKernel = [](cl_command_queue queue, cl_kernel kernel, cl_uint dims,
                                    const std::size_t* offset, const std::size_t* global,
                                    const std::size_t* local, auto... rest) {
    if (rig->before_any_launch) rig->before_any_launch(local);
    if (rig->error_of_any_launch != CL_SUCCESS) return rig->error_of_any_launch;
    if (const TwinForm form = form_of(kernel); form != TwinForm::none) {
      if (const cl_int code = rig->before_twin_launch ? rig->before_twin_launch() : 0) return code;
      ++rig->twin_launches;
      rig->latest_form = form;
      if (form == TwinForm::guarded && !std::equal(global, global + dims, latest_size.begin())) {
        ++rig->padded_twin_launches;
      }
    }
    return rig->driver.clEnqueueNDRangeKernel(queue, kernel, dims, offset, global, local, rest...);
  };
  table.clGetExtensionFunctionAddress = [](const char*) -> void* { return nullptr; };
  // Every extension seems to be there.
  table.clGetExtensionFunctionAddressForPlatform = [](auto...) -> void* { return rig; };
  return table;
}

}  // namespace

runtime::Settings with_twins(runtime::TwinUse use) {
  runtime::Settings settings;
  settings.twins = use;
  return settings;
}

runtime::Settings forcing(TwinForm form, bool with_constants) {
  runtime::Settings settings = with_twins(runtime::TwinUse::always);
  settings.forced_form = form;
  settings.forces_constants = with_constants;
  return settings;
}

TwinRig::TwinRig(const runtime::Settings& settings, ledger::Ledger* ledger)
    : driver(driver_of(session.context())),
      layer(spying_on(*this), settings, ledger),
      cl(layer::table_through(layer)) {}

Owned<cl_program> TwinRig::build(const std::string& source, const std::string& options) const {
  const char* text = source.c_str();
  Owned program(cl.clCreateProgramWithSource(session.context(), 1, &text, nullptr, nullptr),
                cl.clReleaseProgram);
  if (cl.clBuildProgram(program.get(), 0, nullptr, options.c_str(), nullptr, nullptr) != 0) {
    throw host::BuildError(session.build_log(program.get()) + source);
  }
  return program;
}

Owned<cl_kernel> TwinRig::kernel_of(cl_program program) const {
  cl_int code = CL_SUCCESS;
  Owned kernel(cl.clCreateKernel(program, "k", &code), cl.clReleaseKernel);
  check(code);
  return kernel;
}

Owned<cl_kernel> TwinRig::kernel(const std::string& source, const std::string& options) const {
  return kernel_of(build(source, options).get());
}

Owned<cl_mem> TwinRig::zeros(std::size_t count) const {
  std::vector<cl_uint> values(count);
  return runtime::create(cl.clReleaseMemObject, cl.clCreateBuffer, session.context(),
                         CL_MEM_COPY_HOST_PTR, count * sizeof(cl_uint), values.data());
}

cl_int TwinRig::enqueue(cl_kernel kernel, const Range& range, cl_event* event) const {
  latest_size = range.size;
  return cl.clEnqueueNDRangeKernel(session.queue(), kernel, range.dims, range.offset.data(),
                                   range.size.data(), local_or_null(), 0, nullptr, event);
}

std::vector<cl_uint> TwinRig::output(cl_kernel kernel, const Range& range, std::size_t count,
                                     Way way) const {
  const auto out = zeros(count);
  set(kernel, 0, out.get());
  check(way == Way::through_layer ? enqueue(kernel, range)
                                  : driver.clEnqueueNDRangeKernel(
                                        session.queue(), kernel, range.dims, range.offset.data(),
                                        range.size.data(), local_or_null(), 0, nullptr, nullptr));
  return session.read<cl_uint>(out.get());
}

bool TwinRig::twin_agrees(cl_kernel kernel, const Range& range, std::size_t count) const {
  const int launches_before = twin_launches;
  return output(kernel, range, count) == output(kernel, range, count, Way::plain_call) &&
         twin_launches == launches_before + 1;
}

}  // namespace ndfit::test
