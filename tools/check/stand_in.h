// The vertices of a pixel shader that has no vertex shader.
#pragma once

#include <memory>

#include "check/bound_pass.h"
#include "io/mesh_file.h"

namespace glassproof {

// Gives each input its planes over the screen, and says what was made up. Throws InputError.
void BindPixelInputs(const JobPass& pass, const CompiledShader& shader, const Guess& guess,
                     bool on_mesh, BoundPass& bound);

// These follow it. The first has those planes on two triangles that cover the viewport.
std::shared_ptr<const dxbc::ShadedMesh> ScreenQuad(const dxbc::Program& program,
                                                   const dxbc::Invocation& invocation);

// The second has them over a mesh's own coordinates, and its vectors where an input has such a
// role.
std::shared_ptr<const dxbc::ShadedMesh> StandInMesh(const JobPass& pass,
                                                    const dxbc::Program& program,
                                                    const MeshFile& file,
                                                    std::shared_ptr<const dxbc::Mesh> mesh,
                                                    const Guess& guess, const BoundPass& bound);

}  // namespace glassproof
