#include "check/binder.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <iterator>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "check/counters.h"
#include "check/dispatch.h"
#include "check/ranges.h"

namespace glassproof {
namespace {

using dxbc::Int3, dxbc::Resource, dxbc::Usage;

// A made-up buffer has room for each thread to append so often.
constexpr int kAppendsOfAThread = 4;

Int3 Smaller(const Int3& a, const Int3& b) {
  return {std::min(a[0], b[0]), std::min(a[1], b[1]), a[2]};
}

// A 2D texture, an array and a cube are views of one kind of resource.
bool MayBeViewedAs(const Resource& resource, dxbc::Dimension view) {
  using dxbc::Dimension;
  const auto is_flat = [](Dimension one) {
    return one == Dimension::Texture2D || one == Dimension::Texture2DArray ||
           Resource{one}.IsCube();
  };
  const auto [width, height, layers] = resource.size;
  return is_flat(resource.dimension) && is_flat(view) &&
         (view == Dimension::Texture2D
              ? layers == 1
              : !Resource{view}.IsCube() || (width == height && layers % 6 == 0));
}

const char* NameOf(dxbc::Dimension dimension) {
  constexpr const char* kNames[] = {"Buffer",           "ByteAddressBuffer", "StructuredBuffer",
                                    "Texture1D",        "Texture1DArray",    "Texture2D",
                                    "Texture2DArray",   "Texture3D",         "TextureCube",
                                    "TextureCubeArray", "Texture2DMS",       "Texture2DMSArray"};
  return kNames[static_cast<int>(dimension)];
}

void Clear(Resource& resource, const std::array<double, 4>& numbers) {
  resource.Allocate();
  if (!resource.Typed())
    return void(std::ranges::fill(resource.words,
                                  WordOf(numbers[0], dxbc::Scalar::Uint)
                                      .value_or(dxbc::AsWord(static_cast<float>(numbers[0])))));
  resource.SetTexel(0, Eigen::Array4d::Map(numbers.data()));
  for (std::size_t done = 1, all = resource.Elements(); done < all; done *= 2)
    std::memcpy(resource.BytesOf(done), resource.BytesOf(0),
                std::min(done, all - done) * resource.ElementBytes());
}

}  // namespace

std::vector<std::string> ResourceNames(const dxbc::Program& program) {
  std::vector<std::string> names;
  for (const auto* bindings : {&program.resources, &program.uavs}) {
    for (const auto& [slot, binding] : *bindings) names.push_back(binding.name);
  }
  return names;
}

bool NeedsContents(const dxbc::Binding& uav, Unset unset) {
  const bool picture =
      uav.dimension >= dxbc::Dimension::Texture1D && uav.scalar == dxbc::Scalar::Float;
  return uav.loaded && (picture || unset == Unset::Generic);
}

Binder::Binder(Workspace& owner, const JobPass& pass, const CompiledShader& shader,
               const Guess& guess, Scale scale)
    : owner_(owner),
      pass_(pass),
      shader_(shader),
      program_(shader.program),
      guess_(guess),
      scale_(scale),
      size_(IsTrial() ? Smaller(*owner.size_, guess.guesses.TrialSize()) : *owner.size_),
      state_(pass.state) {}

// `usual` has what the job does not say of it.
std::shared_ptr<Resource> Binder::MakeUp(const std::string& name, const Slot& slot, Usage usage,
                                         const JobResource& usual) {
  JobResource given = owner_.Listed(name);
  const bool is_target = usage == Usage::Draw || usage == Usage::Depth;
  if (const auto kept = owner_.kept_.find(name); is_target && kept != owner_.kept_.end())
    given.format = kept->second->format,
    given.size = {kept->second->Width(), kept->second->size[1], 1};
  if (!given.format) given.format = usual.format;
  if (!given.size) given.size = usual.size;
  if (!given.clear) given.clear = usual.clear;
  if (is_target) given.samples = usual.samples;
  if (is_target && given.size && IsTrial()) given.size = Smaller(*given.size, size_);
  if (given.clear || (slot.written && !NeedsContents(slot.binding, owner_.job_.unset))) {
    auto blank = std::make_shared<Resource>(MakeResource(name, given, slot, {}));
    if (given.clear) {
      Clear(*blank, *given.clear);
    } else if (slot.binding.read) {
      Note(MadeUpInput::Kind::Resource, name, "zero",
           name + " is not given, so it starts at zero.");
    }
    return blank;
  }

  const TestData data = guess_.guesses.DataOf(guess_.choice, slot.binding.name);
  std::shared_ptr<Resource> own;
  auto& made = IsTrial() ? owner_.of_trials_[{&slot.binding, data}] : own;
  const std::optional<ValueRange> range =
      slot.written ? std::nullopt : RangeOf(pass_, slot.binding);
  if (!made) {
    made = std::make_shared<Resource>(MakeResource(name, given, slot, data));
    if (range) Stretch(*made, *range, !given.format);
  }
  const std::string value =
      Describe(data, made->Typed()) + (range ? ", stretched to its range" : "");
  Note(MadeUpInput::Kind::Resource, name, value,
       fmt::format("{} is not given, so it has {}.", name, value));
  return made;
}

const Resource& Binder::Make(const std::string& name, const dxbc::Binding& binding, Usage usage,
                             JobResource usual) {
  const JobResource& given = owner_.Listed(name);
  const bool written = usage >= Usage::Draw, is_target = written && usage != Usage::Unordered;
  const Slot slot{binding, written, size_,
                  usual.format ? usual.format
                  : written    ? owner_.TargetFormat(binding, !is_target)
                               : std::nullopt};
  if (given.HasContents() && !owner_.kept_.contains(name))
    owner_.loaded_[name] = owner_.kept_[name] =
        std::make_shared<Resource>(LoadResource(name, given, slot, owner_.notes_[name]));
  std::ranges::copy(owner_.notes_[name], std::back_inserter(bound_.notes));
  std::shared_ptr<Resource>& resource = bound_.resources[name];
  if (!resource) {
    const bool kept = owner_.kept_.contains(name) && !(is_target && IsTrial());
    resource = kept ? owner_.kept_[name] : MakeUp(name, slot, usage, usual);
  }
  if (resource->dimension != binding.dimension && MayBeViewedAs(*resource, binding.dimension) &&
      !uses_.contains(name)) {
    const bool kept = owner_.Kept(name) == resource;
    (resource = std::make_shared<Resource>(*resource))->dimension = binding.dimension;
    if (kept) owner_.kept_[name] = resource;
  }
  Fit(name, *resource, binding, usage);
  if (!written && given.mips && resource->mips == 1 && !resource->IsBuffer()) {
    if (resource->words.empty())
      throw InputError("{}: the mips of a pass's output need a device, and --candidate has none",
                       name);
    resource->values.clear();
    GenerateMips(*resource);
  }
  // A depth buffer that is only tested may be sampled too.
  const bool changes = written && (usage != Usage::Depth || state_.writes_depth);
  if (const auto [use, is_new] = uses_.try_emplace(name, changes);
      !is_new && (changes || use->second))
    throw InputError("{}: {} is written, and so may be bound only once in a pass", pass_.shader,
                     name);
  return *resource;
}

void Binder::Fit(const std::string& name, Resource& resource, const dxbc::Binding& binding,
                 Usage usage) const {
  const auto refuse = [&](std::string_view why) {
    throw InputError("{}: {} cannot be bound to {}: {}", pass_.shader, name, binding.name, why);
  };
  const bool untyped = !Resource{binding.dimension}.Typed();
  if (untyped && !resource.Typed() && !uses_.contains(name) &&
      resource.size[0] % std::max(binding.stride, 1u) == 0)
    resource.dimension = binding.dimension, resource.stride = binding.stride;
  if (resource.dimension != binding.dimension || resource.stride != binding.stride)
    refuse((resource.samples > 1) != (binding.dimension >= dxbc::Dimension::Texture2DMS)
               ? "only one of the two is multisampled"
               : fmt::format("it is another kind of resource, a {} of {}, where a {} is declared",
                             NameOf(resource.dimension), fmt::join(resource.size, "x"),
                             NameOf(binding.dimension)));
  if (untyped) return;
  if (binding.samples > 0 && binding.samples != resource.samples)
    refuse(fmt::format("it has {} samples, and not {}", resource.samples, binding.samples));
  if (!Suits(resource.format, binding))
    refuse(fmt::format("its format, {}, holds another type", resource.format.name));
  if (const std::string_view why = ObstacleTo(usage, resource); !why.empty()) refuse(why);
  if (usage < Usage::Draw || resource.mips == 1) return;
  resource.mips = 1;
  resource.Allocate();
}

// Of a buffer that the input assembler reads. Numbers of 16 `bits` come one a word.
std::shared_ptr<const std::vector<Word>> Binder::WordsIn(const std::string& name, int bits) const {
  const JobResource& given = owner_.Listed(name);
  std::string bytes;
  if (const auto kept = owner_.kept_.find(name);
      kept != owner_.kept_.end() && kept->second->IsBuffer()) {
    const Resource& buffer = *kept->second;
    if (buffer.words.empty())
      throw InputError(
          "{}: what a pass wrote can be drawn only with a device, and --candidate has none", name);
    bytes.assign(reinterpret_cast<const char*>(buffer.words.data()),
                 buffer.Elements() * buffer.ElementBytes());
  } else if (!given.words.empty()) {
    if (bits == 16 && std::ranges::max(given.words) > 0xffff)
      throw InputError("{}: has an index that 16 bits cannot hold", name);
    return std::make_shared<std::vector<Word>>(given.words);
  } else if (!given.image.empty()) {
    bytes = ReadFile(given.image, std::size_t{16} * kMaxTexels);
  } else {
    throw InputError("{}: draws or dispatches from {}, which is no buffer with contents",
                     pass_.shader, name);
  }
  const std::size_t each = bits / 8;
  std::vector<Word> words((bytes.size() + each - 1) / each);
  for (std::size_t i = 0; i < words.size(); ++i)
    std::memcpy(&words[i], &bytes[i * each], std::min(each, bytes.size() - i * each));
  return std::make_shared<std::vector<Word>>(std::move(words));
}

void Binder::AddOutput(bool is_uav, Word slot, const std::string& name) {
  bound_.outputs.insert(bound_.outputs.begin(),
                        {is_uav, slot, name, !bound_.resources.at(name)->HasContents()});
}

void Binder::BindResources() {
  const std::vector<std::string> names = ResourceNames(program_);
  for (const auto& [name, resource] : pass_.bindings) {
    if (std::ranges::count(names, name) == 0) UnknownName(pass_, "texture or buffer", name, names);
  }
  for (const auto& [slot, binding] : program_.resources) {
    bound_.invocation.resources[slot] = &Make(owner_.NameOf(pass_, program_, false, slot), binding,
                                              binding.compared ? Usage::Compare : Usage::Read);
  }
}

void Binder::BindUavs() {
  for (const auto& [slot, binding] : program_.uavs) {
    const std::string name = owner_.NameOf(pass_, program_, true, slot);
    JobResource usual;
    if (binding.increments && !binding.loaded)
      usual.size = {
          static_cast<int>(std::min<std::size_t>(
              std::size_t{kAppendsOfAThread} * size_[0] * size_[1], kMaxTexels / binding.stride)),
          1, 1};
    bound_.invocation.uavs[slot] = &Make(name, binding, Usage::Unordered, usual);
    if (binding.stored) AddOutput(true, slot, name);
  }
  for (const auto& [slot, binding] : program_.uavs) {
    if (binding.increments || binding.decrements)
      BindCounter(slot, owner_.NameOf(pass_, program_, true, slot));
  }
  if (!bound_.invocation.counters.empty())
    bound_.invocation.any_order_will_do = PlacedUavs(shader_).has_value();
  if (bound_.outputs.empty())
    throw InputError("{}: the shader writes no target and no UAV", pass_.shader);
}

// A buffer that is consumed starts full.
void Binder::BindCounter(Word slot, const std::string& uav) {
  const Resource& buffer = *bound_.resources.at(uav);
  const std::string name = CounterOf(uav);
  Word count = owner_.Listed(uav).counter.value_or(
      program_.uavs.at(slot).increments ? 0 : buffer.size[0] / buffer.stride);
  if (const auto kept = owner_.kept_.find(name); kept != owner_.kept_.end())
    count = kept->second->Load(0).nominal;
  bound_.invocation.counters[slot] = count;
  (bound_.resources[name] =
       std::make_shared<Resource>(Resource{.dimension = dxbc::Dimension::Raw, .size = {1, 1, 1}}))
      ->words = {count};
  AddOutput(true, dxbc::kUavSlots + slot, name);
}

double Binder::Threads() const {
  double threads = 1;
  for (int axis = 0; axis < 3; ++axis)
    threads *= 1.0 * bound_.invocation.groups[axis] * program_.group_size[axis];
  return threads;
}

// A UAV that nobody gave is as large as what the dispatch writes, where each group adds as much.
void Binder::FitUavsToWrites() {
  for (const auto& [slot, size] : WrittenSizes(shader_, bound_.invocation)) {
    const dxbc::Binding& binding = program_.uavs.at(slot);
    const std::string name = owner_.NameOf(pass_, program_, true, slot);
    Resource& uav = *bound_.resources.at(name);
    const bool free = !binding.read && !binding.queried && !binding.increments &&
                      !uav.HasContents() && !owner_.Listed(name).size;
    const Int3 fitted = uav.IsBuffer() ? size : Smaller(uav.size, size);
    if (!free || fitted == uav.size || 1.0 * fitted[0] * fitted[1] * fitted[2] > kMaxTexels ||
        !owner_.made_up_size_)
      continue;
    uav.size = fitted;
    const std::string value = uav.IsBuffer()
                                  ? fmt::format("{} elements", fitted[0] / std::max(uav.stride, 1u))
                                  : fmt::format("{}x{}", fitted[0], fitted[1]);
    Note(MadeUpInput::Kind::Size, name, value,
         fmt::format("The size of {} is not given, so it is that of what is written, {}.", name,
                     value));
  }
}

void Binder::BindDispatch() {
  if (pass_.targets.size() > program_.uavs.size())
    throw InputError("{}: is given {} targets, but writes {}", pass_.shader, pass_.targets.size(),
                     program_.uavs.size());
  BindUavs();
  const Word lead = LeadingUav(program_);
  const Resource& leading = *bound_.invocation.uavs.at(lead);
  Int3 threads = ThreadsOver(shader_, leading, size_);
  if (program_.uavs.at(lead).increments && !shader_.uses.group_axes[1])
    threads[0] = std::min(threads[0], size_[0] * size_[1]);
  for (const auto& [slot, count] : bound_.invocation.counters) {
    if (program_.uavs.at(slot).decrements && !shader_.uses.group_axes[1])
      threads[0] = static_cast<int>(std::max(count, 1u));
  }
  bound_.sizes = {leading.IsBuffer() ? size_ : leading.size, threads};
  if (!shader_.uses.group_axes[1]) bound_.sizes.threads[0] *= threads[1];
  BindConstants(pass_, shader_, guess_, bound_);

  std::array<Word, 3>& groups = bound_.invocation.groups;
  bound_.indirect = !pass_.indirect.empty();
  if (bound_.indirect) {
    const auto words = WordsIn(pass_.indirect, 32);
    if (words->size() < 3)
      throw InputError("{}: {} has {} words, and the arguments of a dispatch take 3", pass_.shader,
                       pass_.indirect, words->size());
    std::copy_n(words->begin(), 3, groups.begin());
  } else {
    groups = pass_.groups ? *pass_.groups : GuessGroups(shader_, bound_.invocation, threads);
  }
  // What was given may be large.
  while (IsTrial() && Threads() > 4.0 * size_[0] * size_[1] && std::ranges::max(groups) > 2) {
    Word& most = *std::ranges::max_element(groups);
    most -= most / 2, bound_.partial = true;
  }
  if (IsTrial()) return;
  if (std::ranges::max(groups) > kMaxGroups) {
    throw InputError(
        "{}: covering its output takes {} groups, and a dispatch may have {} along an axis. Give a "
        "smaller --size, or the dispatch with --groups",
        pass_.shader, fmt::to_string(fmt::join(groups, "x")), kMaxGroups);
  }
  if (Threads() > 4.0 * kMaxTexels)
    throw InputError("{}: has more than {} threads", pass_.shader, 4 * kMaxTexels);
  if (owner_.job_.unset == Unset::Generic) FitUavsToWrites();
  if (pass_.groups || bound_.indirect) return;
  const std::string value = fmt::to_string(fmt::join(groups, ","));
  Note(MadeUpInput::Kind::Dispatch, "groups", value,
       fmt::format(
           "The dispatch is not given, so it is guessed from what a group writes: --groups {}.",
           value));
}

BoundPass Binder::Bind() && {
  BindSamplers(pass_, shader_, bound_);
  BindResources();
  switch (program_.stage) {
    case dxbc::Stage::Vertex: BindVertexShader(); break;
    case dxbc::Stage::Pixel: BindPixelShader(); break;
    case dxbc::Stage::Compute: BindDispatch(); break;
  }
  const auto is_sized = [&](const BoundPass::Output& output) {
    return owner_.Listed(output.resource).size.has_value();
  };
  const bool sized = !owner_.made_up_size_ || std::ranges::all_of(bound_.outputs, is_sized);
  if (!sized && program_.stage != dxbc::Stage::Vertex)
    bound_.made_up.push_back(*owner_.made_up_size_);
  // A texel that is left unwritten is the shader's doing only if the dispatch and the size are.
  bound_.invocation.fills_uavs = !IsTrial() && sized && !bound_.invocation.geometry &&
                                 (pass_.groups || program_.stage == dxbc::Stage::Pixel);
  return std::move(bound_);
}

}  // namespace glassproof
