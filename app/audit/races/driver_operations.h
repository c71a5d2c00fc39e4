#pragma once

#include <cupti.h>

// Turns the calls of the driver into the operations that a search for races needs.
namespace syncscope::recorder {

/// Says whether its callbacks are wanted.
bool name_driver_call(CUpti_CallbackId id, const char* name);

// These need an Entry, and the callbacks of their own calls to be passed over.
void note_driver_call(CUpti_CallbackId id, const CUpti_CallbackData& data);
void note_context_end(CUcontext context);

}  // namespace syncscope::recorder
