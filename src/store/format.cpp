#include "store/format.hpp"

namespace ndfit::store {
namespace {

constexpr const char* kNameKey = "format";
constexpr const char* kVersionKey = "format_version";

// A parser's message quotes the last token, which may be as long as the file.
constexpr std::size_t kMaxCauseLength = 200;

[[noreturn]] void refuse_as_damaged(const std::string& cause) {
  throw BadFile("is damaged: " + cause.substr(0, kMaxCauseLength));
}

void check_limits(std::size_t depth, std::size_t max_depth, std::size_t values) {
  if (depth > max_depth) {
    throw BadFile("nests deeper than " + std::to_string(max_depth) + " levels");
  }
  if (values > kMaxValues) throw BadFile("has more than " + std::to_string(kMaxValues) + " values");
}

// Walks JSON and builds nothing, so that a file past the limits costs no memory.
class JsonLimits final : public Document::json_sax_t {
 public:
  bool null() override { return add_value(); }
  bool boolean(bool /*value*/) override { return add_value(); }
  bool number_integer(number_integer_t /*value*/) override { return add_value(); }
  bool number_unsigned(number_unsigned_t /*value*/) override { return add_value(); }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override {
    return add_value();
  }
  bool string(string_t& /*value*/) override { return add_value(); }
  bool binary(binary_t& /*value*/) override { return add_value(); }
  bool key(string_t& /*name*/) override { return true; }
  bool start_object(std::size_t /*size*/) override { return enter(); }
  bool start_array(std::size_t /*size*/) override { return enter(); }
  bool end_object() override { return leave(); }
  bool end_array() override { return leave(); }
  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const Document::exception& error) override {
    refuse_as_damaged(cause_of(error));
  }

 private:
  bool add_value() {
    check_limits(depth_, kMaxJsonDepth, ++values_);
    return true;
  }
  bool enter() {
    ++depth_;
    return add_value();
  }
  bool leave() {
    --depth_;
    return true;
  }

  std::size_t depth_ = 0;
  std::size_t values_ = 0;
};

// The start of a CBOR item (RFC 8949, section 3).
struct CborHead {
  enum Type { kUnsigned, kNegative, kBytes, kText, kArray, kMap, kTag, kSimple };

  Type type;
  std::uint64_t argument;  // A number's value, a string's length, or a count of entries.
};

std::string_view take(std::string_view& bytes, std::uint64_t count) {
  if (count > bytes.size()) refuse_as_damaged("it ends too soon");
  const std::string_view taken = bytes.substr(0, count);
  bytes.remove_prefix(count);
  return taken;
}

CborHead take_head(std::string_view& bytes) {
  // The low five bits are the argument itself, or say that it follows in 1, 2, 4 or 8 bytes.
  constexpr unsigned kOneByteFollows = 24;
  constexpr unsigned kEightBytesFollow = 27;
  const auto first = static_cast<unsigned char>(take(bytes, 1)[0]);
  const auto type = static_cast<CborHead::Type>(first >> 5);
  const unsigned low_bits = first & 0x1F;
  if (type == CborHead::kTag || low_bits > kEightBytesFollow) {
    refuse_as_damaged("it has a tag or an item of no stated length, which ndfit never writes");
  }
  if (low_bits < kOneByteFollows) return {type, low_bits};
  std::uint64_t argument = 0;
  for (const char byte : take(bytes, 1U << (low_bits - kOneByteFollows))) {
    argument = argument << 8 | static_cast<unsigned char>(byte);
  }
  return {type, argument};
}

// The library's own walk will not do here, since it recurses into the parts of a string without
// telling its caller.
void check_cbor_limits(std::string_view bytes) {
  std::vector<std::uint64_t> items_left{1};  // In the file, and then in each open container.
  std::size_t values = 0;
  while (!items_left.empty()) {
    if (items_left.back() == 0) {
      items_left.pop_back();
      continue;
    }
    --items_left.back();
    const auto [type, argument] = take_head(bytes);
    if (type == CborHead::kBytes || type == CborHead::kText) take(bytes, argument);
    if (type == CborHead::kArray || type == CborHead::kMap) {
      if (argument > bytes.size()) refuse_as_damaged("it ends too soon");
      items_left.push_back(type == CborHead::kMap ? 2 * argument : argument);
    }
    check_limits(items_left.size() - 1, kMaxCborDepth, ++values);
  }
}

void check_envelope(const Document& document, const Format& format) {
  const auto name = document.find(kNameKey);
  if (name == document.end() || *name != format.name) {
    throw BadFile(std::string("is not an ") + format.name + " file");
  }
  const auto version = document.find(kVersionKey);
  if (version == document.end() || !version->is_number() ||
      version->get<double>() < format.oldest_version) {
    refuse_as_damaged("it has no valid format_version");
  }
  if (version->get<double>() > format.newest_version) {
    throw BadFile("has format version " + version->dump() + ", and needs a newer ndfit");
  }
}

}  // namespace

Json envelope(const Format& format) {
  return {{kNameKey, format.name}, {kVersionKey, format.newest_version}};
}

Document parse_json(std::string_view bytes, const Format& format) {
  JsonLimits limits;
  Document::sax_parse(bytes, &limits);
  Document document = Document::parse(bytes);
  check_envelope(document, format);
  return document;
}

Document parse_cbor(std::string_view bytes, const Format& format) try {
  check_cbor_limits(bytes);
  Document document = Document::from_cbor(bytes);
  check_envelope(document, format);
  return document;
} catch (const Document::exception& error) {
  refuse_as_damaged(cause_of(error));
}

std::string cause_of(const Document::exception& error) {
  std::string_view text = error.what();
  for (const std::string_view end_of_preamble : {"] ", "parse error "}) {
    const std::size_t at = text.find(end_of_preamble);
    if (at != std::string_view::npos) text.remove_prefix(at + end_of_preamble.size());
  }
  return std::string(text);
}

int version_of(const Document& document) { return document.at(kVersionKey); }

}  // namespace ndfit::store
