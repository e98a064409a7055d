// The files that a command is given or asked for.
#pragma once

#include <string>

#include "source/scan.hpp"
#include "store/format.hpp"

namespace ndfit::analyzer {

using store::Json;

/// It may be a pipe. Refuses a file that is over the limit.
std::string read_file(const std::string& path, std::size_t max_bytes = source::kMaxSourceBytes);

/// Refuses a file that is not of this format, or is past the limits of a stored file.
store::Document read_json(const std::string& path, const store::Format& format,
                          std::size_t max_bytes = source::kMaxSourceBytes);

/// If this fails or is killed, an ordinary file keeps its earlier content.
void write_file(const std::string& path, const std::string& text);

/// Refuses a path that cannot be written, before work is spent on it. It opens and makes nothing.
void require_writable(const std::string& path);

/// Indented, with a final newline. Bytes that are not UTF-8 are replaced.
std::string text_of(const Json& json);
void print_json(const Json& json);

/// Throws unless all that was printed on stdout has been written.
void flush_stdout();

}  // namespace ndfit::analyzer
