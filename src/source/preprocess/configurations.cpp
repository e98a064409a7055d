#include "source/preprocess/configurations.hpp"

#include <algorithm>

namespace ndfit::source {
namespace {

// A run sets up its own buffers, which takes about as long as copying this many tokens.
constexpr std::size_t kStepsPerRun = 8;
// This bounds both the time and the depth of recursion in implies().
constexpr unsigned kMaxTries = 512;

}  // namespace

Condition narrowed(Condition condition, Answer answer) {
  for (Configuration& configuration : condition) configuration.push_back(answer);
  return condition;
}

Question Configurations::question(const std::string& words, std::optional<bool> usual) {
  const State usual_state = usual ? state_of(*usual) : State::open;
  const auto [known, is_new] = by_words_.try_emplace(words);
  if (is_new) known->second = new_question(words);
  State& kept = usual_[known->second];
  kept = is_new || kept == usual_state ? usual_state : State::open;
  return known->second;
}

Question Configurations::new_question(std::string words) {
  words_.push_back(std::move(words));
  answers_.push_back(State::open);
  supposed_.push_back(State::open);
  usual_.push_back(State::open);
  return static_cast<Question>(words_.size() - 1);
}

std::string Configurations::describe(Answer answer) const {
  std::string words = words_[answer.question];
  const std::size_t verb = words.rfind(" is ");
  if (!answer.is_yes && verb != std::string::npos) words.replace(verb, 4, " is not ");
  return words;
}

bool Configurations::for_each(std::size_t limit, const std::function<void()>& visit) {
  script_.clear();
  for (std::size_t runs = 0; runs < limit; ++runs) {
    forget_answers();
    budget_.spend(kStepsPerRun);
    visit();
    // The next run says yes to the last question that got a no, and is the same until there.
    while (!script_.empty() && script_.back()) script_.pop_back();
    if (script_.empty()) {
      forget_answers();
      return true;
    }
    script_.back() = true;
  }
  forget_answers();
  return false;
}

void Configurations::forget_answers() {
  for (const Answer& answer : current_) answers_[answer.question] = State::open;
  current_.clear();
}

bool Configurations::ask(Question question) {
  if (answers_[question] == State::open) {
    if (script_.size() == current_.size()) script_.push_back(false);
    const bool is_yes = script_[current_.size()];
    current_.push_back({question, is_yes});
    answers_[question] = state_of(is_yes);
  }
  return answers_[question] == State::yes;
}

bool Configurations::ask_about(const Condition& condition) {
  const auto is_refuted = [&](Answer a) { return answers_[a.question] == state_of(!a.is_yes); };
  const auto is_given = [&](Answer a) { return ask(a.question) == a.is_yes; };
  return std::any_of(condition.begin(), condition.end(), [&](const Configuration& configuration) {
    budget_.spend(configuration.size());
    return std::none_of(configuration.begin(), configuration.end(), is_refuted) &&
           std::all_of(configuration.begin(), configuration.end(), is_given);
  });
}

bool Configurations::implies(const Configuration& configuration, const Condition& condition,
                             const Condition& other) {
  supposes_usual_ = false;
  return is_covered_in(configuration, condition, other);
}

bool Configurations::implies_if_usual(const Configuration& configuration,
                                      const Condition& condition) {
  supposes_usual_ = true;
  return is_covered_in(configuration, condition, {});
}

bool Configurations::is_covered_in(const Configuration& configuration, const Condition& condition,
                                   const Condition& other) {
  if (is_always(condition)) return true;
  for (const Answer& answer : configuration) supposed_[answer.question] = state_of(answer.is_yes);
  unsigned tries_left = kMaxTries;
  const bool is_implied = is_covered(condition, other, tries_left);
  for (const Answer& answer : configuration) supposed_[answer.question] = State::open;
  return is_implied;
}

Configurations::State Configurations::supposed(Question question) const {
  const bool is_overruled = supposes_usual_ && usual_[question] != State::open;
  return is_overruled ? usual_[question] : supposed_[question];
}

// Finds a question on which the matter still hangs, and tries both answers.
bool Configurations::is_covered(const Condition& condition, const Condition& other,
                                unsigned& tries_left) {
  const auto is_refuted = [&](Answer a) { return supposed(a.question) == state_of(!a.is_yes); };
  const auto is_open = [&](Answer a) { return supposed(a.question) == State::open; };
  const Answer* undecided = nullptr;
  for (const Condition* part : {&condition, &other}) {
    for (const Configuration& configuration : *part) {
      budget_.spend(configuration.size());
      if (std::any_of(configuration.begin(), configuration.end(), is_refuted)) continue;
      const auto open = std::find_if(configuration.begin(), configuration.end(), is_open);
      if (open == configuration.end()) return true;
      if (undecided == nullptr) undecided = &*open;
    }
  }
  if (undecided == nullptr || tries_left == 0) return false;
  --tries_left;
  State& state = supposed_[undecided->question];
  state = State::no;
  bool covers_both = is_covered(condition, other, tries_left);
  state = State::yes;
  covers_both = covers_both && is_covered(condition, other, tries_left);
  state = State::open;
  return covers_both;
}

}  // namespace ndfit::source
