// Stored files are read inside other people's programs, on whatever stack those have.
#include <fcntl.h>
#include <pthread.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <climits>
#include <functional>
#include <random>

#include "store/files.hpp"
#include "store/format.hpp"
#include "store/known_binaries.hpp"
#include "store/results.hpp"
#include "support/temp_dir.hpp"
#include "support/test.hpp"
#include "system/linux/descriptor.hpp"

namespace ndfit::test {
namespace {

namespace fs = std::filesystem;

constexpr store::Format kFormat{"ndfit-test", 2, 3};

void on_small_stack(std::function<void()> action) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  const auto bytes = std::max<std::size_t>(32768, PTHREAD_STACK_MIN);
  BOOST_TEST_REQUIRE(pthread_attr_setstacksize(&attributes, bytes) == 0);
  const auto call = [](void* function) -> void* {
    (*static_cast<std::function<void()>*>(function))();
    return nullptr;
  };
  pthread_t thread{};
  BOOST_TEST_REQUIRE(pthread_create(&thread, &attributes, call, &action) == 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

std::string repeated(const std::string& part, std::size_t count) {
  std::string all;
  while (count-- > 0) all += part;
  return all;
}

template <typename Parse>
std::string refusal(Parse parse, const std::string& bytes) try {
  parse(bytes, kFormat);
  return "";
} catch (const store::BadFile& error) {
  return error.what();
}

// One known binary and one tuned result, whose files a test then damages.
struct Stored {
  Stored() {
    known.remember("binary", sources);
    results.save({key, {1000, {64, 1, 1}}});
    binary_file = "known/" + fs::directory_iterator(dir / "known")->path().filename().string();
    tuned_file = results.list().at(0).path.lexically_relative(dir.path());
  }

  std::size_t count_readable() const {
    std::size_t count = 0;
    on_small_stack(
        [&] { count = results.load(key).shapes.size() + (known.recall("binary") ? 1 : 0); });
    return count;
  }

  TempDir dir;
  source::Sources sources{"kernel void k() {}", {"-I", "a"}, {{"a/b.h", "int b;"}}};
  store::KnownBinaries known{dir / "known"};
  store::Results results{dir.path()};
  store::Key key{"chip", 2, "3.1", "k", "00000000000000ab"};
  std::string binary_file;
  std::string tuned_file;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(damaged_files, Stored)

BOOST_AUTO_TEST_CASE(nesting_and_absurd_lengths_are_skipped_on_a_small_stack) {
  BOOST_TEST(count_readable() == 2);
  const std::string huge(7, '\xFF');
  std::vector<std::string> contents{"", "\x9B\x0F" + huge, "\xBB\x80" + huge, "\x7B\x0F" + huge};
  // Arrays, maps, strings in parts and tags of CBOR, and then the arrays and objects of JSON.
  for (const char* opening :
       {"\x81", "\x9F", "\xA1\x60", "\xBF\x60", "\x7F", "\x5F", "\xC6", "[", "{\"a\":"}) {
    for (const std::size_t depth : {4, 32, 10000, 1000000}) {
      contents.push_back(repeated(opening, depth) + '\x01');
    }
  }
  contents.push_back(repeated("[", 32) + repeated("]", 32));
  contents.push_back(repeated("[", 30000) + repeated("]", 30000));
  for (const std::string& content : contents) {
    dir.write(binary_file, content);
    dir.write(tuned_file, content);
    BOOST_TEST(count_readable() == 0);
  }
  known.remember("binary", sources);
  BOOST_TEST(count_readable() == 1);
}

BOOST_AUTO_TEST_CASE(a_changed_byte_never_gives_other_sources) {
  const std::string whole = dir.read(binary_file);
  std::mt19937 random(9);
  for (int round = 0; round < 2000; ++round) {
    std::string bytes = whole;
    bytes[random() % bytes.size()] = static_cast<char>(random());
    dir.write(binary_file, bytes);
    BOOST_TEST((known.recall("binary").value_or(sources) == sources));
  }
}

BOOST_AUTO_TEST_CASE(a_pipe_a_device_and_a_huge_file_are_skipped) {
  const std::vector<std::function<void(const std::string&)>> makers{
      [](const std::string& path) { mkfifo(path.c_str(), 0600); },
      [](const std::string& path) { fs::create_symlink("/dev/zero", path); },
      [](const std::string& path) {
        std::ofstream(path).put('[');
        fs::resize_file(path, std::uintmax_t{1} << 30);
      }};
  for (const auto& make : makers) {
    for (const std::string& name : {binary_file, tuned_file}) {
      fs::remove(dir / name);
      make(dir / name);
    }
    BOOST_TEST(count_readable() == 0);
  }
}

BOOST_AUTO_TEST_CASE(a_long_file_is_cut_off_just_past_the_limit) {
  const std::string path = dir.write("digits", "0123456789");
  BOOST_TEST(store::read_file(path, 10).value() == "0123456789");
  BOOST_TEST(store::read_file(path, 4).value() == "01234");
  BOOST_TEST(!store::read_file(dir.path(), 4));
}

BOOST_AUTO_TEST_CASE(every_version_in_a_formats_range_opens) {
  const auto of_version = [](int version) {
    auto json = store::envelope(kFormat);
    json["format_version"] = version;
    return json.dump();
  };
  BOOST_TEST(store::version_of(store::parse_json(of_version(2), kFormat)) == 2);
  BOOST_TEST(store::version_of(store::parse_json(store::envelope(kFormat).dump(), kFormat)) == 3);
  BOOST_TEST(contains(refusal(store::parse_json, of_version(1)), "no valid format_version"));
  BOOST_TEST(contains(refusal(store::parse_json, of_version(4)), "needs a newer ndfit"));
  BOOST_TEST(refusal(store::parse_json, "[]") == "is not an ndfit-test file");
}

BOOST_AUTO_TEST_CASE(too_many_values_are_refused) {
  const std::string json = '[' + repeated("0,", store::kMaxValues) + "0]";
  BOOST_TEST(refusal(store::parse_json, json) == "has more than 1000000 values");
  const std::string cbor = std::string("\x9A\0\x10\0\0", 5) + std::string(1 << 20, '\x80');
  BOOST_TEST(refusal(store::parse_cbor, cbor) == "has more than 1000000 values");
}

BOOST_AUTO_TEST_CASE(a_write_removes_the_drafts_of_killed_writers_but_not_of_living_ones) {
  const std::string tuned_folder = fs::path(tuned_file).parent_path();
  std::vector<std::string> abandoned;
  for (const std::string& folder : {tuned_folder, std::string("known")}) {
    abandoned.push_back(dir.write(folder + "/.ndfit-draft-abcdef", "{"));
  }
  const std::string in_use = dir.write(tuned_folder + "/.ndfit-draft-living", "{");
  {
    const system::Descriptor writer(open(in_use.c_str(), O_WRONLY));
    flock(writer.get(), LOCK_EX);
    results.save({key, {2000, {64, 1, 1}}});
    known.remember("another binary", sources);
    for (const std::string& draft : abandoned) BOOST_TEST(!fs::exists(draft), draft);
    BOOST_TEST(fs::exists(in_use));
  }
  results.clear();
  BOOST_TEST(fs::is_empty(dir / "tuned"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ndfit::test
