#include "check/meshes.h"

#include <fmt/format.h>

#include <Eigen/Geometry>
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "check/bound_pass.h"
#include "check/ranges.h"
#include "io/text.h"

namespace glassproof {
namespace {

using dxbc::Attribute, dxbc::Varying, Eigen::Array4f;

constexpr std::size_t kVerticesOfATrial = 512;

std::string NameIn(const std::string& semantic) {
  return semantic.substr(0, semantic.find_last_not_of("0123456789") + 1);
}
int IndexIn(const std::string& semantic) {
  return std::atoi(&semantic[NameIn(semantic).size()]) % 64;
}

bool IsGenerated(const Varying& input) {
  return input.semantic == "SV_VERTEXID0" || input.semantic == "SV_INSTANCEID0";
}

// The rows of a matrix come as inputs of one name.
bool IsRowOfTransform(const dxbc::Program& program, const Varying& input) {
  const std::string name = NameIn(input.semantic);
  const auto rows = std::ranges::count_if(program.inputs, [&](const Varying& other) {
    return NameIn(other.semantic) == name && other.Count() == input.Count();
  });
  return rows >= 3 && input.Count() >= 3 && input.scalar == dxbc::Scalar::Float &&
         AttributeFor(input.semantic).empty();
}

Attribute AttributeOf(const Varying& input, std::size_t count, const auto& at) {
  const bool floats = input.scalar == dxbc::Scalar::Float;
  std::vector<Word> words;
  for (std::size_t i = 0; i < count; ++i) {
    for (const float number : Array4f(at(i)))
      words.push_back(floats ? dxbc::AsWord(number) : static_cast<Word>(std::llround(number)));
  }
  return {input.semantic, std::make_shared<std::vector<Word>>(std::move(words)),
          FormatNamed(floats                              ? "rgba32f"
                      : input.scalar == dxbc::Scalar::Int ? "rgba32i"
                                                          : "rgba32u"),
          0, 16};
}

class MeshBinder {
 public:
  MeshBinder(const JobPass& pass, const dxbc::Program& program, const BufferSource& buffers)
      : pass_(pass), program_(program) {
    const JobDraw& draw = pass.draw;
    const bool takes_attributes = !std::ranges::all_of(program.inputs, IsGenerated);
    const bool named = draw.shape || !draw.file.empty();
    const bool has_own =
        !draw.indices.empty() || std::ranges::count(draw.layout, 0u, &JobElement::step) > 0;
    if (named || (takes_attributes && !has_own)) file_ = MeshNamedBy(draw);
    if (!named && file_.vertices > 0)
      Note("mesh", "sphere", "The mesh is not given, so it is a sphere.");

    JobPass guessed = pass;
    if (file_.vertices == 0 && !has_own && !draw.count && pass.indirect.empty())
      GuessCall(guessed.draw);
    // Instances that lie on one another would only fight over the picture.
    const auto is_instance_id = [](const Varying& input) {
      return input.semantic == "SV_INSTANCEID0";
    };
    if (!draw.instances && !pass.wanted && std::ranges::any_of(program.inputs, is_instance_id))
      guessed.draw.instances = 2;
    mesh_ = Assembled(guessed, file_, buffers);
  }

  BoundMesh Bind() && {
    CheckInputNames(pass_, program_);
    CheckLayout();
    for (const Varying& input : program_.inputs) {
      if (!IsGenerated(input) &&
          std::ranges::count(mesh_.attributes, input.semantic, &Attribute::semantic) == 0)
        mesh_.attributes.push_back(InRange(input, Supply(input)));
    }
    mesh_.Assemble();
    return {std::make_shared<dxbc::Mesh>(mesh_),
            std::make_shared<dxbc::Mesh>(mesh_.Thinned(kVerticesOfATrial)), made_up_};
  }

 private:
  void Note(const std::string& name, const std::string& value, const std::string& note) {
    made_up_.push_back({MadeUpInput::Kind::VertexInput, name, value, note});
  }

