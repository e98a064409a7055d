#include "layer/objects.hpp"

#include "support/test.hpp"

namespace ndfit::test {
namespace {

using runtime::Argument;
using runtime::Resource;

struct Tracking {
  std::shared_ptr<Resource> add(const void* handle, const void* parent = nullptr) {
    auto resource = std::make_shared<Resource>(Resource::Kind::memory);
    objects.add(handle, resource, parent);
    return resource;
  }
  Argument argument_of(const void* handle) const {
    return Argument::of(sizeof handle, static_cast<const void*>(&handle),
                        objects.find<Resource>(handle));
  }

  std::vector<char> places = std::vector<char>(10000);  // Their addresses serve as handles.
  const void* buffer = places.data();
  const void* view = &places[1];
  layer::Objects objects;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(tracked_objects, Tracking)

BOOST_AUTO_TEST_CASE(an_object_lives_until_its_last_release_and_that_of_its_views) {
  const auto resource = add(buffer);
  add(view, buffer);
  objects.retain(view);
  objects.release(buffer);
  objects.release(view);
  BOOST_TEST(!resource->is_released);
  objects.release(view);
  BOOST_TEST(resource->is_released);
  BOOST_TEST(objects.borrow<Resource>(buffer) == nullptr);
}

BOOST_AUTO_TEST_CASE(each_of_many_objects_is_found_and_only_as_its_own_type) {
  std::vector<std::shared_ptr<Resource>> all;
  all.reserve(places.size());
  for (const char& place : places) all.push_back(add(&place));
  for (std::size_t i = 0; i < places.size(); ++i) {
    BOOST_TEST_REQUIRE(objects.borrow<Resource>(&places[i]) == all[i].get());
    BOOST_TEST_REQUIRE(objects.borrow<layer::Kernel>(&places[i]) == nullptr);
  }
}

BOOST_AUTO_TEST_CASE(a_new_buffer_at_a_released_ones_address_is_another_argument) {
  add(buffer);
  const Argument first = argument_of(buffer);
  objects.release(buffer);
  add(buffer);
  BOOST_TEST(!first.can_be_set());
  BOOST_TEST(argument_of(buffer).can_be_set());
  BOOST_TEST(!(argument_of(buffer) == first));
}

BOOST_AUTO_TEST_CASE(arguments_are_complete_once_all_are_set_unless_track_is_lost) {
  runtime::Arguments arguments(runtime::ArgumentList(2));
  arguments.set(1, Argument::of(1, "a"));
  BOOST_TEST(!arguments.are_complete());
  arguments.set(0, Argument::of(1, "b"));
  BOOST_TEST(arguments.clone()->are_complete());
  arguments.lose_track();
  BOOST_TEST(!arguments.clone()->are_complete());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ndfit::test
