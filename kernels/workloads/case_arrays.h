#pragma once

#include <cstddef>

namespace syncscope {

// The order of the arrays of the workloads that have several stages.

namespace solver {
enum Array : std::size_t { q, w, x, e, s };
}

namespace pipeline {
enum Array : std::size_t { ones, means, matrix, complex, product, magnitudes };
}

}  // namespace syncscope
