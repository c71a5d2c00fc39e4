#pragma once

// The engine's C interface, for a program whose own functions are timed. All texts are JSON in
// UTF-8. A reply is an object that has either "error", or what was asked for; free it with
// syncscope_free. No function throws.

#ifdef __cplusplus
extern "C" {
#endif

/// The caller's side. The engine uses it only on the thread that called it.
struct syncscope_host {
  /// Answers one of the questions in foreign_interpreter.h, with a text that lasts until the next.
  const char* (*ask)(const char* question);
  /// Calls a callable once. Gives 1, or else 0, and is then asked for the failure.
  int (*call)(int callable);
  /// The same, to wait until that call's work is queued.
  int (*settle)(int callable);
};

/// Runs a plan on this thread, and replies with its "recording".
char* syncscope_run(const char* plan, const struct syncscope_host* host);

/// Serves one order from standard input, as `syncscope-cli --serve` does.
char* syncscope_serve(const struct syncscope_host* host);

/// Replies with the "value" of a recording in a form: text, full, html, json, rows or timing.
char* syncscope_render(const char* recording, const char* form);

/// Writes a recording to a path, which is plain text. It replaces no source code, plan or table.
char* syncscope_save(const char* recording, const char* path);

/// Compares "old" with "new", which each have a "recording" or a "path". Replies with the fields of
/// the JSON report, and its "text".
char* syncscope_compare(const char* request);

void syncscope_free(char* reply);

#ifdef __cplusplus
}
#endif
