// A compiled shader as two parts that can be stored: its bytecode, and what that does not say.
#pragma once

#include <string>

#include "check/compiled_shader.h"
#include "io/json_file.h"

namespace glassproof {

enum class WithLines : bool { No, Yes };

// A JSON object on one line. Without lines, it stays as it is when the source only moves.
std::string DetailsOf(const CompiledShader& shader, WithLines lines);

// `name` is the bytecode's, for messages. Throws InputError.
CompiledShader Restored(const std::string& name, std::string bytecode, const JsonValue& details);

}  // namespace glassproof
