// Reads the output of `clinfo --json`, which may be cut short.
#include <nlohmann/json.hpp>

#include "input/devices/clinfo_fields.hpp"

namespace ndfit::analyzer::clinfo {
namespace {

// Each key that starts with CL_ begins a line, and all the values below it follow on that line. The
// platforms are listed first, and then for each of them its "online" devices.
class Flattener final : public nlohmann::json::json_sax_t {
 public:
  explicit Flattener(std::size_t text_bytes) : text_bytes_(text_bytes) {}

  bool null() override { return add("null"); }
  bool boolean(bool value) override { return add(value ? "true" : "false"); }
  bool number_integer(number_integer_t value) override { return add(std::to_string(value)); }
  bool number_unsigned(number_unsigned_t value) override { return add(std::to_string(value)); }
  bool number_float(number_float_t /*value*/, const string_t& text) override { return add(text); }
  bool string(string_t& value) override { return add(value); }
  bool binary(binary_t& /*value*/) override { return true; }
  bool start_object(std::size_t /*size*/) override { return enter(); }
  bool start_array(std::size_t /*size*/) override { return enter(); }
  bool end_object() override { return leave(); }
  bool end_array() override { return leave(); }

  bool key(string_t& name) override {
    if (depth_ > depth_of_line_ && !line_.empty()) return true;
    end_line();
    if (name == "online" && platforms_used_ < platforms_.size()) {
      lines.push_back(platforms_[platforms_used_++]);
    } else if (name.rfind("CL_", 0) == 0) {
      line_ = name;
      depth_of_line_ = depth_;
    }
    return true;
  }

  // The text may have been cut in the last value, unless something follows that.
  bool parse_error(std::size_t position, const std::string& token,
                   const nlohmann::json::exception& /*error*/) override {
    const bool may_be_cut =
        position >= text_bytes_ && !token.empty() && token.back() >= '0' && token.back() <= '9';
    if (!may_be_cut) end_line();
    return false;
  }

  std::vector<std::string> lines;

 private:
  bool add(const std::string& value) {
    if (!line_.empty()) line_ += ' ' + value;
    return true;
  }
  bool enter() {
    ++depth_;
    return true;
  }
  bool leave() {
    if (depth_-- == depth_of_line_) end_line();
    return true;
  }
  void end_line() {
    const bool is_platform = line_.rfind("CL_PLATFORM_NAME", 0) == 0;
    if (!line_.empty()) (is_platform ? platforms_ : lines).push_back(line_);
    line_.clear();
  }

  std::size_t text_bytes_;
  std::size_t depth_ = 0;
  std::size_t depth_of_line_ = 0;
  std::string line_;
  std::vector<std::string> platforms_;
  std::size_t platforms_used_ = 0;
};

}  // namespace

std::optional<std::vector<std::string>> lines_of_json(const std::string& text) {
  if (text.find("\"CL_") == std::string::npos) return std::nullopt;
  const std::size_t first_key =
      std::min({text.find("\"platforms\""), text.find("\"devices\""), text.find("\"CL_")});
  const std::size_t start = text.rfind('{', first_key);
  if (start == std::string::npos) return std::nullopt;
  const std::string json = text.substr(start, text.find_last_not_of(' ') + 1 - start);
  Flattener flattener(json.size());
  nlohmann::json::sax_parse(json, &flattener);
  if (flattener.lines.empty()) return std::nullopt;
  return std::move(flattener.lines);
}

}  // namespace ndfit::analyzer::clinfo
