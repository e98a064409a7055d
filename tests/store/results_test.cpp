#include "store/results.hpp"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "support/temp_dir.hpp"
#include "support/test.hpp"

namespace ndfit::test {
namespace {

struct Store {
  void save(std::size_t size, std::size_t local = 64) const {
    results.save({key, {size, {local, 1, 1}, 1.5}});
  }
  std::size_t count() const { return results.load(key).shapes.size(); }

  // Its exit status is 1 if the action throws.
  template <typename Action>
  static pid_t in_child(Action action) {
    const pid_t child = fork();
    if (child != 0) return child;
    try {
      action();
    } catch (const std::exception&) {
      _exit(1);
    }
    _exit(0);
  }

  static int status_of(pid_t child) {
    int status = 0;
    waitpid(child, &status, 0);
    return status;
  }

  TempDir dir;
  store::Results results{dir.path()};
  store::Key key{"chip", 2, "3.1", "k", "00000000000000ab"};
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(stored_results, Store)

BOOST_AUTO_TEST_CASE(a_result_comes_back_whole_whether_or_not_a_shape_won) {
  for (const Extent& local : {Extent{128, 2, 1}, Extent{}}) {
    results.save({key, {{1024, 131}, local, 1.5}});
    BOOST_TEST_REQUIRE(count() == 1);
    const planner::TunedShape found = results.load(key).shapes[0];
    BOOST_TEST((found.local == local && found.speedup == 1.5 && !found.twin));
  }
}

BOOST_AUTO_TEST_CASE(a_twins_win_comes_back_whole_for_each_given_local_size) {
  planner::TunedShape won{16384, {64, 1, 1}, 4};
  won.twin = {{1024, 1, 1}, TwinForm::passes};
  results.save({key, won});
  won.given_local = {128, 1, 1};
  results.save({key, won});

  const planner::TunedShapes loaded = results.load(key);
  for (const Extent& given : {Extent{}, won.given_local}) {
    const planner::TunedShape* found = loaded.match(won.range, given, nullptr).shape;
    BOOST_TEST_REQUIRE(found != nullptr);
    BOOST_TEST((found->twin == won.twin && found->local == won.local));
    BOOST_TEST((found->given_local == given));
  }
}

BOOST_AUTO_TEST_CASE(results_for_other_arguments_stand_side_by_side) {
  planner::TunedShape shape{{1024, 1024}, {64, 1, 1}};
  using Values = std::vector<std::vector<std::int32_t>>;
  for (const Values& values : {Values{{1}, {1024}}, Values{{1024}, {1}}, Values{{1, 2}, {}}}) {
    shape.conditions = {values};
    results.save({key, shape});
  }
  const auto shapes = results.load(key).shapes;
  BOOST_TEST(shapes.size() == 2);
  BOOST_TEST(std::any_of(shapes.begin(), shapes.end(), [&](const planner::TunedShape& each) {
    return each.conditions.value().values == shape.conditions->values;
  }));
}

BOOST_AUTO_TEST_CASE(a_file_of_format_1_opens_as_people_save_it) {
  std::filesystem::create_directories(dir / "tuned/2c7f7cf393555fa8");
  dir.write("tuned/2c7f7cf393555fa8/1024x131.json",
            "\xEF\xBB\xBF{\r\n"
            R"("format": "ndfit-tuned", "format_version": 1, "device": "chip", "compute_units": 2,
               "driver_version": "3.1", "kernel": "k", "source_digest": "00000000000000ab",
               "size": [1024, 131], "local": [128, 2], "speedup": 1.25})");
  const auto shapes = results.load(key).shapes;
  BOOST_TEST_REQUIRE(shapes.size() == 1);
  BOOST_TEST(to_text(shapes[0].range.size, shapes[0].range.dims) == "1024x131");
  BOOST_TEST(to_text(shapes[0].local, 3) == "128x2x1");
}

BOOST_AUTO_TEST_CASE(another_driver_device_or_kernel_inherits_nothing) {
  save(1000);
  for (const auto field : {&store::Key::device, &store::Key::driver_version, &store::Key::kernel,
                           &store::Key::source_digest}) {
    store::Key other = key;
    other.*field += '1';
    BOOST_TEST(results.load(other).shapes.empty());
  }
  BOOST_TEST(count() == 1);
}

BOOST_AUTO_TEST_CASE(a_new_result_replaces_only_that_of_its_size) {
  save(1000);
  save(1001);
  save(1001, 32);
  BOOST_TEST(count() == 2);
  BOOST_TEST(results.load(key).shapes.back().local[0] == 32);
  BOOST_TEST(results.clear() == 2);
  BOOST_TEST(count() == 0);
}

BOOST_AUTO_TEST_CASE(a_damaged_or_newer_file_is_skipped_and_left_in_place) {
  for (const std::string& text :
       {std::string("{\"format\": \"ndfit-tu"), std::string(60000, '['),
        std::string(R"({"format": "ndfit-tuned", "format_version": 4})")}) {
    save(1000);
    const std::string name = results.list().back().path.lexically_relative(dir.path());
    dir.write(name, text);
    BOOST_TEST(count() == 0);
    save(1000);
    BOOST_TEST(count() == 1);
    results.clear();
    BOOST_TEST(dir.read(name) == text);
  }
}

BOOST_AUTO_TEST_CASE(sixteen_writers_at_once_lose_nothing) {
  std::array<pid_t, 16> children{};
  for (std::size_t i = 0; i < children.size(); ++i) {
    children[i] = in_child([&] {
      for (int round = 0; round < 10; ++round) {
        save(3);
        save(std::size_t{64} << i);
      }
    });
  }
  for (const pid_t child : children) BOOST_TEST(status_of(child) == 0);
  BOOST_TEST(count() == 17);
  BOOST_TEST(results.list().size() == 17);
}

// A limit on file size stops a write midway: with a kill, or as a full disk does.
BOOST_AUTO_TEST_CASE(a_kill_or_a_full_disk_during_a_write_keeps_the_earlier_result) {
  save(1000);
  for (const auto handler : {SIG_DFL, SIG_IGN}) {
    BOOST_TEST(status_of(in_child([&] {
                 const rlimit none{0, 0};
                 const rlimit few_bytes{40, 40};
                 setrlimit(RLIMIT_CORE, &none);
                 setrlimit(RLIMIT_FSIZE, &few_bytes);
                 std::signal(SIGXFSZ, handler);
                 save(1000, 32);
               })) != 0);
    BOOST_TEST(results.list().size() == 1);
    BOOST_TEST(results.load(key).shapes.at(0).local[0] == 64);
  }
}

BOOST_AUTO_TEST_CASE(a_folder_that_cannot_be_made_is_empty_and_refuses_writes) {
  const store::Results blocked(dir.write("file", ""));
  BOOST_TEST(blocked.load(key).shapes.empty());
  BOOST_CHECK_THROW(blocked.save({key, {1000, {64, 1, 1}}}), std::system_error);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ndfit::test
