#include "cli/job_options.h"

#include <string>

namespace glassproof {

void DeclareShader(Command& command, ShaderOptions& options) {
  command.Text("--entry", options.entry, "The entry point; main unless given");
  command.OneOf("--stage", {"ps", "vs", "cs"}, "Found from the entry point, unless given",
                [&](const std::string& word) { options.stage = word; });
  command.Text("--function", options.function, "An HLSL function to call in its place", "NAME");
  command.Text("--args", options.arguments, "The numbers of all its arguments", "V,V,...");
  command.Text("--vertex", options.vertex, "The vertex shader of a whole draw", "[FILE:]ENTRY");
  command.Text("--mesh", options.mesh, "An OBJ or glTF file, sphere, cube, quad or screen", "MESH");
  command.List("--input", options.inputs, "SEMANTIC=V,V,...",
               "An input's value, the same at every vertex");
  command.OneOf("--samples", {"1", "2", "4", "8"},
                "Of each pixel; above 1, the target is also resolved",
                [&](const std::string& word) { options.samples = word; });
  command.Text("--size", options.size, "The first texture's, or 512x512, unless given", "WxH");
  command.List("--texture", options.textures, "NAME=FILE",
               "A file for the texture or buffer of that HLSL name");
  command.List("--set", options.constants, "NAME=V,V,...",
               "The numbers of the constant of that name");
  command.List("--constants", options.constant_files, "NAME=FILE",
               "The raw bytes of a whole constant buffer");
  command.List("--flag", options.flags, "FLAG",
               "A flag of the compiler as fxc spells it, such as /Zpr");
  command.List("-D,--define", options.defines, "NAME[=TEXT]", "A macro for the compiler");
  command.List("-I", options.include_folders, "DIR", "A folder in which to look for includes");
  command.OneOf("--unset", {"generic", "zero"},
                "What an input gets that nobody gave; generic unless given",
                [&](const std::string& word) { options.unset = word; });
  command.List("--range", options.ranges, "NAME=LO..HI",
               "The legal values of a constant, an input or a texture's texels");
  command.Text("--groups", options.groups, "The size of the dispatch; guessed unless given",
               "X,Y,Z");
  command.Text("--format", options.format, "The targets' format, such as rgba8 or rgba16f", "NAME");
  command.Number("--min-proved", options.min_proved, "The share of each output that must be proved",
                 "SHARE");
}

}  // namespace glassproof
