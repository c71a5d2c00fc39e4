#include "core/sources/cuda_file/host_functions.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <set>
#include <span>

#include "core/model/axis.h"
#include "core/model/errors.h"
#include "core/model/format.h"
#include "core/model/symbols.h"
#include "core/model/words.h"
#include "core/sources/cuda_file/library_source.h"
#include "core/sources/cuda_file/parameter_names.h"
#include "core/sources/cuda_file/value_type.h"

namespace syncscope {
namespace {

std::string with_usual_aliases(const std::string& type) {
  if (type == "CUstream_st*") return "cudaStream_t";
  return type == "cublasContext*" ? "cublasHandle_t" : type;
}

bool is_of_a_gpu_library(std::string_view word) {
  const bool is_housekeeping = std::ranges::any_of(
      std::array{"Create", "Destroy", "Set", "Status", "Check", "_t", "s_", "lt_"},
      [&](const char* part) { return word.find(part) != std::string_view::npos; });
  return word == "cub" || word == "thrust" || word == "cutlass" ||
         (!is_housekeeping &&
          std::ranges::any_of(
              std::array{"cublas", "cufftExec", "cusparse", "cusolver", "cudnn", "curandGenerate"},
              [&](const char* start) { return word.starts_with(start); }));
}

/// What its body mentions and sets, with those of the functions that it calls.
KernelDeclaration with_callees(KernelDeclaration function, const Declarations& declared) {
  std::set<std::string_view>& words = function.mentions;
  for (const KernelParameter& parameter : function.parameters) words.erase(parameter.name);
  for (std::size_t known = 0; std::exchange(known, words.size()) < words.size();) {
    for (const KernelDeclaration& other : declared.functions) {
      if (!words.contains(bare_name(other.name))) continue;
      for (const std::string_view word : other.mentions) {
        if (std::ranges::count(other.parameters, word, &KernelParameter::name) == 0)
          words.insert(word);
      }
      function.assigns.insert(other.assigns.begin(), other.assigns.end());
    }
  }
  return function;
}

/// Those that take no parameters come first, since --setup can call them.
std::map<std::string, std::vector<std::string>> unset_globals_of(
    const KernelDeclaration& whole, const std::vector<KernelDeclaration>& wholes,
    const std::set<std::string>& globals) {
  std::map<std::string, std::vector<std::string>> unset;
  for (const std::string& global : globals) {
    if (!whole.mentions.contains(global) || whole.assigns.contains(global)) continue;
    for (const KernelDeclaration& other : wholes) {
      if (!other.assigns.contains(global)) continue;
      const bool is_setup = other.parameters.empty() && other.name != "main";
      std::vector<std::string>& setters = unset[global];
      setters.insert(is_setup ? setters.begin() : setters.end(),
                     other.name + (is_setup ? "()" : ""));
    }
  }
  return unset;
}

/// A body counts for more, since a prototype may leave names out.
const KernelDeclaration* declaration_of(const KernelInfo& entry, const Declarations& declared) {
  const KernelDeclaration* best = nullptr;
  for (const KernelDeclaration& one : declared.functions) {
    if (bare_name(one.name) == bare_name(entry.name) &&
        one.parameters.size() == entry.parameters.size() &&
        (!best || (one.has_body && !best->has_body)))
      best = &one;
  }
  return best;
}

std::vector<std::string> kernels_among(const std::set<std::string_view>& words,
                                       const Declarations& declared) {
  std::vector<std::string> names;
  for (const KernelDeclaration& kernel : declared.kernels) {
    if (!kernel.is_from_library && words.contains(bare_name(kernel.name)) &&
        std::ranges::count(names, kernel.name) == 0)
      names.push_back(kernel.name);
  }
  return names;
}

}  // namespace

std::vector<KernelInfo> take_entries(std::vector<KernelInfo>& kernels,
                                     const std::vector<std::string>& calls) {
  std::vector<KernelInfo> entries;
  for (const KernelInfo& marker : kernels) {
    if (template_name(marker.name) != kEntryMarker) continue;
    const std::vector<std::string_view> parts = template_arguments(marker.name);
    const std::size_t index = std::stoul(std::string(parts.front()));
    KernelInfo& entry =
        entries.emplace_back(KernelInfo{.name = std::string(function_in(calls.at(index))),
                                        .symbol = entry_symbol(index),
                                        .is_host = true});
    for (const std::string_view part : std::span(parts).subspan(1)) {
      const std::vector<std::string_view> facts = template_arguments(part);
      entry.parameters.push_back({"",
                                  with_usual_aliases(std::string(facts.at(0))),
                                  {std::stoul(std::string(facts.at(1)))},
                                  facts.at(2) == "true"});
    }
  }
  std::erase_if(kernels,
                [](const KernelInfo& one) { return template_name(one.name) == kEntryMarker; });
  return entries;
}

std::vector<KernelInfo> list_functions(const Declarations& declared,
                                       std::vector<KernelInfo> entries) {
  std::vector<KernelInfo> functions;
  std::vector<KernelDeclaration> wholes = declared.functions;
  for (KernelDeclaration& one : wholes) one = with_callees(std::move(one), declared);
  for (std::size_t f = 0; f < wholes.size(); ++f) {
    const KernelDeclaration& one = declared.functions[f];
    const std::set<std::string_view>& words = wholes[f].mentions;
    const std::vector<std::string> launches = kernels_among(words, declared);
    bool has_entry = false;
    for (KernelInfo& entry : entries) {
      if (declaration_of(entry, declared) != &one) continue;
      for (std::size_t i = 0; i < entry.parameters.size(); ++i)
        entry.parameters[i].name = one.parameters[i].name;
      entry.launches = launches;
      entry.unset_globals = unset_globals_of(wholes[f], wholes, declared.globals);
      functions.push_back(entry);
      has_entry = true;
    }
    const bool works = !launches.empty() || std::ranges::any_of(words, is_of_a_gpu_library);
    if (has_entry || !works || one.name == "main" || one.name.starts_with("syncscope_")) continue;
    functions.push_back({.name = one.name,
                         .symbol = one.is_template ? "" : one.name,
                         .parameters = one.parameters,
                         .is_host = true,
                         .is_declared_only = true,
                         .launches = launches});
  }
  std::ranges::copy_if(entries, std::back_inserter(functions),
                       [&](const KernelInfo& entry) { return !declaration_of(entry, declared); });
  return functions;
}

void mark_what_main_uses(KernelListing& listing, const Declarations& declared) {
  for (const KernelDeclaration& one : declared.functions) {
    // A library's has been renamed.
    if (one.name != "main" &&
        !(one.name.starts_with("syncscope_folder") && one.name.ends_with("_main")))
      continue;
    const std::set<std::string_view> words = with_callees(one, declared).mentions;
    for (auto* list : {&listing.kernels, &listing.functions}) {
      for (KernelInfo& kernel : *list)
        kernel.is_used_by_main |= words.contains(bare_name(kernel.name));
    }
  }
}

const KernelInfo& find_function(const KernelListing& listing, const std::string& name) {
  if (const auto failure = listing.failures.find(call_of(name)); failure != listing.failures.end())
    throw InputError(failure->second);
  std::vector<std::string> names;
  for (const KernelInfo& function : listing.functions) {
    if (without_spaces(function.name) == without_spaces(name)) return function;
    names.push_back(function.name);
  }
  for (const KernelInfo& kernel : listing.kernels) {
    if (template_name(kernel.name) != template_name(name)) continue;
    const KernelInfo* const launcher = launcher_of(kernel, listing);
    throw InputError(
        fmt::format("call: {} is a kernel, not a host function. Name it with --kernel{}.", name,
                    launcher ? ", or call " + launcher->name : ""));
  }
  if (names.empty())
    throw InputError(
        fmt::format("call: {} has no host function {} that uses the GPU.", listing.file, name));
  reject_name("call", name, names);
}

const KernelInfo* launcher_of(const KernelInfo& kernel, const KernelListing& listing) {
  const KernelInfo* best = nullptr;
  for (const KernelInfo& function : listing.functions) {
    if (std::ranges::count(function.launches, template_name(kernel.name)) > 0 &&
        can_be_called(function) && (!best || function.launches.size() < best->launches.size()))
      best = &function;
  }
  return best;
}

bool takes_tensors(const KernelInfo& function) {
  return std::ranges::any_of(function.parameters, [](const KernelParameter& parameter) {
    return std::ranges::count(words_in(parameter.type), "Tensor") > 0 &&
           parameter.type.find('<') == std::string::npos;
  });
}

bool can_be_called(const KernelInfo& function) {
  return !function.symbol.empty() &&
         std::ranges::all_of(function.parameters, [](const KernelParameter& parameter) {
           const ValueType type = value_type_of(parameter);
           // A pointer's element may be a typedef, which only the compiler resolves.
           return type.pointers == 1 || (type.pointers == 0 && (type.is_handle || type.scalar));
         });
}

std::string flags_to_call(const KernelInfo& function) {
  constexpr Size kBitsOfWork = 24;
  std::vector<std::string> counts;
  for (const KernelParameter& parameter : function.parameters) {
    const ValueType type = value_type_of(parameter);
    const std::string name = name_in_words(parameter.name);
    if (type.pointers == 0 && type.is_integer() && !name.empty() && !names_a_tuning(name) &&
        !names_a_setting(name) && !names_a_pitch(name))
      counts.push_back(parameter.name);
  }
  std::string flags = "--call " + function.name;
  for (const std::string& count : counts.size() > 1 ? counts : std::vector<std::string>())
    flags += fmt::format(" --axis {}={}", count,
                         Size{1} << std::max<Size>(kBitsOfWork / counts.size(), 2));
  return flags;
}

std::string flags_for_real_launch(const KernelInfo& kernel, const KernelListing& listing) {
  if (kernel.is_used_by_main && kernel.is_host) return "--from-main";
  if (kernel.is_used_by_main)
    return join_words({"--from-main", "--kernel", std::string(bare_name(kernel.name))});
  const KernelInfo* const launcher = kernel.is_host ? nullptr : launcher_of(kernel, listing);
  return launcher ? flags_to_call(*launcher) : "";
}

std::string sweep_command(const KernelSource& source, const std::string& flags) {
  std::vector<std::string> words{"syncscope-cli", "sweep", source.file};
  for (const auto& [flag, values] : {std::pair{"-I", &source.includes},
                                     {"-D", &source.defines},
                                     {"--source", &source.sources},
                                     {"-l", &source.libraries},
                                     {"-L", &source.library_folders}}) {
    for (const std::string& value : *values) {
      if (placeholders_in(value).empty()) words.insert(words.end(), {flag, value});
    }
  }
  if (!source.flags.empty()) words.push_back("--nvcc=" + join(source.flags, " "));
  return join_words(words) + " " + flags;
}

}  // namespace syncscope
