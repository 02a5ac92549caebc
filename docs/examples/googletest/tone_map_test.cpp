#include <glassproof.h>

using glassproof::Color;

Color Reinhard(Color color) { return (color / (1 + color)).WithAlpha(1); }

TEST(ToneMap, MatchesTheFormula) {
  const glassproof::Picture photo(64, 48,
                                  [](int x, int y) { return Color(x / 8.0, y / 48.0, 0.25); });
  auto run = glassproof::Shader("tone_map.hlsl").Set("exposure", 2).Texture("scene", photo).Run();
  EXPECT_THAT(run, glassproof::Conforms());
  EXPECT_THAT(run, glassproof::Matches([&](int x, int y) { return Reinhard(2 * photo(x, y)); }));
}

TEST(ToneMap, KeepsBlackAndHalvesWhite) {
  EXPECT_THAT(glassproof::Shader("tone_map.hlsl").Call("Reinhard", {0, 1, 2}),
              glassproof::Returns({0, 0.5, 2.0 / 3}));
}
