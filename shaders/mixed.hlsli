// The glass of a group whose members differ in their materials. Those that hold a pixel share it,
// with any that are almost as near.

float WeightOf(uint member, Edge edge, float2 p) {
  Box box = LoadBox(RowOf(member));
  PanelExtras extras = LoadExtras(member);
  float nearness = saturate(1 - (max(Distance(box, p), 0) - max(edge.box_sd, 0)) / blending);
  return extras.weight * (nearness * nearness);
}

Blend BlendAt(Panel first, PanelExtras first_extras, Edge edge, int2 pixel) {
  uint2 list = ListAt(pixel);
  float2 p = Centre(pixel);
  Blend blend = (Blend)0;
  if (edge.sd >= 1 && debug_view > VIEW_DIRECTION) list.y = list.x;  // there is no glass
  [loop] for (uint i = list.x; i < list.y && tiles[i] < members; ++i) {
    Panel panel = LoadPanel(tiles[i]);
    PanelExtras extras = LoadExtras(tiles[i]);
    float weight = WeightOf(tiles[i], edge, p);
    blend.total += weight;
    blend.amount += weight * panel.amount;
    blend.crisp += weight * extras.crisp;
    blend.opacity += weight * panel.opacity;
    blend.shift += weight * extras.zoom * (p - panel.centre);
    if (weight > 0 && extras.zoom != 0) blend.shifted = true;
  }
  if (blend.total > 0) {  // or else no member is near
    blend.amount /= blend.total;
    blend.crisp /= blend.total;
    blend.opacity /= blend.total;
    blend.shift /= blend.total;
  }
  return blend;
}

// The sum of the members' colours, each times its weight and its opacity.
float4 MixedColor(Panel nearest, Edge edge, Look look, int2 pixel, int last) {
  uint2 list = ListAt(pixel);
  float4 sum = 0;
  [loop] for (uint i = list.x; i < list.y && tiles[i] < members; ++i) {
    float weight = WeightOf(tiles[i], edge, Centre(pixel));
    [branch] if (weight > 0) {
      Panel panel = LoadPanel(tiles[i]);
      PanelExtras extras = LoadExtras(tiles[i]);
      sum += weight * panel.opacity * Shown(tiles[i], panel, extras, nearest, edge, look, pixel, last);
    }
  }
  return sum;
}
