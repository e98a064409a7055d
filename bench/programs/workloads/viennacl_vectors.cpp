// Steps two million springs with ViennaCL's vector updates. The argument is the number of steps.
#define VIENNACL_WITH_OPENCL

#include <boost/crc.hpp>
#include <iostream>
#include <numeric>
#include <string>
#include <vector>
#include <viennacl/vector.hpp>

namespace {

constexpr unsigned kLength = 1U << 21;
constexpr float kTimeStep = 0.01F;

void run(unsigned steps) {
  std::vector<float> values(kLength);
  std::iota(values.begin(), values.end(), 0.0F);
  viennacl::vector<float> place(kLength);
  viennacl::vector<float> speed(kLength);
  viennacl::copy(values, place);
  for (unsigned step = 0; step < steps; ++step) {
    speed -= kTimeStep * place;
    place += kTimeStep * speed;
    viennacl::backend::finish();
  }

  viennacl::copy(place, values);
  boost::crc_32_type checksum;
  checksum.process_bytes(values.data(), values.size() * sizeof(float));
  std::cout << checksum.checksum() << '\n';
}

}  // namespace

int main(int argc, char** argv) try {
  run(argc > 1 ? std::stoul(argv[1]) : 1);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
