#include "twin/printer.hpp"

#include <algorithm>
#include <utility>

#include "twin/lines.hpp"

namespace ndfit::twin {

using namespace source;

std::string filled(std::string_view pattern, Blanks blanks) {
  std::string text;
  while (!pattern.empty()) {
    const auto* blank = std::find_if(blanks.begin(), blanks.end(), [&](const auto& each) {
      return starts_with(pattern, each.first);
    });
    if (blank != blanks.end()) {
      text += blank->second;
      pattern.remove_prefix(blank->first.size());
    } else {
      text += pattern[0] == '$' ? lines::kPrefix : pattern.substr(0, 1);
      pattern.remove_prefix(1);
    }
  }
  return text;
}

std::string indented(std::string_view text) {
  std::string result;
  std::size_t depth = 0;
  while (!text.empty()) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
    if (starts_with(line, "}") && depth > 0) --depth;
    result.append(line.empty() ? 0 : 2 * depth, ' ').append(line).append("\n");
    if (!line.empty() && line.back() == '{') ++depth;
  }
  return result;
}

Printer::Printer(const ProgramScan& scan, const Tree& function, Answers answers)
    : scan_(scan), function_(function), answers_(answers), nodes_(function.root().tokens().size()) {
  for (const Node& node : function.nodes) {
    if (node.is(Syntax::name) || node.is(Syntax::declarator) || node.is(Syntax::function_name) ||
        node.is(Syntax::jump) || node.is(Syntax::return_statement) || node.is_loop()) {
      nodes_.at(&node.token() - first_) = &node;
    }
  }
}

const Function* Printer::helper_with_ids(const Node& function_name) const {
  const Function* callee = scan_.parsed->program.find_function(function_name.token().symbol);
  return callee != nullptr && scan_.functions[callee->index].reads_ids ? callee : nullptr;
}

bool Printer::calls_work_item_function(const Node& function_name) const {
  return scan_.parsed->unit.built_in(function_name.token().symbol).family == Family::work_item;
}

bool Printer::is_answered(const Node& function_name) const {
  if (answers_ == Answers::all) {
    return calls_work_item_function(function_name) || helper_with_ids(function_name) != nullptr;
  }
  return answers_ == Answers::sizes && lists(lines::kSizeFunctions, function_name.token().text);
}

// The scan drops pragmas, but a GPU's kernel may need this one to keep its arrays in registers.
std::string Printer::pragma_before(const Token& keyword) const {
  if (!keyword.is_spelt_in_source()) return "";
  const File& file = scan_.parsed->unit.main_file();
  const auto directive = std::partition_point(
      file.directives.begin(), file.directives.end(),
      [&](const auto& each) { return file.tokens[each.first].offset < keyword.offset; });
  if (directive == file.directives.begin()) return "";
  const Span line = Span(file.tokens).up_to(directive[-1].second).from(directive[-1].first);
  const bool has_count = line.size() == 4 && line[3].kind == TokenKind::number;
  const bool is_hint =
      line[1].is("pragma") && line[2].is("unroll") && (line.size() == 3 || has_count);
  if (!is_hint || line.end()->offset != keyword.offset) return "";
  return "\n#pragma unroll " + std::string(line[3].text) + '\n';
}

std::string Printer::text(Span tokens, const Respell& respell) const {
  std::string text;
  int parentheses = 0;
  bool passes_item = false;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    const Node* node = nodes_[&token - first_];
    const Token& previous = (&token)[&token == tokens.begin() ? 0 : -1];
    const bool touches = previous.text.data() + previous.text.size() == token.text.data();
    if (!touches && !text.empty()) text += ' ';

    std::optional<std::string> spelling;
    if (std::exchange(passes_item, false)) {
      spelling = filled((&token)[1].is(")") ? "($item" : "($item, ");
    } else if (node != nullptr && node->is(Syntax::function_name)) {
      passes_item = is_answered(*node);
      if (passes_item) spelling = filled("$of_item_@name", {{"@name", token.text}});
    } else if (node != nullptr && node->is_loop()) {
      text += pragma_before(token);
    } else if (node != nullptr && respell) {
      const bool starts_element = node->is(Syntax::name) && tokens[i + 1].is("[");
      if (starts_element) spelling = respell(*node->parent());
      if (spelling) i = node->parent()->last().tokens().end() - tokens.begin();
      while (spelling && !tokens[i].is("]")) ++i;
      if (!spelling) spelling = respell(*node);
    }
    text += spelling ? *spelling : token.text;

    parentheses += static_cast<int>(token.is("(")) - static_cast<int>(token.is(")"));
    if (parentheses == 0 && (token.is(";") || token.is("{") || token.is("}"))) text += '\n';
  }
  return text;
}

}  // namespace ndfit::twin
