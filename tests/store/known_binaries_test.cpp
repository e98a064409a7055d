#include "store/known_binaries.hpp"

#include "store/cache_folder.hpp"
#include "support/temp_dir.hpp"
#include "support/test.hpp"

namespace ndfit::test {

BOOST_AUTO_TEST_CASE(a_binary_is_known_only_by_an_undamaged_file_of_its_own) {
  const TempDir dir;
  const store::KnownBinaries known(dir.path());
  known.remember("binary", {"#include \"f.h\"\nkernel void k() { F(0); } // \xE9",
                            {"-I", "gone"},
                            {{"gone/f.h", "#define F get_local_id"}}});
  BOOST_TEST(known.recall("binary").value().scan().find("k").safety.verdict ==
             Verdict::group_dependent);
  BOOST_TEST(!known.recall("binarz"));

  const std::string name = std::filesystem::directory_iterator(dir.path())->path().filename();
  std::string bytes = dir.read(name);
  dir.write(name, bytes.replace(bytes.find("local"), 5, "lokal"));
  BOOST_TEST(!known.recall("binary"));
}

BOOST_AUTO_TEST_CASE(a_binary_of_pocl_is_known_by_its_build_whichever_shapes_it_holds) {
  const TempDir dir;
  const store::KnownBinaries known(dir.path());
  const auto binary = [](char letter, const char* shapes) {
    return "poclbin" + std::string(29, '\0') + "AB/" + std::string(37, letter) + '\0' + shapes;
  };
  known.remember(binary('C', "64"), {"kernel void k() {}", {}, {}});
  BOOST_TEST(known.recall(binary('C', "64, 256")).has_value());
  BOOST_TEST(!known.recall(binary('D', "64")));
}

BOOST_AUTO_TEST_CASE(a_cache_keeps_within_its_bound_and_can_be_cleared) {
  const TempDir dir;
  constexpr std::size_t kMaxBytes = 100000;
  const store::CacheFolder cache(dir.path(), {"ndfit-test", 1, 1}, kMaxBytes);
  for (int i = 0; i < 20; ++i)
    cache.write(std::to_string(i) + ".cbor", {{"text", std::string(30000, 'x')}});
  std::size_t bytes = 0;
  for (const auto& file : std::filesystem::directory_iterator(dir.path()))
    bytes += file.file_size();
  BOOST_TEST(bytes <= kMaxBytes);
  BOOST_TEST(cache.read("19.cbor").has_value());
  BOOST_TEST(cache.clear() > 0);
  BOOST_TEST(std::filesystem::is_empty(dir.path()));
}

}  // namespace ndfit::test
