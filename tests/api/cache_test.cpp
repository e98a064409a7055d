#include <atomic>
#include <csignal>
#include <set>
#include <thread>

#include "fake_library.hpp"
#include "support/temp_dir.hpp"

namespace {

std::atomic<long> allocations{0};

}  // namespace

// The linker sends the library's calls of operator new here.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" void* __real__Znwm(std::size_t size);
extern "C" void* __wrap__Znwm(std::size_t size) {
  ++allocations;
  return __real__Znwm(size);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace ndfit::test {

BOOST_FIXTURE_TEST_SUITE(caches, FakeLibrary)

BOOST_AUTO_TEST_CASE(a_known_kernel_allocates_nothing_once_the_plan_cache_is_full) {
  driver.records = false;
  const long at_start = allocations;
  for (std::size_t size = 1; size < 20000; ++size) enqueue({size, 61});
  const long when_known = allocations;
  for (std::size_t size = 1; size < 20000; ++size) enqueue({size, 67});
  const long at_end = allocations;
  BOOST_TEST(when_known > at_start);
  BOOST_TEST(at_end == when_known);
}

BOOST_AUTO_TEST_CASE(a_known_kernel_with_an_include_allocates_nothing_after_a_pause) {
  driver.records = false;
  program.source = "#include <ndfit/guard.cl>\n" + program.source;
  program.options = "-I \"" NDFIT_SOURCE_DIR "/include\"";
  BOOST_TEST(plan(kPrime).strategy == Strategy::split);
  enqueue(kPrime);
  const long when_known = allocations;
  for (int i = 0; i < 3; ++i) {
    std::this_thread::sleep_for(std::chrono::milliseconds(2));  // Long enough for a rebuild.
    enqueue(kPrime);
  }
  const long at_end = allocations;
  BOOST_TEST(at_end == when_known);
}

BOOST_AUTO_TEST_CASE(a_new_kernel_at_an_old_address_gets_its_own_verdict) {
  program.source += "kernel void j() { barrier(0); }";
  BOOST_TEST(plan(kPrime).strategy == Strategy::split);
  kernel.name = "j";
  BOOST_TEST(plan(kPrime).strategy == Strategy::plain);
  BOOST_TEST(program.references == 2, "the program's address must not be reusable");
}

BOOST_AUTO_TEST_CASE(a_rebuild_with_other_options_gets_a_new_verdict) {
  program.source = "kernel void k(global int* a) { a[ID(0)] = 1; }";
  program.options = std::string(5000, ' ') + "-DID=get_global_id";
  BOOST_TEST(plan(kPrime).strategy == Strategy::split);
  program.options = std::string(5000, ' ') + "-DID=get_group_id ";
  BOOST_TEST(plan(kPrime).strategy == Strategy::plain);
}

BOOST_AUTO_TEST_CASE(an_include_is_trusted_only_if_older_than_the_process) {
  program.source = "#include <ndfit/guard.cl>\n" + program.source;
  program.options = "-I \"" NDFIT_SOURCE_DIR "/include\"";
  BOOST_TEST(plan(kPrime).strategy == Strategy::split);

  const TempDir dir;
  std::this_thread::sleep_for(std::chrono::milliseconds(20));  // a tick of the file system's clock
  program.options = "-include " + dir.write("new.h", "");
  BOOST_TEST(plan(kPrime).reason == Reason::unknown_kernel);
}

BOOST_AUTO_TEST_CASE(released_programs_are_let_go) {
  for (int i = 0; i < 10000; ++i) {
    kernel.program = &more_programs.emplace_back();
    plan(kPrime);
    --kernel.program->references;
  }
  const auto held = [&] {
    return std::count_if(more_programs.begin(), more_programs.end(),
                         [](const FakeProgram& each) { return each.references != 0; });
  };
  BOOST_TEST(held() == 1);
  engine.release_objects();
  BOOST_TEST(held() == 0);
}

BOOST_AUTO_TEST_CASE(a_kernel_of_a_forgotten_program_is_unknown_but_gets_its_range) {
  program.references = 0;
  kernel.last_parameter = "n";
  BOOST_TEST(plan(kPrime).reason == Reason::unknown_kernel);
  enqueue(kPrime);
  BOOST_TEST(kernel.guard.size_low[0] == 0);
  BOOST_TEST(!driver.launches.back().has_local);

  kernel.last_parameter = "ndfit_range";  // another kernel at the same address
  enqueue(kPrime);
  BOOST_TEST(kernel.guard.size_low[0] == kPrime.size[0]);
  BOOST_TEST(driver.launches.size() == 2);
  BOOST_TEST(plan(kPrime).global[0] == kPrime.size[0], "with no source, it must not be padded");
}

BOOST_AUTO_TEST_CASE(programs_in_use_are_held_up_to_a_limit) {
  std::size_t held = 0;
  for (int i = 0; i < 1000; ++i) {
    kernel.program = &more_programs.emplace_back();
    plan(kPrime);
  }
  for (const FakeProgram& each : more_programs) held += each.references - 1;
  BOOST_TEST(held == api::KernelCache::kMaxPrograms);
}

BOOST_AUTO_TEST_CASE(pocl_is_asked_to_compile_a_bounded_number_of_shapes) {
  driver.become_pocl();
  kernel.max_items = 1024;
  const auto shapes_after = [&](int repeats) {
    std::set<Extent> shapes;
    for (std::size_t size = 3; size < 3000; ++size) {
      for (int i = 0; i < repeats; ++i) {
        const LaunchPlan chosen = plan({size, 5003 - size});
        // The program would pay for the driver's own shapes without ndfit too.
        if (repeats > 1 && chosen.strategy == Strategy::plain) continue;
        for (const Piece& piece : Pieces(chosen)) shapes.insert(piece.local);
      }
    }
    return shapes.size();
  };
  BOOST_TEST(shapes_after(1) <= 11 + 6 + 11,
             "the menu, the first two sizes, and one for each octave");
  BOOST_TEST(shapes_after(2) <= 11 + 32);
}

BOOST_AUTO_TEST_CASE(with_learning_off_a_launch_always_gets_the_same_shape) {
  runtime::Settings settings;
  settings.may_use_history = false;
  FakeLibrary fixed(settings);
  fixed.driver.become_pocl();
  for (std::size_t size = 1000; size < 1200; ++size) {
    const LaunchPlan first = fixed.plan({size, 333});
    const LaunchPlan second = fixed.plan({size, 333});
    BOOST_TEST_REQUIRE((first.strategy == second.strategy && first.local == second.local));
  }
}

BOOST_AUTO_TEST_CASE(with_relaxed_maths_a_shape_never_depends_on_earlier_launches) {
  const auto shapes = [](bool has_history) {
    FakeLibrary rig;
    rig.driver.become_pocl();
    rig.program.options = "-cl-fast-relaxed-math";
    for (std::size_t size = 900001; has_history && size < 900100; ++size) rig.plan(size);
    std::vector<std::pair<Strategy, Extent>> found;
    for (const std::size_t size : {1000003, 4093, 1 << 20, 1000003, 65537, 4093, 999000}) {
      const LaunchPlan each = rig.plan(size);
      found.emplace_back(each.strategy, each.local);
    }
    return found;
  };
  const auto fresh = shapes(false);
  BOOST_TEST(fresh[0].first == Strategy::split);
  BOOST_TEST((fresh[0] == fresh[3] && fresh[1] == fresh[5]));
  BOOST_TEST((fresh == shapes(true)));
}

// PoCL aborts if it cannot wait for its linker.
BOOST_AUTO_TEST_CASE(a_process_that_ignores_sigchld_is_asked_for_no_new_compile) {
  driver.become_pocl();
  const auto earlier = std::signal(SIGCHLD, SIG_IGN);
  const Strategy while_ignored = plan(kPrime).strategy;
  std::signal(SIGCHLD, earlier);
  BOOST_TEST(while_ignored == Strategy::plain);
  BOOST_TEST(plan(1000003).strategy == Strategy::split);
}

BOOST_AUTO_TEST_CASE(a_window_that_moves_is_planned_once) {
  plan(offset_by(kPrime, {1, 0, 0}));
  const long before = allocations;
  for (std::size_t offset = 2; offset < 5000; ++offset) {
    const LaunchPlan moved = plan(offset_by(kPrime, {offset, 0, 0}));
    const bool is_in_place = moved.pieces[0].offset[0] == offset &&
                             moved.pieces[1].offset[0] == offset + moved.pieces[0].global[0];
    if (!is_in_place) BOOST_FAIL("the pieces are not at offset " << offset);
  }
  const long after = allocations;
  BOOST_TEST(after == before);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ndfit::test
