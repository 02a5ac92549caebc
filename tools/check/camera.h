// The matrices of a vertex shader that nobody gave, as a camera that sees its mesh.
#pragma once

#include <Eigen/Core>
#include <memory>
#include <span>
#include <string>

#include "check/bound_pass.h"

namespace glassproof {

// From the origin toward the eye. Half of what it sees is lit from +1,+1,+1, and half from behind.
Eigen::Vector3f TowardTheEye();

// From the world to clip space, so that the points fill a picture of that shape. It is left-handed,
// as Direct3D's are, so the front faces of a mesh turn clockwise.
Eigen::Matrix4f CameraFor(std::span<const Eigen::Vector3f> points, const dxbc::Int3& picture);

// Makes a camera of the last matrix on the way to SV_Position, if that was made up, and the other
// made-up matrices affine. Returns the camera's name, or nothing. `sample` is a part of the mesh.
std::string PlaceCamera(const JobPass& pass, const CompiledShader& shader,
                        std::shared_ptr<const dxbc::Mesh> sample, BoundPass& bound);

}  // namespace glassproof