  // A layout may have more than a shader takes, but not under a name much like one that it lacks.
  void CheckLayout() const {
    const std::vector<JobElement>& layout = pass_.draw.layout;
    std::vector<std::string_view> lacking;
    for (const Varying& input : program_.inputs) {
      const auto element = std::ranges::find(layout, input.semantic, &JobElement::semantic);
      if (element == layout.end()) {
        if (!IsGenerated(input) && !pass_.inputs.contains(input.semantic) &&
            !file_.attributes.contains(AttributeFor(input.semantic)))
          lacking.push_back(input.semantic);
      } else if (element->format.IsInteger() == (input.scalar == dxbc::Scalar::Float)) {
        throw InputError("{}: takes {} as {}, which its format in the layout, {}, does not hold",
                         pass_.shader, input.semantic,
                         element->format.IsInteger() ? "floats" : "integers", element->format.name);
      }
    }
    for (const JobElement& element : layout) {
      const std::string_view nearest = Nearest(element.semantic, lacking);
      if (!nearest.empty() &&
          std::ranges::count(program_.inputs, element.semantic, &Varying::semantic) == 0)
        throw InputError("{}: takes no {}, which the layout has; did you mean {}?", pass_.shader,
                         element.semantic, nearest);
    }
  }

  // Of a shader that makes its vertices from their ids: a triangle, or a quad from a table.
  void GuessCall(JobDraw& draw) {
    const std::size_t rows = program_.immediate_buffer.size() / 4;
    draw.count = rows == 4 || rows == 6 || rows == 36 ? static_cast<Word>(rows)
                 : program_.resources.empty()         ? 3
                                                      : 96;
    if (rows == 4 && !draw.topology) draw.topology = dxbc::Topology::TriangleStrip;
    Note("count", std::to_string(*draw.count),
         fmt::format("The draw is not given, so it has {} vertices.", *draw.count));
  }

  Array4f OfFile(const std::string& name, std::size_t vertex) const {
    const MeshFile::Attribute& attribute = file_.attributes.at(name);
    Array4f numbers(0, 0, 0, 1);
    std::copy_n(&attribute.numbers[vertex * attribute.components], attribute.components,
                numbers.data());
    return numbers;
  }

  // From 0 to 1, smooth over the mesh, and unlike those of any other seed.
  Array4f Waves(std::size_t vertex, int seed) const {
    const float id = 0.37f * static_cast<float>(vertex);
    Array4f at = file_.attributes.contains("NORMAL0") ? OfFile("NORMAL0", vertex)
                                                      : Array4f(id, 0.6f * id, 0, 0);
    if (!pass_.draw.file.empty()) at += OfFile("POSITION0", vertex);  // it may be flat
    const Array4f phases = Array4f(0, 1.7f, 3.1f, 4.6f) + 0.9f * static_cast<float>(seed);
    return 0.55f +
           0.35f * (phases + Array4f(at.x(), at.y(), at.z(), at.x() - at.y()) * 2 + at.y()).sin();
  }

  // What a user gave stays as it is.
  Attribute InRange(const Varying& input, Attribute attribute) const {
    const std::optional<ValueRange> range = RangeOf(pass_, program_, input);
    if (!range || pass_.inputs.contains(input.semantic) ||
        (!pass_.draw.file.empty() && file_.attributes.contains(AttributeFor(input.semantic))))
      return attribute;
    std::vector<Word> words = *attribute.buffer;
    for (Word& word : words) word = Within(word, input.scalar, *range);
    attribute.buffer = std::make_shared<std::vector<Word>>(std::move(words));
    return attribute;
  }

  Attribute Supply(const Varying& input) {
    if (const auto given = GivenInput(pass_, input)) {
      Attribute attribute = AttributeOf(input, 0, [](std::size_t) { return Array4f::Zero(); });
      attribute.buffer = std::make_shared<std::vector<Word>>(given->begin(), given->end()),
      attribute.stride = 0;
      return attribute;
    }
    const std::string name = AttributeFor(input.semantic);
    if (file_.attributes.contains(name))
      return AttributeOf(input, file_.vertices,
                         [&](std::size_t vertex) { return OfFile(name, vertex); });
    if (name == "BINORMAL0" && file_.attributes.contains("TANGENT0")) {
      return AttributeOf(input, file_.vertices, [&](std::size_t vertex) -> Array4f {
        const Eigen::Vector4f normal = OfFile("NORMAL0", vertex),
                              tangent = OfFile("TANGENT0", vertex);
        return normal.cross3(tangent) * tangent.w();
      });
    }
    return MakeUp(input, name);
  }

