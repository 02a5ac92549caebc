#pragma once

#include "check/options.h"
#include "cli/parser.h"

namespace glassproof {

void DeclareShader(Command& command, ShaderOptions& options);

}  // namespace glassproof
