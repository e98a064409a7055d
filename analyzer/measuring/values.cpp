#include "measuring/values.hpp"

#include <cmath>

#include "input/data/data_file.hpp"
#include "input/error.hpp"
#include "model/extent.hpp"
#include "text/strings.hpp"

namespace ndfit::analyzer {
namespace {

Bytes make_number(const std::string& option, const NumberType& type, const std::string& text,
                  const Variables& variables) {
  const Scalar& scalar = *type.scalar;
  // A comma in a scalar is more likely a mistake, which evaluate() explains.
  std::vector<std::string> parts = type.components > 1 ? split_list(text) : split(text, ';');
  if (parts.size() == 1) parts.assign(type.width(), std::string(parts[0]));
  if (parts.size() != type.components && parts.size() != type.width()) {
    refuse("{}: it has {} values, but the type has room for {}", option, parts.size(),
           type.components);
  }
  Bytes bytes(type.width() * scalar.bytes);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (scalar.store_literal(lower_case(trimmed(parts[i])), &bytes[i * scalar.bytes])) continue;
    const double value = evaluate(option, parts[i], variables);
    if (!scalar.holds(value)) {
      refuse("{}: {} does not fit the type {}{}", option, value, scalar.name,
             value != std::floor(value) ? "; use floor() or ceil()" : "");
    }
    scalar.store(value, &bytes[i * scalar.bytes]);
  }
  return bytes;
}

// In OpenCL C, each field is aligned to its own size, and the struct to its largest field.
Bytes make_struct(const std::string& option, const std::string& text, const Variables& variables) {
  Bytes bytes;
  std::size_t alignment = 1;
  for (const std::string& field : split_list(text)) {
    const std::size_t colon = field.find(':');
    const auto type = find_number_type(lower_case(trimmed(field.substr(0, colon))));
    if (!type || colon == std::string::npos) {
      refuse("{0}: give each field of the struct a type, as in 'int:N;float2:(1,2)', or give @FILE",
             option);
    }
    const Bytes value = make_number(option, *type, field.substr(colon + 1), variables);
    bytes.resize(round_up(bytes.size(), value.size()));
    bytes.insert(bytes.end(), value.begin(), value.end());
    alignment = std::max(alignment, value.size());
  }
  bytes.resize(round_up(bytes.size(), alignment));
  return bytes;
}

// The position of the first separator outside brackets, or else of the bracket that closes one
// which was open at `from`, or else the end.
std::size_t end_of_item(const std::string& text, std::size_t from, std::string_view separators) {
  int depth = 0;
  for (std::size_t i = from; i < text.size(); ++i) {
    if (std::string_view("([{").find(text[i]) != std::string_view::npos) ++depth;
    if (std::string_view(")]}").find(text[i]) != std::string_view::npos && --depth < 0) return i;
    if (depth == 0 && separators.find(text[i]) != std::string_view::npos) return i;
  }
  return text.size();
}

}  // namespace

std::vector<std::string> split_list(const std::string& text) {
  std::string list = trimmed(text);
  if (list.find_first_of("([{") == 0 && end_of_item(list, 1, "") == list.size() - 1) {
    list = list.substr(1, list.size() - 2);
  }
  std::vector<std::string> items;
  for (std::size_t start = 0; start <= list.size();) {
    const std::size_t end = end_of_item(list, start, ",;");
    items.push_back(trimmed(list.substr(start, end - start)));
    start = end + 1;
  }
  return items;
}

Bytes make_value(const Parameter& parameter, const std::string& text, const Variables& variables) {
  const std::string option = "--arg " + parameter.name;
  const Variables others = variables.without(parameter.name);
  Bytes bytes;
  if (text[0] == '@') {
    bytes = DataFile(option, text.substr(1)).elements_for(parameter);
  } else if (parameter.is_struct) {
    bytes = make_struct(option, text, others);
  } else {
    bytes = make_number(option, {parameter.scalar, parameter.components}, text, others);
  }
  if (bytes.size() != parameter.element_bytes()) {
    refuse("{}: that makes {} bytes, but a {} has {}", option, bytes.size(), parameter.type,
           parameter.element_bytes());
  }
  return bytes;
}

}  // namespace ndfit::analyzer
