// What a pixel shader takes an input for, by its semantic or else by its use.
#pragma once

#include "check/compiled_shader.h"

namespace glassproof {

// Those from Direction on need a mesh.
enum class Role { Plain, Direction, Position, Normal, Tangent, Bitangent, View };

Role RoleOf(const CompiledShader& shader, const dxbc::Varying& input);

}  // namespace glassproof
