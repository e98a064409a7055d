// A twin is a second compile, which may fuse other multiplications and additions. Data such as
// zeros would hide that, so tuning also tries a twin on random floats, where that is safe.
#pragma once

#include "source/parse/tree.hpp"
#include "source/translation_unit.hpp"

namespace ndfit::twin {

/// Whether it is a floating-point type, or an array of one, or points to one.
bool leads_to_floats(const source::Type& type);

bool multiplies_floats(const source::Tree& function);

/// Whether floats flow only into other floats, and so decide no branch, loop or address. That must
/// also hold for each function that this one calls, which `definition_of` finds by its name.
bool keeps_floats_apart(
    const source::Tree& function, const source::TranslationUnit& unit,
    const std::function<const source::Tree*(const source::Token&)>& definition_of);

}  // namespace ndfit::twin
