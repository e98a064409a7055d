// Cleans, reorders and adds up a column of readings with Boost.Compute's algorithms.
// The argument is the number of passes.
#include <boost/compute/algorithm/gather.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/replace.hpp>
#include <boost/compute/algorithm/reverse_copy.hpp>
#include <boost/compute/algorithm/transform.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/function.hpp>
#include <boost/crc.hpp>
#include <iostream>
#include <random>
#include <string>
#include <vector>

namespace {

namespace compute = boost::compute;

constexpr cl_uint kReadings = 1000003;  // A prime, which is the worst case for a driver.
constexpr cl_uint kMissing = 0;

void run(int passes) {
  std::mt19937 random(4);
  std::vector<cl_uint> values(kReadings);
  std::vector<cl_uint> positions(kReadings);
  for (cl_uint i = 0; i < kReadings; ++i) {
    values[i] = random() % 1024;
    positions[i] = (i + random() % 64) % kReadings;  // Readings arrive a little out of order.
  }

  compute::command_queue& queue = compute::system::default_queue();
  const compute::vector<cl_uint> order(positions.begin(), positions.end(), queue);
  compute::vector<cl_uint> readings(values.begin(), values.end(), queue);
  compute::vector<cl_uint> sorted(kReadings, queue.get_context());
  BOOST_COMPUTE_FUNCTION(cl_uint, calibrated, (cl_uint reading),
                         { return (reading * 5 + 3) % 1024; });

  cl_uint total = 0;
  for (int pass = 0; pass < passes; ++pass) {
    compute::replace(readings.begin(), readings.end(), kMissing, cl_uint{512}, queue);
    compute::gather(order.begin(), order.end(), readings.begin(), sorted.begin(), queue);
    compute::transform(sorted.begin(), sorted.end(), sorted.begin(), calibrated, queue);
    compute::reverse_copy(sorted.begin(), sorted.end(), readings.begin(), queue);
    cl_uint sum = 0;
    compute::reduce(readings.begin(), readings.end(), &sum, queue);
    total += sum;
  }

  compute::copy(readings.begin(), readings.end(), values.begin(), queue);
  boost::crc_32_type checksum;
  checksum.process_bytes(values.data(), values.size() * sizeof(cl_uint));
  std::cout << checksum.checksum() << ' ' << total << '\n';
}

}  // namespace

int main(int argc, char** argv) try {
  run(argc > 1 ? std::stoi(argv[1]) : 1);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
