#include "fake_library.hpp"
#include "source/embedded.hpp"

namespace ndfit::test {
namespace {

constexpr Range kRagged{1031, 1033, 1039};

bool overlap(const Piece& a, const Piece& b) {
  for (unsigned d = 0; d < 3; ++d) {
    if (std::max(a.offset[d], b.offset[d]) >=
        std::min(a.offset[d] + a.global[d], b.offset[d] + b.global[d])) {
      return false;
    }
  }
  return true;
}

bool runs_an_item_twice(const std::vector<FakeLaunch>& launches) {
  for (std::size_t i = 0; i < launches.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      if (overlap(launches[i].piece, launches[j].piece)) return true;
    }
  }
  return false;
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(faults, FakeLibrary)

BOOST_AUTO_TEST_CASE(whichever_piece_is_refused_each_item_runs_once) {
  const unsigned pieces = plan(kRagged).piece_count;
  BOOST_TEST_REQUIRE(pieces > 1);
  for (unsigned refused = 0; refused < pieces; ++refused) {
    FakeLibrary fresh;
    fresh.driver.answer = [&](const FakeLaunch&, unsigned attempt) {
      return attempt == refused ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
    };
    BOOST_TEST(fresh.enqueue(kRagged) == CL_SUCCESS);
    BOOST_TEST(fresh.driver.items_run() == volume(kRagged.size));
    BOOST_TEST(!runs_an_item_twice(fresh.driver.launches));
  }
}

BOOST_AUTO_TEST_CASE(a_driver_that_stops_midway_gives_its_error_and_no_event) {
  driver.properties = CL_QUEUE_PROFILING_ENABLE;
  driver.answer = [](const FakeLaunch&, unsigned attempt) {
    return attempt > 0 ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS;
  };
  cl_event event = nullptr;
  BOOST_TEST(enqueue(kPrime, &event) == CL_OUT_OF_HOST_MEMORY);
  BOOST_TEST(event == nullptr);
  BOOST_TEST(driver.launches.size() == 1);
  BOOST_TEST(driver.events.at(0).references == 0);
}

BOOST_AUTO_TEST_CASE(the_error_is_that_of_the_plain_call) {
  driver.answer = [](const FakeLaunch& launch, unsigned) {
    return launch.has_local ? CL_OUT_OF_RESOURCES : CL_INVALID_KERNEL_ARGS;
  };
  BOOST_TEST(enqueue(kPrime) == CL_INVALID_KERNEL_ARGS);
}

BOOST_AUTO_TEST_CASE(a_wait_count_with_no_list_reaches_the_driver_once) {
  BOOST_TEST(engine.enqueue({driver.queue(), kernel.handle(), 1, nullptr, kPrime.size.data(),
                             nullptr, 1, nullptr, nullptr}) == CL_INVALID_EVENT_WAIT_LIST);
  BOOST_TEST(driver.attempts == 1);
}

BOOST_AUTO_TEST_CASE(an_empty_range_gets_the_drivers_own_answer) {
  for (const cl_int answer : {CL_SUCCESS, CL_INVALID_GLOBAL_WORK_SIZE}) {
    driver.answer = [answer](const FakeLaunch& launch, unsigned) {
      return launch.has_local ? CL_INVALID_VALUE : answer;
    };
    BOOST_TEST(enqueue({1194877, 0}) == answer);
  }
  BOOST_TEST(driver.attempts == 2);
}

BOOST_AUTO_TEST_CASE(a_size_refused_for_its_registers_is_halved_until_it_fits) {
  driver.answer = [](const FakeLaunch& launch, unsigned) {
    return volume(launch.piece.local) > 64 ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
  };
  for (int i = 0; i < 3; ++i) BOOST_TEST(enqueue(kPrime) == CL_SUCCESS);
  BOOST_TEST(driver.items_run() == 3 * kPrime.size[0]);
  BOOST_TEST(plan(kPrime).local[0] == 64);
}

BOOST_AUTO_TEST_CASE(a_refused_padding_leaves_the_guard_open_for_the_plain_call) {
  program.source = source::template_source("map_1d");
  kernel.name = "map_1d";
  driver.answer = [&](const FakeLaunch& launch, unsigned) {
    BOOST_TEST(kernel.guard.last_id[0] == (launch.has_local ? 1194876 : CL_UINT_MAX));
    return launch.has_local ? CL_INVALID_WORK_GROUP_SIZE : CL_SUCCESS;
  };
  BOOST_TEST(enqueue(kPrime) == CL_SUCCESS);
  BOOST_TEST(driver.items_run() == kPrime.size[0]);
}

BOOST_AUTO_TEST_CASE(a_plan_that_buffers_depend_on_never_falls_back) {
  program.source = source::template_source("reduce_sum");
  kernel.name = "reduce_sum";
  kernel.last_parameter = "ndfit_range";
  driver.answer = [](const FakeLaunch&, unsigned) { return CL_OUT_OF_RESOURCES; };
  BOOST_TEST(launch(plan(991)) == CL_OUT_OF_RESOURCES);
  BOOST_TEST(driver.attempts == 1);
}

BOOST_AUTO_TEST_CASE(another_kernels_plan_is_refused) {
  const LaunchPlan split = plan(kPrime);
  more_programs.push_back({"kernel void k() { get_global_size(0); }"});
  kernel.program = &more_programs.back();
  BOOST_TEST(launch(split) == CL_INVALID_VALUE);
  BOOST_TEST(driver.attempts == 0);
}

BOOST_AUTO_TEST_CASE(the_limits_of_kernel_and_dimensions_are_kept) {
  for (const std::size_t limit : {128, 1}) {
    FakeLibrary fresh;
    fresh.kernel.max_items = limit;
    fresh.driver.max_items_per_dim = {32, 2, 1};
    BOOST_TEST(fresh.enqueue(kRagged) == CL_SUCCESS);
    for (const FakeLaunch& each : fresh.driver.launches) {
      const Extent& local = each.piece.local;
      BOOST_TEST((volume(local) <= limit && local[0] <= 32 && local[1] <= 2 && local[2] == 1));
    }
  }
}

BOOST_AUTO_TEST_CASE(nvidia_gets_no_offset_past_31_bits_and_no_more_than_65535_rows_of_groups) {
  BOOST_TEST(enqueue(3000000019) == CL_SUCCESS);
  BOOST_TEST(enqueue({2, 5000011}) == CL_SUCCESS);
  BOOST_TEST(driver.launches.size() == 4);
  for (const FakeLaunch& each : driver.launches) {
    BOOST_TEST(each.piece.offset[0] <= 0x7fffffffU);
    BOOST_TEST(groups_per_dim(each.piece)[1] <= 65535);
  }
}

BOOST_AUTO_TEST_CASE(non_uniform_groups_are_used_where_device_and_program_allow) {
  driver.version = "OpenCL 2.0";
  BOOST_TEST(plan(kPrime).strategy == Strategy::split);
  program.options = "-cl-std=CL2.0";
  BOOST_TEST(enqueue(kPrime) == CL_SUCCESS);
  BOOST_TEST_REQUIRE(driver.launches.size() == 1);
  BOOST_TEST(driver.launches[0].piece.local[0] >= 64);
}

BOOST_AUTO_TEST_CASE(when_disabled_it_makes_the_plain_call) {
  runtime::Settings settings;
  settings.disabled = true;
  FakeLibrary disabled(settings);
  disabled.enqueue(kPrime);
  BOOST_TEST(!disabled.driver.launches.at(0).has_local);
}

BOOST_AUTO_TEST_CASE(the_guard_is_left_open_whatever_becomes_of_a_padded_launch) {
  program.source = source::template_source("reduce_sum");
  kernel.name = "reduce_sum";
  kernel.last_parameter = "ndfit_range";
  for (const cl_int answer : {CL_SUCCESS, CL_OUT_OF_RESOURCES}) {
    driver.answer = [&](const FakeLaunch&, unsigned) {
      BOOST_TEST(kernel.guard.last_id[0] == 990);
      return answer;
    };
    BOOST_TEST(launch(plan(991)) == answer);
    BOOST_TEST(kernel.guard.last_id[0] == CL_UINT_MAX);
    BOOST_TEST(kernel.guard.is_open());
  }
}

BOOST_AUTO_TEST_CASE(a_plan_that_buffers_depend_on_never_gets_null_after_a_failure) {
  program.source = source::template_source("reduce_sum");
  kernel.name = "reduce_sum";
  kernel.last_parameter = "ndfit_range";
  const LaunchPlan padded = plan(991);
  const LaunchPlan exact = plan(4096);
  driver.runs_out_of_memory = true;
  const LaunchPlan failed = plan(4096);
  BOOST_TEST(launch(padded) == CL_OUT_OF_HOST_MEMORY);
  BOOST_TEST(launch(exact) == CL_SUCCESS);
  driver.runs_out_of_memory = false;
  BOOST_TEST(launch(failed) == CL_INVALID_VALUE);
  BOOST_TEST_REQUIRE(driver.launches.size() == 1);
  BOOST_TEST(driver.launches[0].piece.local[0] == exact.local[0]);
}

BOOST_AUTO_TEST_CASE(a_range_is_split_only_where_offsets_are_known_to_work) {
  const auto is_split = [](const char* platform, const char* version) {
    FakeLibrary fresh;
    fresh.driver.platform = platform;
    fresh.driver.version = version;
    fresh.enqueue(kPrime);
    return fresh.driver.launches.size() > 1;
  };
  BOOST_TEST(is_split("NVIDIA CUDA", "OpenCL 1.1 CUDA"));
  BOOST_TEST(!is_split("NVIDIA CUDA", "OpenCL 1.0 CUDA"));
  BOOST_TEST(!is_split("A driver that nobody has met", "OpenCL 1.2"));
}

BOOST_AUTO_TEST_CASE(amd_gets_no_more_than_65535_groups_in_y_or_z) {
  driver.platform = "AMD Accelerated Parallel Processing";
  for (const Range& range : {Range(257, 100003), Range(257, 1, 100003)}) enqueue(range);
  int reshaped = 0;
  for (const FakeLaunch& each : driver.launches) {
    if (!each.has_local) continue;
    ++reshaped;
    BOOST_TEST(std::max(groups_per_dim(each.piece)[1], groups_per_dim(each.piece)[2]) <= 65535);
  }
  BOOST_TEST(reshaped >= 2);
}

BOOST_AUTO_TEST_CASE(a_slice_that_fails_on_the_device_ends_the_launch_with_its_event) {
  runtime::Settings settings;
  settings.max_launch_ms = 0.1;
  FakeLibrary limited(settings);
  limited.driver.after_enqueue = [&] {
    if (limited.driver.events.size() == 2)
      limited.driver.events.back().status = CL_OUT_OF_RESOURCES;
  };
  cl_event event = nullptr;
  BOOST_TEST(limited.enqueue(1 << 28, &event) == CL_SUCCESS);
  BOOST_TEST_REQUIRE(limited.driver.launches.size() == 2);
  BOOST_TEST(event == limited.driver.launches[1].event);
  BOOST_TEST(
      (limited.driver.events[0].references == 0 && limited.driver.events[1].references == 1));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ndfit::test
