#pragma once

// The findings on how a candidate compares with its reference, beyond a wrong result.
#include "core/model/finding.h"

namespace syncscope {

inline constexpr FindingKind kOutputsMatch{
    .id = "outputs-match",
    .title = "{workload} matches {reference}",
    .group_title = "The outputs match their references",
    .observation =
        "Their outputs agree [[at {sizes|size|sizes}]][[in {cases|case|cases}]][[{?random}, in "
        "distribution where they are random]].[[ The largest error is {error}, against a tolerance "
        "of {tolerance}[[{?excused}, but it is about as near to double precision as the "
        "reference]].]][[ Against double precision it is {error_in_double}, and the reference's "
        "own is "
        "{reference_error}.]][[ Not checked: {unchecked}.]][[ Checked: {checked}.]]",
    .cause = "These checks find bugs and shortcuts. Code that sets out to defeat them can.",
    .remedy = "Test the inputs that matter to you as well, such as empty or very long ones."};

inline constexpr FindingKind kInputsChanged{
    .id = "inputs-changed",
    .severity = Severity::warning,
    .title = "{workload} changes its inputs",
    .group_title = "Some candidates change their inputs",
    .observation =
        "It overwrites {detail}, which {reference} leaves as it is.[[ This was seen at {case}[[ "
        "and in {others|other case|other cases}]].]]",
    .cause =
        "A program that uses those inputs again would go wrong, so it cannot win. It was timed on "
        "restored inputs.",
    .remedy = "Write to a buffer of its own, or compare it with a reference that works in place."};

inline constexpr FindingKind kSettingsChanged{
    .id = "settings-changed",
    .severity = Severity::warning,
    .title = "{workload} changes global settings",
    .group_title = "Some candidates change global settings",
    .observation =
        "It changes {detail}, and {reference} does not.[[ This was seen at {case}[[ and in "
        "{others|other case|other cases}]].]]",
    .cause =
        "That changes the speed or the precision of other code too, so it cannot win. The other "
        "candidates ran without the change.",
    .remedy = "Change the setting for all the candidates, before the sweep."};

inline constexpr FindingKind kReferenceProvesNothing{
    .id = "not-checked",
    .severity = Severity::warning,
    .title = "The check of {workload} proves nothing",
    .group_title = "Some checks prove nothing",
    .observation =
        "Its outputs equal those of {reference}, but {detail}.[[ This was seen at {case}[[ and in "
        "{others|other case|other cases}]].]]",
    .cause = "A candidate that does no work could pass too, so it cannot win there.",
    .remedy =
        "Use inputs for which the reference gives finite values that depend on them. In Python, "
        "inputs= gives every candidate the same arguments."};

inline constexpr FindingKind kOtherInputsDiffer{
    .id = "other-inputs-differ",
    .severity = Severity::warning,
    .title = "{workload} fails on {inputs}",
    .group_title = "Some candidates fail on other inputs",
    .observation =
        "It is right on the inputs that were timed, but not on {inputs}[[ ({case})]]: {detail}.",
    .cause = "It may rely on their sign, their range, or a size that is a multiple of its tile.",
    .remedy = "Fix it, or make sure that your program never gives it such inputs."};

inline constexpr FindingKind kWorkLeftToThread{
    .id = "work-left-to-thread",
    .severity = Severity::warning,
    .title = "{workload} leaves work to another thread",
    .group_title = "Some callables leave work to other threads",
    .observation =
        "Another thread was still at its work after the call had returned.[[ This was seen at "
        "{case}[[ and in {others|other case|other cases}]].]]",
    .cause = "No timer counts that work, so these times are too short and it cannot win.",
    .remedy = "Wait for the thread inside the callable."};

inline constexpr FindingKind kInputsRestored{
    .id = "in-place",
    .title = "{workload} works in place",
    .group_title = "Some callables work in place",
    .observation =
        "It changes {arrays}, which got its first values back before each timed call.[[ This was "
        "seen at {case}[[ and in {others|other case|other cases}]].]]",
    .cause = "Otherwise each call would start from the last one's result, such as sorted data.",
    .remedy = "Restoring is not timed, but it can leave those arrays in the cache."};

inline constexpr FindingKind kInputsNotRestored{
    .id = "in-place",
    .variant = "not-restored",
    .severity = Severity::warning,
    .title = "{workload} was timed on its own results",
    .group_title = "Some callables were timed on their own results",
    .observation =
        "It changes {arrays}, and there was no room to save the first values.[[ This was seen at "
        "{case}[[ and in {others|other case|other cases}]].]]",
    .cause = "Work whose time depends on its data, such as a sort, then seems faster than it is.",
    .remedy = "Use a smaller size, or free some of the GPU's memory."};

}  // namespace syncscope
