#pragma once

#include <string>
#include <string_view>

namespace syncscope {

// What a parameter's name suggests. Names match by their words, so "color" is no column.

/// "numRows2" as "num_rows". The functions below take names in this form.
std::string name_in_words(std::string_view name);
/// "col" is in "cols", "ncols" and "out_col".
bool has_any_word(const std::string& name, std::initializer_list<std::string_view> words);

/// One side of a matrix or a volume.
bool names_a_side(const std::string& name);
bool names_an_offset(const std::string& name);
/// An integer that would do harm if it grew with n.
bool names_a_setting(const std::string& name);
bool names_a_count(const std::string& name);
/// It changes how the work is done, and not how much there is.
bool names_a_tuning(const std::string& name);
bool names_a_block_size(const std::string& name);
bool names_a_pitch(const std::string& name);

}  // namespace syncscope
