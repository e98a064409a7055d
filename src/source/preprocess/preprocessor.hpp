// Carries out a program's directives. What is left is its passages of code, each with the
// configurations in which it is compiled. Their macros are expanded later, one declaration at a
// time.
#pragma once

#include "source/preprocess/if_expression.hpp"
#include "source/preprocess/includes.hpp"
#include "source/preprocess/program_digest.hpp"

namespace ndfit::source {

class Preprocessor {
 public:
  Preprocessor(TranslationUnit& unit, ProgramDigest& digest) : unit_(unit), digest_(digest) {}

  /// Reads the options and then the source.
  void run();

  const std::vector<Passage>& passages() const { return passages_; }
  const Macros& macros() const { return macros_; }

 private:
  // An #if whose #endif is still to come.
  struct OpenIf {
    const Token* place;
    const Condition* outside;
    const Condition* rest;  // where no branch so far is taken
  };

  struct Reading {
    const Copies& copies;
    const Condition* where;
    unsigned depth;
    std::vector<OpenIf> open_ifs{};
  };

  struct Pushed {
    Moment moment;
    const Condition* where;
  };

  struct Parts {
    const Condition* yes;
    const Condition* no;
  };

  const Condition* keep(Condition condition);
  Parts split(const Condition* where, const std::function<bool()>& test);
  void read_option(const std::string& line, const Condition* where);
  void read(const Copies& copies, const Condition* where, unsigned depth);
  void add_passage(Span tokens, const Condition* where);
  void check_spelling(Span tokens, const Condition& where);
  bool take_conditional(Span line, Reading& reading);
  void take_branch(Span line, Reading& reading);
  void take_directive(Span line, Reading& reading);
  void take_pragma(Span words, const Reading& reading);
  void take_include(Span line, const Reading& reading);
  void include(const std::string& name, const Token& place, const Condition* where,
               const Reading& reading);

  TranslationUnit& unit_;
  ProgramDigest& digest_;
  Macros macros_{unit_};
  Expander expander_{unit_, macros_};
  IfEvaluator evaluator_{unit_, macros_, expander_};
  Includes includes_{unit_};
  std::deque<Condition> conditions_;
  const Condition* const always_ = &conditions_.emplace_back(always());
  const Condition* const never_ = &conditions_.emplace_back();
  std::unordered_map<Symbol, std::vector<Pushed>> pushed_;
  std::vector<Passage> passages_;
};

}  // namespace ndfit::source
