#include "core/sources/cuda_file/kernel_listing.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/model/format.h"
#include "core/model/symbols.h"
#include "core/model/words.h"
#include "core/sources/cuda_file/compiler_options.h"
#include "core/sources/cuda_file/declarations.h"
#include "core/sources/cuda_file/host_functions.h"
#include "core/sources/cuda_file/ptx_reader.h"

namespace syncscope {
namespace {

/// The symbol of an extern "C" kernel holds no types, but that of its stub does.
Demangled signature_behind(const std::string& symbol, std::string_view stubs) {
  if (Demangled plain = demangle_symbol(symbol); !plain.name.empty()) return plain;
  constexpr std::string_view kStub = "__device_stub_";
  for (const std::string_view word : words_in(stubs)) {
    if (!word.starts_with(kStub)) continue;
    Demangled stub = demangle_symbol(std::string(word.substr(kStub.size())));
    if (bare_name(stub.name) == symbol) return stub;
  }
  return {symbol, {}};
}

/// How well a declaration fits a kernel of its name, to tell overloads apart. A body settles a tie,
/// since a prototype may leave names out.
std::size_t likeness(const KernelDeclaration& declaration, const KernelInfo& kernel) {
  if (declaration.name != template_name(kernel.name)) return 0;
  if (declaration.parameters.size() != kernel.parameters.size()) return 1;
  std::size_t score = declaration.has_body ? 3 : 2;
  if (declaration.is_template == kernel.name.ends_with('>')) score += 2;
  for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
    const std::string& spelt = declaration.parameters[i].type;
    const std::string& real = kernel.parameters[i].type;
    if (std::ranges::count(spelt, '*') == std::ranges::count(real, '*')) score += 2;
    if (std::ranges::is_permutation(words_in(spelt), words_in(real))) score += 2;
  }
  return score;
}

void name_overloads(std::vector<KernelInfo>& kernels) {
  std::map<std::string, int> uses;
  for (const KernelInfo& kernel : kernels) uses[kernel.name] += kernel.symbol.empty() ? 0 : 1;
  for (KernelInfo& kernel : kernels) {
    if (uses[kernel.name] < 2 || kernel.symbol.empty()) continue;
    std::vector<std::string> types;
    for (const KernelParameter& parameter : kernel.parameters) types.push_back(parameter.type);
    kernel.name += "(" + join(types, ", ") + ")";
  }
}

void add_signature(KernelInfo& kernel, std::string_view stubs) {
  const Demangled plain = signature_behind(kernel.symbol, stubs);
  kernel.name = plain.name;
  for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
    KernelParameter& parameter = kernel.parameters[i];
    const bool is_known = plain.types.size() == kernel.parameters.size();
    parameter.type = is_known ? plain.types[i] : "value of unknown type";
    parameter.is_struct = parameter.is_struct || !is_known;
  }
}

void type_constants(KernelInfo& kernel, const Declarations& declared) {
  for (std::size_t i = 0; i < kernel.constants.size(); ++i) {
    const auto found = declared.constants.find(std::string(bare_name(kernel.unset_constants[i])));
    kernel.constants[i].type = (found != declared.constants.end() ? found->second : "void") + "*";
  }
}

/// A marker's name ends in its instance: "…<0, void (*)(int*), &(void negate<int>(int*))>".
void resolve_instances(KernelListing& listing, const std::vector<std::string>& instances) {
  std::vector<std::string> markers;
  std::erase_if(listing.kernels, [&](const KernelInfo& kernel) {
    if (template_name(kernel.name) != kInstanceMarker) return false;
    markers.push_back(kernel.name);
    return true;
  });
  for (std::size_t i = 0; i < instances.size(); ++i) {
    for (const std::string& marker : markers) {
      if (!marker.starts_with(fmt::format("{}<{},", kInstanceMarker, i))) continue;
      for (const KernelInfo& kernel : listing.kernels) {
        if (marker.find("&(void " + kernel.name + "(") != std::string::npos)
          listing.instances[instances[i]] = kernel.symbol;
      }
    }
  }
}

}  // namespace

KernelListing read_listing(const CompilerOutput& output,
                           const std::vector<std::string>& instances) {
  KernelListing listing = read_ptx(output.ptx);
  add_resources(listing, output.messages);
  for (KernelInfo& kernel : listing.kernels) add_signature(kernel, output.stubs);
  resolve_instances(listing, instances);

  const Declarations all = read_declarations(output.preprocessed);
  const std::vector<KernelDeclaration>& declarations = all.kernels;
  listing.functions = list_functions(all, take_entries(listing.kernels, instances));
  mark_what_main_uses(listing, all);
  for (KernelInfo& kernel : listing.kernels) type_constants(kernel, all);
  std::multimap<std::ptrdiff_t, KernelInfo> by_position;
  for (KernelInfo& kernel : listing.kernels) {
    const auto fit = [&](const KernelDeclaration& candidate) {
      return likeness(candidate, kernel);
    };
    auto declared = std::ranges::max_element(declarations, {}, fit);
    const std::size_t score = declared == declarations.end() ? 0 : fit(*declared);
    if (score == 0) declared = declarations.end();
    // Including CUB or Thrust brings kernels that are not the user's.
    const auto is_this = [&](const auto& instance) { return instance.second == kernel.symbol; };
    if (score > 0 && declared->is_from_library && std::ranges::none_of(listing.instances, is_this))
      continue;
    for (std::size_t i = 0; score > 1 && i < kernel.parameters.size(); ++i)
      kernel.parameters[i].name = declared->parameters[i].name;
    by_position.emplace(declared - declarations.begin(), kernel);
  }
  for (auto declared = declarations.begin(); declared != declarations.end(); ++declared) {
    const auto is_instance = [&](const auto& placed) {
      return template_name(placed.second.name) == declared->name;
    };
    if (declared->is_template && declared->has_body && !declared->is_from_library &&
        !declared->name.starts_with("syncscope_") &&
        std::ranges::none_of(by_position, is_instance)) {
      by_position.emplace(declared - declarations.begin(),
                          KernelInfo{.name = declared->name, .parameters = declared->parameters});
    }
  }
  listing.kernels.clear();
  for (auto& [place, kernel] : by_position) listing.kernels.push_back(std::move(kernel));
  name_overloads(listing.kernels);
  return listing;
}

}  // namespace syncscope
