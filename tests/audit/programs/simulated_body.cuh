#pragma once

#include <functional>
#include <utility>

// The simulated GPU has these, and runs a kernel's body on the host, where a variable has a shadow.
extern "C" __attribute__((weak)) void simulated_body(const void*,
                                                     const std::function<void(void**)>&);
#pragma nv_diag_suppress 20091, 20092, 20093, 20094, 20096

template <class... Types, std::size_t... kIndex>
void give_body(void (*kernel)(Types...), void (*body)(Types...), std::index_sequence<kIndex...>) {
  simulated_body(reinterpret_cast<const void*>(kernel),
                 [=](void** arguments) { body(*static_cast<Types*>(arguments[kIndex])...); });
}

template <class... Types>
void give_body(void (*kernel)(Types...), void (*body)(Types...)) {
  if (simulated_body) give_body(kernel, body, std::index_sequence_for<Types...>());
}
