#pragma once

#include <functional>
#include <memory>

#include "core/sources/cuda_file/launch_rule.h"

namespace syncscope {

class Instance;
class KernelWorkload;
struct Site;

/// "cublas", or the name of one of its built-in products. A layout may follow, as in "cublas:rcr".
bool is_blas_reference(std::string_view reference);
/// "cuBLAS (row-major)". Throws an InputError for a layout that is none.
std::string blas_title(std::string_view reference);

/// Which of a kernel's parameters are the parts of C = alpha · A · B + beta · C.
class ProductRoles {
 public:
  /// Throws InputError.
  ProductRoles(const KernelInfo& kernel, std::string_view reference);

  /// The parameters of A, B and C.
  const std::array<std::size_t, 3>& matrices() const { return matrices_; }
  /// With no addresses yet. `scalar_at` gives a factor that is passed by a pointer. Throws a
  /// PointError where a buffer is shorter than its matrix.
  MatrixProduct product_in(const KernelLaunch& launch,
                           const std::function<double(std::size_t)>& scalar_at) const;

 private:
  std::array<std::size_t, 3> matrices_{};
  std::array<bool, 3> is_column_major_;
  std::string title_;
  std::vector<std::size_t> sides_;
  std::map<std::string, std::size_t> named_;
};

/// cuBLAS's product, on buffers like those of a kernel that has had its test launches.
std::unique_ptr<Instance> make_blas_instance(const KernelWorkload& kernel, const Site& site,
                                             std::uint32_t seed);

}  // namespace syncscope
