#include "core/model/kernel_names.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <set>
#include <tuple>
#include <vector>

#include "core/model/format.h"
#include "core/model/names.h"
#include "core/model/symbols.h"
#include "core/model/words.h"

namespace syncscope {
namespace {

using NameWords = std::vector<std::string_view>;

/// The words at which it first differs from each of the others.
std::string differing_words(const NameWords& own,
                            const std::map<std::string, NameWords>& namesakes) {
  std::map<std::ptrdiff_t, std::string> differing;
  for (const auto& [whole, others] : namesakes) {
    if (const auto word = std::ranges::mismatch(own, others).in1; word != own.end())
      differing[word - own.begin()] = *word;
  }
  std::vector<std::string> words;
  words.reserve(differing.size());
  for (const auto& [position, word] : differing) words.push_back(word);
  return join(words, ", ");
}

/// The functor, or the function that holds a lambda, lies deepest among the wrappers. What follows
/// a function's name in parentheses is only its parameters.
std::string_view telling_word(std::string_view arguments) {
  std::string_view best;
  std::tuple<bool, int, std::ptrdiff_t> best_rank;
  int depth = 0;
  int parentheses = 0;
  for (std::size_t at = 0; at < arguments.size() && (depth > 0 || arguments[at] == '<');) {
    const std::string_view rest = arguments.substr(at);
    const std::string_view word(rest.begin(), std::ranges::find_if_not(rest, is_word_character));
    const std::string_view after = rest.substr(word.size());
    const std::string_view before = arguments.substr(0, at);
    const bool is_plumbing = parentheses > 0 || word == "operator" || word == "lambda" ||
                             before.ends_with("std::") || before.ends_with("c10::") ||
                             after.starts_with("::");
    const bool is_called = after.starts_with('<') || after.starts_with('(');
    const bool does_the_work = after.starts_with('(') || word.find("unctor") != word.npos;
    const std::tuple rank(does_the_work, is_called ? depth : 0,
                          std::ranges::count_if(word, [](char c) { return c > '9' && c != '_'; }));
    if (!word.empty() && !is_plumbing && rank > best_rank) {
      best = word;
      best_rank = rank;
    }
    depth += rest[0] == '<' ? 1 : rest[0] == '>' ? -1 : 0;
    parentheses += rest[0] == '(' ? 1 : rest[0] == ')' ? -1 : 0;
    at += std::max<std::size_t>(word.size(), 1);
  }
  return best;
}

/// The narrowest, since a wider one is then only what it computes in.
std::string_view element_type_in(const std::string& full_name) {
  using Type = std::pair<std::string_view, std::string_view>;
  constexpr std::array kTypes{Type{"Float8_e4m3fn", "fp8"}, Type{"Float8_e5m2", "fp8"},
                              Type{"BFloat16", "bf16"},     Type{"__nv_bfloat16", "bf16"},
                              Type{"Half", "fp16"},         Type{"__half", "fp16"},
                              Type{"float", "fp32"},        Type{"double", "fp64"},
                              Type{"long", "int64"},        Type{"bool", "bool"}};
  const NameWords words = words_in(full_name);
  for (const auto& [word, type] : kTypes) {
    if (std::ranges::count(words, word) > 0) return type;
  }
  return {};
}

}  // namespace

std::string kernel_title(const std::string& name, const std::string& full_name,
                         std::string_view operation, bool serves_several) {
  operation = operation.substr(operation.find_last_of(":/") + 1);
  // A fused kernel is named after its operators.
  if (operation.empty() || operation.starts_with("fused ")) return abridged(name);
  const bool is_template = name.find('<') != name.npos;
  const std::string_view type = is_template && serves_several ? element_type_in(full_name) : "";
  const std::string_view bare = bare_name(full_name);
  const bool says_little = serves_several || bare.starts_with("Kernel") || bare == "kernel";
  return abridged(fmt::format("{} · {}", trimmed(operation),
                              !type.empty()                 ? type
                              : is_template && !says_little ? bare
                                                            : std::string_view(name)));
}

std::string telling_name(const std::string& full_name) {
  std::string name = short_name(full_name);
  const std::string_view cut = "<…>";
  if (!name.ends_with(cut)) return name;
  name.resize(name.size() - cut.size());
  const std::size_t arguments =
      std::min(full_name.find(name + '<'), full_name.size() - name.size()) + name.size();
  return fmt::format("{}<{}…>", name, telling_word(std::string_view(full_name).substr(arguments)));
}

std::map<std::string, std::string> distinct_kernel_names(std::map<std::string, std::string> names) {
  std::map<std::string, std::map<std::string, NameWords>> namesakes;
  for (const auto& [whole, name] : names)
    namesakes[name.substr(0, kShownNameLength)][whole] = words_in(whole);
  std::set<std::string> taken;
  for (const auto& [shown, wholes] : namesakes) {
    for (const auto& [whole, own] : wholes) {
      std::string& name = names.at(whole);
      const std::string words = differing_words(own, wholes);
      const bool adds_nothing = words.empty() || words == name.substr(0, name.find('<'));
      if (!adds_nothing) name += fmt::format(" [{}]", words);
      // Two may differ only in punctuation, as a pointer does from a value.
      if (!taken.insert(name).second) name = whole;
    }
  }
  return names;
}

std::string without_distinction(const std::string& name) {
  return name.substr(0, name.ends_with(']') ? name.rfind(" [") : name.rfind(" #"));
}

bool kernel_matches(const std::string& pattern, const std::string& name) {
  // As typed too, since a kernel's own name may hold brackets.
  return lower_case(name).find(lower_case(pattern)) != std::string::npos ||
         fnmatch(("*" + pattern + "*").c_str(), name.c_str(), FNM_CASEFOLD) == 0;
}

bool is_kernel_named(std::string_view name, const std::string& full_name) {
  const bool has_arguments = name.find('<') != name.npos && name.find('{') == name.npos;
  return bare_name(name) == bare_name(full_name) &&
         (!has_arguments || without_spaces(full_name).find(without_spaces(name)) != name.npos);
}

bool is_collective(std::string_view full_name) {
  const std::string_view name = bare_name(full_name);
  return name.starts_with("nccl") || name.starts_with("nvshmem");
}

std::string abridged(std::string name) {
  std::size_t kept = kShownNameLength;
  if (name.size() <= kept + 4) return name;
  while (kept > 0 && (name[kept] & 0xC0) == 0x80) --kept;
  // What tells it from kernels that look alike stays.
  const std::size_t mark = std::min(name.rfind(" ["), name.rfind(" #"));
  return name.replace(kept, mark > kept ? mark - kept : name.npos, "…");
}

}  // namespace syncscope
