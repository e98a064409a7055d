// An OpenCL program that knows nothing of ndfit, and spends its time in one way:
//
//   busy_app HABIT COUNT [ITEMS ROUNDS [LOCAL]]
//
// It prints the milliseconds that the habit took by its own clock, and checks its results.
#include <algorithm>
#include <cstdio>
#include <functional>
#include <future>
#include <thread>

#include "host/session.hpp"
#include "tuning/timing.hpp"

namespace {

using ndfit::host::Owned;
using ndfit::runtime::check;

constexpr const char* kSource = R"(
uint churn(uint x, uint rounds) {
  for (uint i = 0; i < rounds; ++i) x = x * 1664525 + (x >> 7) + i;
  return x;
}
kernel void spin(global uint2* out, uint rounds) {
  const size_t i = get_global_id(0);
  out[i] = (uint2)(out[i].x + 1, churn(i, rounds));
}
kernel void spin_in_groups(global uint2* out, uint rounds) {
  const size_t i = get_global_id(0);
  out[i] = (uint2)(out[i].x + 1, churn(get_local_id(0), rounds));
}
)";

constexpr std::size_t kLargeBytes = std::size_t{64} << 20;

struct App {
  void launch(cl_command_queue queue, cl_event gate = nullptr) {
    check(clEnqueueNDRangeKernel(queue, kernel.get(), 1, nullptr, &items,
                                 local != 0 ? &local : nullptr, gate != nullptr ? 1 : 0,
                                 gate != nullptr ? &gate : nullptr, nullptr));
    ++launches;
  }
  void launch() { launch(session.queue()); }

  // It launches behind a user event, which it sets only afterwards.
  void launch_gated(bool through_marker) {
    const Owned gate(clCreateUserEvent(session.context(), nullptr), clReleaseEvent);
    cl_event handle = gate.get();
    cl_event marker = nullptr;
    if (through_marker) check(clEnqueueMarkerWithWaitList(session.queue(), 1, &handle, &marker));
    const Owned owner(marker, clReleaseEvent);
    launch(session.queue(), through_marker ? nullptr : handle);
    check(clSetUserEventStatus(handle, CL_COMPLETE));
  }

  // It launches while another thread is in a blocking read, behind a kernel of one work-item.
  void launch_beside_reader() {
    const auto blocker = session.kernel(kSource, "spin");
    const auto word = session.buffer(std::vector<cl_uint2>(1));
    ndfit::host::set_arguments(blocker.get(), word.get(), cl_uint{10'000'000});
    check(clEnqueueTask(session.queue(), blocker.get(), 0, nullptr, nullptr));
    auto reader = std::async(std::launch::async, [&] { session.read<cl_uint2>(word.get()); });
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    launch();
    reader.get();
  }

  bool has_run_each_item_once_a_launch() const {
    const auto values = session.read<cl_uint2>(out.get());
    return std::all_of(values.begin(), values.end(),
                       [&](const cl_uint2& value) { return value.s[0] == launches; });
  }

  std::string kernel_name;
  std::size_t items;
  std::size_t local;
  ndfit::host::Session session{};
  Owned<cl_kernel> kernel = session.kernel(kSource, kernel_name);
  Owned<cl_mem> out = session.buffer(std::vector<cl_uint2>(items));
  cl_uint launches = 0;
};

std::function<void()> turn_of(const std::string& habit, App& app) {
  const ndfit::host::Session& session = app.session;
  if (habit == "launches" || habit == "grouped" || habit == "crash") return [&] { app.launch(); };
  if (habit == "gated") return [&] { app.launch_gated(/*through_marker=*/false); };
  if (habit == "held") return [&] { app.launch_gated(/*through_marker=*/true); };
  if (habit == "reader") return [&] { app.launch_beside_reader(); };
  if (habit == "builds") return [&] { session.build(kSource); };
  if (habit == "waits") {
    return [&] {
      app.launch();
      session.finish();
    };
  }
  if (habit == "tiny") {
    return [&, value = std::vector<cl_uint>(1)]() mutable { session.read(app.out.get(), value); };
  }
  if (habit == "sleeps") return [] { std::this_thread::sleep_for(std::chrono::milliseconds(100)); };

  if (habit == "overlaps") {
    return [&] {  // The host builds while the device runs.
      app.launch();
      check(clFlush(session.queue()));
      session.build(kSource);
      session.finish();
    };
  }
  if (habit != "transfers") throw std::runtime_error("there is no habit " + habit);
  const auto large = std::make_shared<Owned<cl_mem>>(session.buffer(kLargeBytes));
  const auto bytes = std::make_shared<std::vector<char>>(kLargeBytes, 1);
  return [&session, large, bytes] {
    session.write(large->get(), *bytes);
    session.read(large->get(), *bytes);
  };
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv, argv + argc);
  const auto number = [&](std::size_t i, std::size_t if_missing) {
    return i < words.size() ? std::stoul(words[i]) : if_missing;
  };
  const std::string& habit = words.at(1);
  App app{habit == "grouped" ? "spin_in_groups" : "spin", number(3, 64), number(5, 0)};

  // The first launch is short, and pays for any compile.
  ndfit::host::set_arguments(app.kernel.get(), app.out.get(), cl_uint{1});
  app.launch();
  app.session.finish();
  ndfit::host::set_arguments(app.kernel.get(), app.out.get(), static_cast<cl_uint>(number(4, 1)));

  const auto turn = turn_of(habit, app);
  const double ms = ndfit::tuning::wall_ms([&] {
    for (std::size_t i = number(2, 1); i > 0; --i) turn();
    app.session.finish();
  });
  if (habit == "crash") {
    app.launch();
    std::abort();
  }
  std::printf("%.3f\n", ms);
  return app.has_run_each_item_once_a_launch() ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
