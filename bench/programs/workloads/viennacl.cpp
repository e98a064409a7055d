// Solves Poisson's equation on a square with ViennaCL's sparse matrices and conjugate gradients.
// The argument is the number of iterations.
#define VIENNACL_WITH_OPENCL

#include <boost/crc.hpp>
#include <iostream>
#include <map>
#include <string>
#include <vector>
#include <viennacl/compressed_matrix.hpp>
#include <viennacl/linalg/cg.hpp>
#include <viennacl/vector.hpp>

namespace {

constexpr unsigned kSide = 500;
constexpr unsigned kPoints = kSide * kSide;

std::vector<std::map<unsigned, float>> laplacian() {
  std::vector<std::map<unsigned, float>> rows(kPoints);
  for (unsigned point = 0; point < kPoints; ++point) {
    rows[point][point] = 4;
    if (point % kSide != 0) rows[point][point - 1] = rows[point - 1][point] = -1;
    if (point >= kSide) rows[point][point - kSide] = rows[point - kSide][point] = -1;
  }
  return rows;
}

void run(unsigned iterations) {
  viennacl::compressed_matrix<float> matrix(kPoints, kPoints);
  viennacl::copy(laplacian(), matrix);
  const viennacl::vector<float> load = viennacl::scalar_vector<float>(kPoints, 1);

  // With no tolerance, every run takes the same number of iterations.
  const viennacl::linalg::cg_tag solver(/*tol=*/0, iterations);
  const viennacl::vector<float> solution = viennacl::linalg::solve(matrix, load, solver);

  std::vector<float> values(kPoints);
  viennacl::copy(solution, values);
  boost::crc_32_type checksum;
  checksum.process_bytes(values.data(), values.size() * sizeof(float));
  std::cout << checksum.checksum() << ' ' << values[kPoints / 2 + kSide / 2] << '\n';
}

}  // namespace

int main(int argc, char** argv) try {
  run(argc > 1 ? std::stoul(argv[1]) : 1);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
