#pragma once

#include "core/model/recording.h"
#include "core/report/source_marks.h"
#include "core/report/table.h"

namespace syncscope {

/// A row for each explained case, and each kernel's top lines and instructions. None for a run with
/// none.
std::vector<Table> explanation_tables(const Run& run);

/// A kernel's SASS in order, with its PTX, its source lines and its stalls.
Table instruction_table(const std::vector<InstructionSamples>& instructions);

/// What limits a case, and what a fix could gain.
std::string explanation_headline(const Run& run, const Explanation& explanation);

/// What follows that, a paragraph each: the evidence and the remedy, the lesser limits, and what
/// could not be measured.
std::vector<std::string> explanation_answer(const Run& run, const Explanation& explanation);

/// Its source lines by their share of the samples, and each limiter at its line.
SourceNotes explanation_notes(const Explanation& explanation);

/// Whether a run has only one case, and an explanation of it.
bool is_one_explained_case(const Run& run);

/// Whether a finding is one of those that explain a kernel, whose remedy is part of the answer.
bool is_explaining(const Run& run, const Finding& finding);

}  // namespace syncscope
