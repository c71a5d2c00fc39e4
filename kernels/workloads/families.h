#pragma once

#include <vector>

#include "kernels/workloads/recipe.h"

namespace syncscope {

std::vector<Recipe> reference_recipes();
std::vector<Recipe> memory_recipes();
std::vector<Recipe> compute_recipes();
std::vector<Recipe> cublas_recipes();
std::vector<Recipe> case_recipes();
std::vector<Recipe> transfer_recipes();
/// Deliberately wrong kernels and their controls, for the experiments.
std::vector<Recipe> mistake_recipes();

/// The listed `vector-add`, as the base of its variants.
Recipe vector_add_recipe();

}  // namespace syncscope
