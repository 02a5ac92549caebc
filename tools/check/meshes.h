// The vertices of a draw: a mesh file's or a built-in one's, those of a job's buffers, and made-up
// ones for the inputs that neither has.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "check/compiled_shader.h"
#include "io/mesh_file.h"
#include "judge/findings.h"

namespace glassproof {

// The mesh that a pass names, or else the sphere. Like those of files, the built-in ones are
// right-handed, with their front toward +z. Throws InputError.
MeshFile MeshNamedBy(const JobDraw& draw);

// The attribute of a mesh that a semantic stands for, such as POSITION0 for SV_POSITION0 or
// TEXCOORD1 for UV1; or nothing.
std::string AttributeFor(const std::string& semantic);

// One of the job's resources, as numbers of so many bits.
using BufferSource =
    std::function<std::shared_ptr<const std::vector<Word>>(const std::string& name, int bits)>;

// The call and the primitives of a pass's draw, with no attributes but those of its layout.
dxbc::Mesh Assembled(const JobPass& pass, const MeshFile& file, const BufferSource& buffers);

struct BoundMesh {
  std::shared_ptr<const dxbc::Mesh> whole, thinned;
  std::vector<MadeUpInput> made_up;
  MeshFile file{};  // only for a pass that has no vertex shader
};

// With an attribute for each input of a vertex shader. Throws InputError.
BoundMesh BindMesh(const JobPass& pass, const dxbc::Program& program, const BufferSource& buffers);

// The numbers that `pass` gives an input at every vertex, or nothing. Throws InputError.
std::optional<std::array<Word, 4>> GivenInput(const JobPass& pass, const dxbc::Varying& input);
// Throws InputError if it gives one that the shader lacks.
void CheckInputNames(const JobPass& pass, const dxbc::Program& program);

}  // namespace glassproof