  Attribute MakeUp(const Varying& input, const std::string& name) {
    const auto note = [&](const std::string& value) {
      if (input.IsRead())
        Note(input.semantic, value,
             fmt::format("{} is not given, so it is {}.", input.semantic, value));
    };
    if (IsRowOfTransform(program_, input)) {
      note("a row of a transform that moves little");
      const int row = IndexIn(input.semantic) % 4;
      Attribute attribute =
          AttributeOf(input, std::size_t{mesh_.call.first_instance} + mesh_.call.instances,
                      [&](std::size_t instance) {
                        Array4f numbers = Array4f(0.03f, 0.06f, 0.02f, 0) *
                                          static_cast<float>(1 + (row + instance) % 3);
                        numbers[row] = row == 3 ? 1 : 0.95f;
                        return numbers;
                      });
      return attribute.step = 1, attribute;
    }
    const std::int64_t vertices =
        mesh_.ids.empty() ? 0 : std::int64_t{mesh_.ids.back()} + mesh_.Base() + 1;
    const auto count = static_cast<std::size_t>(std::clamp<std::int64_t>(vertices, 0, kMaxTexels));
    const auto seed = static_cast<int>(input.number);
    if (input.scalar != dxbc::Scalar::Float || name.starts_with("BLENDINDICES")) {
      note("small integers");
      return AttributeOf(input, count, [&](std::size_t vertex) {
        return Array4f(4 * vertex < count ? 0 : 1, 2, 3, 0);
      });
    }
    const bool weights = name.starts_with("BLENDWEIGHT");
    note(weights ? "weights that sum to 1" : "waves between 0 and 1");
    return AttributeOf(input, count, [&](std::size_t vertex) -> Array4f {
      const Array4f waves = Waves(vertex, seed);
      return weights ? Array4f(waves / waves.head(input.Count()).sum()) : waves;
    });
  }

