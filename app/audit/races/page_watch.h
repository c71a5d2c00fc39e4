#pragma once

#include <cstdint>
#include <optional>

#include "app/audit/call_sites.h"
#include "core/trace/operations.h"

// Protects the pinned side of each asynchronous copy, so that the host's first access to it faults.
// The protection outlasts any wait, since that access is what a wait is needed for. All of this is
// safe in a signal handler.
namespace syncscope::recorder {

struct AddressRange {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;

  bool holds(std::uint64_t address) const { return address >= begin && address < end; }
  bool meets(const AddressRange& other) const { return begin < other.end && other.begin < end; }
  bool operator==(const AddressRange&) const = default;
};

/// The pages that it lies on, and those that lie wholly in it.
AddressRange pages_around(AddressRange bytes);
AddressRange pages_within(AddressRange bytes);

/// The host's side of a copy.
struct HostSide {
  wire::Access access;
  std::uint64_t copy = 0;  ///< Its sequence number.

  AddressRange bytes() const { return {access.begin, access.end}; }
};

// These need an Entry.
void write_unwatched(const HostSide& side);
/// It may protect no other pages than these.
void watch_pages(const HostSide& side, AddressRange pages);
/// For memory that is about to be freed.
void end_watches(AddressRange bytes);
/// The same where the program may go on to access it.
void abandon_watches(AddressRange bytes);
/// For good, since the kernel will use buffers that we cannot know.
void stop_watching();

/// From now on, system calls must say which memory they use.
void expect_watches();
bool are_watches_expected();

/// Lets an instruction or a system call through, until it is closed again.
struct Opening {
  AddressRange pages;
  bool allows_writes = false;

  bool operator==(const Opening&) const = default;
};
/// Whether any of its pages is watched.
bool is_watched(AddressRange pages);
void open_pages(const Opening& opening);
void close_pages(const Opening& opening);
/// Grows whenever a page may have become accessible.
std::uint64_t protection_changes();

/// An access by the host, made while its pages are open.
struct HostAccess {
  AddressRange bytes;
  bool is_write = false;
  std::uintptr_t instruction = 0;  ///< Zero for a system call.
  bool frees = false;
};
/// Records it, if it is the first to the side of some copy.
void note_host_access(const HostAccess& access, Caller caller);
/// Records it in any case. Needs an Entry.
void write_host_access(const HostAccess& access, const HostSide& side, Caller caller);

}  // namespace syncscope::recorder
