// Checks a shader that is a real file, so that its hazards have their lines and their witnesses.
#pragma once

#include <algorithm>
#include <string>

#include "check/hunt/job_writer.h"
#include "tests/shader/draws.h"

namespace glassproof {

class HuntTest : public DrawTest {
 protected:
  // `body` starts on line 3. `keys` are further ones of its pass, and `resources` those of its job.
  static std::string JobFor(const std::string& keys = "", const std::string& resources = "") {
    return R"("size": [96, 80], "resources": {)" + resources +
           R"(}, "passes": [{"shader": "s.hlsl")" + (keys.empty() ? "" : ", " + keys) + "}]";
  }

  CheckResult Hunted(const std::string& hlsl, const std::string& job = JobFor(),
                     CheckSettings settings = {}) {
    const LoadedJob loaded = Loaded(job, hlsl);
    settings.save_witness = [this](const Job& witness) {
      const std::string name = "witness-" + std::to_string(++witnesses_);
      for (const auto& [file, bytes] : FilesOf(witness, folder, name)) Write(file, bytes);
      return name + ".json";
    };
    return CheckOnDevice(loaded.job, loaded.shaders, Direct3D(), settings);
  }

  // With the shader as it is then.
  CheckResult Replayed(const FoundHazard& hazard, const std::string& hlsl) {
    Write("s.hlsl", hlsl);
    Job job = ReadJob(In(hazard.witness));
    const auto shaders = LoadStages(job, [](const JobPass& pass, const CompiledShader* pixel) {
      return LoadShader(compiler(), pass, pixel);
    });
    return CheckOnDevice(job, shaders, Direct3D());
  }

  static const FoundHazard* Find(const CheckResult& result, const std::string& kind, int line) {
    const auto found = std::ranges::find_if(result.hazards, [&](const FoundHazard& hazard) {
      return hazard.kind == kind && hazard.place.line == line;
    });
    return found == result.hazards.end() ? nullptr : &*found;
  }

  // It is found on that line with those words, its witness fails, and with `mended` that passes.
  void ExpectCaught(const std::string& faulty, const std::string& mended, const std::string& kind,
                    int line, const std::string& says, const std::string& job = JobFor()) {
    const CheckResult result = Hunted(faulty, job);
    const FoundHazard* hazard = Find(result, kind, line);
    ASSERT_TRUE(hazard && !hazard->witness.empty()) << Describe(result);
    EXPECT_NE(Describe(*hazard).find(says), std::string::npos) << Describe(*hazard);
    EXPECT_FALSE(hazard->source.empty() || hazard->remedy.empty());
    const CheckResult again = Replayed(*hazard, faulty);
    const FoundHazard* replayed = Find(again, kind, line);
    EXPECT_TRUE(replayed && replayed->Counts()) << Describe(again);
    EXPECT_TRUE(Is(Outcome::Passed, Replayed(*hazard, mended)));
  }

 private:
  int witnesses_ = 0;
};

// A pixel shader whose third line is `line`, and whose fourth returns `x` over the picture.
inline std::string Around(const std::string& line, const std::string& declarations = "",
                          const std::string& inputs = "") {
  return "Texture2D picture; SamplerState s; " + declarations +
         "\nfloat4 main(float4 position : SV_Position, float2 uv : TEXCOORD0" + inputs +
         ") : SV_Target { float4 t = picture.Sample(s, uv);\n" + line +
         "\nreturn float4(0.5 * x, uv, 1);\n}\n";
}

}  // namespace glassproof