  const JobPass& pass_;
  const dxbc::Program& program_;
  MeshFile file_{};
  dxbc::Mesh mesh_;
  std::vector<MadeUpInput> made_up_;
};

dxbc::DrawCall CallIn(const JobPass& pass, const std::vector<Word>& words, bool indexed) {
  if (words.size() < (indexed ? 5u : 4u))
    throw InputError("{}: {} has {} words, and the arguments of this draw take {}", pass.shader,
                     pass.indirect, words.size(), indexed ? 5 : 4);
  return {words[0],
          words[1],
          words[2],
          indexed ? static_cast<int>(words[3]) : 0,
          words[indexed ? 4 : 3],
          true};
}

}  // namespace

std::string AttributeFor(const std::string& semantic) {
  constexpr std::pair<std::string_view, const char*> kAliases[] = {{"SV_POSITION", "POSITION"},
                                                                   {"POSITION", "POSITION"},
                                                                   {"POS", "POSITION"},
                                                                   {"NORMAL", "NORMAL"},
                                                                   {"NORM", "NORMAL"},
                                                                   {"TANGENT", "TANGENT"},
                                                                   {"BINORMAL", "BINORMAL"},
                                                                   {"BITANGENT", "BINORMAL"},
                                                                   {"TEXCOORD", "TEXCOORD"},
                                                                   {"TEX", "TEXCOORD"},
                                                                   {"TEXTURE", "TEXCOORD"},
                                                                   {"UV", "TEXCOORD"},
                                                                   {"COLOR", "COLOR"},
                                                                   {"COL", "COLOR"},
                                                                   {"BLENDINDICES", "BLENDINDICES"},
                                                                   {"BONEINDICES", "BLENDINDICES"},
                                                                   {"JOINTS", "BLENDINDICES"},
                                                                   {"BLENDWEIGHT", "BLENDWEIGHT"},
                                                                   {"BLENDWEIGHTS", "BLENDWEIGHT"},
                                                                   {"BONEWEIGHTS", "BLENDWEIGHT"},
                                                                   {"WEIGHTS", "BLENDWEIGHT"}};
  for (const auto& [alias, name] : kAliases) {
    if (alias == NameIn(semantic)) return name + std::to_string(IndexIn(semantic));
  }
  return "";
}

dxbc::Mesh Assembled(const JobPass& pass, const MeshFile& file, const BufferSource& buffers) try {
  const JobDraw& draw = pass.draw;
  dxbc::Mesh mesh{.topology = draw.topology.value_or(dxbc::Topology::Triangles), .call = draw.call};
  std::size_t available = file.vertices > 0 ? file.vertices : std::size_t{kMaxTexels};
  for (const auto& [semantic, buffer, format, offset, stride, step] : draw.layout) {
    mesh.attributes.push_back({semantic, buffers(buffer, 32), format, offset, stride, step});
    if (step == 0) available = std::min(available, mesh.attributes.back().Count());
  }
  if (!draw.indices.empty()) {
    mesh.indices = buffers(draw.indices, mesh.index_bits = draw.index_bits);
  } else if (file.vertices > 0) {
    mesh.indices = std::make_shared<std::vector<Word>>(file.indices);
    mesh.index_bits = file.vertices < 0xffff ? 16 : 32;
  }
  if (mesh.indices) available = mesh.indices->size();
  mesh.call.count = draw.count.value_or(
      static_cast<Word>(available - std::min<std::size_t>(available, draw.call.first)));
  mesh.call.instances = draw.instances.value_or(1);
  if (!pass.indirect.empty())
    mesh.call = CallIn(pass, *buffers(pass.indirect, 32), mesh.indices != nullptr);
  if (1.0 * mesh.call.count * mesh.call.instances > kMaxTexels ||
      mesh.call.first_instance > kMaxTexels)
    throw InputError("{}: draws more than {} vertices", pass.shader, kMaxTexels);
  mesh.Assemble();
  if (mesh.Shaded() == 0) throw InputError("{}: its draw has no whole primitive", pass.shader);
  return mesh;
} catch (const dxbc::Refusal& refusal) {
  throw InputError("{}: {}", pass.shader, refusal.what());
}

BoundMesh BindMesh(const JobPass& pass, const dxbc::Program& program,
                   const BufferSource& buffers) try {
  return MeshBinder(pass, program, buffers).Bind();
} catch (const dxbc::Refusal& refusal) {
  throw InputError("{}: {}", pass.shader, refusal.what());
}

std::optional<std::array<Word, 4>> GivenInput(const JobPass& pass, const Varying& input) {
  const auto given = pass.inputs.find(input.semantic);
  if (given == pass.inputs.end()) return {};
  const std::vector<double>& numbers = given->second;
  if (std::ssize(numbers) != input.Count())
    throw InputError("{}: {} has {} number{}, but is given {}", pass.shader, input.semantic,
                     input.Count(), input.Count() == 1 ? "" : "s", numbers.size());
  std::array<Word, 4> words{};
  for (std::size_t c = 0; c < numbers.size(); ++c) {
    const std::optional<Word> word = WordOf(numbers[c], input.scalar);
    if (!word)
      throw InputError("{}: the type of {} cannot hold {}", pass.shader, input.semantic,
                       numbers[c]);
    words[c] = *word;
  }
  return words;
}

void CheckInputNames(const JobPass& pass, const dxbc::Program& program) {
  std::vector<std::string> names;
  for (const Varying& input : program.inputs) {
    const bool vertex = program.stage == dxbc::Stage::Vertex;
    if (vertex ? !IsGenerated(input) : !input.semantic.starts_with("SV_"))
      names.push_back(input.semantic);
  }
  for (const auto& [semantic, numbers] : pass.inputs) {
    if (std::ranges::count(names, semantic) == 0) UnknownName(pass, "input", semantic, names);
  }
}

}  // namespace glassproof
