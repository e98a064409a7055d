// A compiler defines macros of its own, so one source can be several programs. Each thing that the
// scan cannot know, such as whether cl_khr_fp64 is defined, is a question. A configuration is a set
// of answers. The scan reads a directive or a declaration once in every configuration that makes a
// difference to it, and so never has to guess.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "source/budget.hpp"

namespace ndfit::source {

using Question = std::uint32_t;

struct Answer {
  Question question = 0;
  bool is_yes = false;

  bool operator==(const Answer& other) const {
    return question == other.question && is_yes == other.is_yes;
  }
};

using Configuration = std::vector<Answer>;

/// Holds wherever all the answers of one of its configurations do. An empty one never holds.
using Condition = std::vector<Configuration>;

inline Condition always() { return {Configuration{}}; }
inline bool is_always(const Condition& condition) {
  return !condition.empty() && condition.front().empty();
}

/// The part of `condition` in which a question has this answer.
Condition narrowed(Condition condition, Answer answer);

class Configurations {
 public:
  explicit Configurations(Budget& budget) : budget_(budget) {}

  /// The same words give the same question. They state it, as in "X is defined". `usual` is the
  /// answer of a usual compiler: one for the newest language and a little-endian device. The
  /// question keeps it only if it is the same each time, since other macros may take part.
  Question question(const std::string& words, std::optional<bool> usual = std::nullopt);
  /// A question that is independent of all others.
  Question new_question(std::string words);
  std::string describe(Answer answer) const;

  /// Runs `visit` once for each way of answering the questions that it asks. The same answers must
  /// make it ask the same next question. Returns false if it stopped at `limit` runs.
  bool for_each(std::size_t limit, const std::function<void()>& visit);

  /// These three are for `visit`. The first two ask questions, and so may add runs.
  bool ask(Question question);
  bool holds(const Condition& condition) { return is_always(condition) || ask_about(condition); }
  const Configuration& current() const { return current_; }

  /// Whether one of the two conditions holds, however the questions that are open in
  /// `configuration` are answered. Adds no run. In doubt it is false.
  bool implies(const Configuration& configuration, const Condition& condition,
               const Condition& other = {});
  /// Whether the condition would hold in `configuration` if its compiler were a usual one.
  bool implies_if_usual(const Configuration& configuration, const Condition& condition);

 private:
  enum class State : std::uint8_t { open, no, yes };
  static State state_of(bool is_yes) { return is_yes ? State::yes : State::no; }

  bool ask_about(const Condition& condition);
  bool is_covered_in(const Configuration& configuration, const Condition& condition,
                     const Condition& other);
  State supposed(Question question) const;
  bool is_covered(const Condition& condition, const Condition& other, unsigned& tries_left);
  void forget_answers();

  Budget& budget_;
  std::unordered_map<std::string, Question> by_words_;
  std::vector<std::string> words_;  // by question
  std::vector<State> answers_;      // by question, in the current run
  std::vector<State> supposed_;     // by question, inside implies()
  std::vector<State> usual_;        // by question
  bool supposes_usual_ = false;
  Configuration current_;
  std::vector<bool> script_;  // the answers that the current run gives to its first questions
};

}  // namespace ndfit::source
