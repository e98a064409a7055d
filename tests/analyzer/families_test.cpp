#include "input/devices/device_names.hpp"
#include "support/test.hpp"

namespace ndfit::test {

BOOST_AUTO_TEST_CASE(every_family_of_gpus_can_be_named_as_a_device) {
  for (const std::string_view family : model::family_ids()) {
    if (model::find_family(family)->is_cpu) continue;
    const auto target = analyzer::find_builtin(std::string(family));
    BOOST_TEST((target && target->facts.family->id == family), family);
  }
}

}  // namespace ndfit::test
