// A draw or a dispatch in the reference's terms, on what the device had before it.
#pragma once

#include <cstddef>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "frame/check/ledger.h"
#include "reference/pipeline/execute.h"

namespace glassproof::frame {

// What a shader uses and was not given.
struct Gap {
  std::string_view kind;  // of hazard
  dxbc::File file;
  Word slot = 0;
  Word from = 0;  // the first vector that a constant buffer lacks
  std::string cause;
  bool is_bridged = false;  // a view of a like kind is there, which devices take
};

// A gap that leaves nothing to judge.
struct Misbound : Unjudged {
  Misbound(const char* why, Id<Shader> of, Gap what)
      : Unjudged(why), shader(of), gap(std::move(what)) {}

  Id<Shader> shader;
  Gap gap;
};

struct BoundStage {
  struct Input {
    Word slot;
    Id<Resource> resource;
    std::shared_ptr<const Texels> texels;
  };

  const dxbc::Program& Program() const { return shader->program; }

  Id<Shader> id;
  const CompiledShader* shader = nullptr;
  dxbc::Invocation invocation;
  std::vector<Input> inputs;
  std::vector<Gap> gaps;

  // What the program did not write after WRITE_DISCARD.
  struct Constants {
    Word slot;
    Id<Resource> buffer;
    std::vector<const dxbc::Constant*> unwritten;  // of those that the shader uses
  };
  struct Attribute {
    std::size_t place;  // in the mesh
    Id<Resource> buffer;
    std::vector<std::pair<std::size_t, int>> unwritten;  // vertices or instances, and channels
  };
  std::vector<Constants> stale_constants;
  std::vector<Attribute> stale_attributes;
};

// A target, a depth, a stencil or a UAV: as much of it as the call may touch.
struct BoundOutput {
  dxbc::Resource& In(dxbc::Outputs& all) const {
    return (is_uav ? all.uavs : all.targets).at(slot);
  }

  bool is_uav;
  Word slot;
  Id<View> view;
  Window window;
  bool is_read = false;  // what it held may bear on what is written
  int write_mask = 15;
  dxbc::Resource before;
  std::vector<Mark> marks;
};

// It refers to itself, and so stays where it is made.
struct BoundCall {
  // For telling two shaders apart: bounds hold nothing but rounding.
  struct Exactly {
    std::vector<Region> footprint;  // the other's
  };

  // The outputs take in all that `effects` change. Throws Unjudged and dxbc::Refusal.
  BoundCall(Ledger& ledger, Shaders& shaders, const Call& call, const Effects& effects,
            const std::optional<Exactly>& exactly = {});
  BoundCall(const BoundCall&) = delete;

  // What the rasteriser gets of a run of the vertex shader.
  std::shared_ptr<const dxbc::ShadedMesh> Linked(const dxbc::Outcome& outcome) const;

  // Direct3D links the two stages by their registers, whatever their semantics.
  struct Link {
    std::string semantic;
    int channel;
    const dxbc::Varying* output;
    int source;
  };
  std::vector<Link> links;
  Word author = 0;  // of the positions, as in PositionCode

  // The vertex shader has run.
  std::optional<BoundStage> vertex;
  dxbc::Outcome shaded;

  BoundStage last;                // the pixel shader or the compute shader
  std::vector<Region> footprint;  // of a draw
  bool idle = false;              // it touches nothing, and must not be run
  std::deque<BoundOutput> outputs;
  std::deque<dxbc::Resource> shapes;  // of the vertex shader's outputs
};

// The arguments of a draw or a dispatch, which may be in a buffer.
std::vector<Word> ArgumentsOf(Store& store, const Call& call);

// What the input assembler gives a vertex shader. Adds to its gaps and its stale attributes.
std::shared_ptr<const dxbc::Mesh> MeshOf(Ledger& ledger, const Call& call, BoundStage& vertex);

dxbc::PipelineState StateOf(const Capture& capture, const Framebuffer& framebuffer,
                            dxbc::Topology topology, int samples);
dxbc::Sampler SamplerOf(const Sampler& sampler, bool compares);

}  // namespace glassproof::frame
