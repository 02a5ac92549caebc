// A panel's shadow and its glass body, for every path.
#include "body.hlsli"
#include "highlight.hlsli"
#include "panel_data.hlsli"
#include "refraction.hlsli"
#include "tiles.hlsli"

// All that the glass at a pixel takes from the outline.
struct Edge {
  float sd;
  float height;  // of the lens
  Box box;       // the panel's own, or a group's nearest
  float box_height;
  float joined;  // from 0 to 1: how far `joint_normal` takes the place of the box's directions
  float2 joint_normal;
};

float Penumbra(Panel panel, float sd) {
  return panel.shadow_opacity * Fade(-panel.shadow_softness, panel.shadow_softness, sd);
}

#ifdef GROUP
#include "group.hlsli"
#else

Edge EdgeAt(Panel panel, PanelExtras extras, int2 pixel) {
  Box box = {panel.centre, panel.half_size, panel.radii, extras.exponents};
  Edge edge = (Edge)0;
  edge.box = box;
  edge.sd = Distance(box, Centre(pixel));
  edge.height = edge.box_height = panel.height;
  return edge;
}

float ShadowAt(Panel panel, PanelExtras extras, int2 pixel) {
  Box box = {panel.shadow_centre, panel.half_size, panel.radii, extras.exponents};
  return Penumbra(panel, Distance(box, Centre(pixel)));
}

#endif

float4 Shadow(Panel panel, PanelExtras extras, int2 pixel) {
  return float4(0, 0, 0, ShadowAt(panel, extras, pixel));
}

float CircleMap(float t) { return 1 - sqrt(1 - t * t); }

// A box rounder than the lens is high has no crease within the lens. A continuous corner is long
// enough as it is.
float2 Normal(Edge edge, float2 c) {
  float radius = OfQuadrant(edge.box.radii, c), n = OfQuadrant(edge.box.exponents, c);
  float rounder = max(n > 0 ? radius : 1.5 * radius, edge.box_height);
  return BoxGradient(c, edge.box.half_size, min(rounder, Limit(edge.box)), n);
}

float2 Direction(Edge edge, float2 c, float depth) {
  float2 direction = Normal(edge, c);
  if (depth > 0 && dot(c, c) > 0) direction = normalize(direction + normalize(c));
  return lerp(direction, edge.joint_normal, edge.joined);
}

float Spread(Edge edge, float2 c) {
  float2 half_size = edge.box.half_size;
#ifdef GROUP
  c = clamp(c, -1 - half_size, 1 + half_size);  // only a neck lies further out
#endif
  return c.x * c.y / (half_size.x * half_size.y) * (1 - edge.joined);
}

// From the backdrop's colour to the glass's, as far as the debug view `last`.
float4 Finish(float4 color, Panel panel, PanelExtras extras, Edge edge, float2 p, int last) {
  float inside = max(-edge.sd, 0);
  float width = extras.rim_width > 0 ? extras.rim_width : RimWidth(edge.height);
  if (last >= VIEW_SATURATION) color = Saturated(color, panel.saturation, panel.darkening);
  if (last >= VIEW_TINT) color = Tinted(color, panel.tint);
  if (last >= VIEW_HIGHLIGHT && panel.highlight > 0) {
    float2 normal = lerp(Normal(edge, p - edge.box.centre), edge.joint_normal, edge.joined);
    float rim = RimLight(inside, normal, light, width, edge.height);
    color = Whitened(color, panel.highlight * rim, 1);
  }
  if (last >= VIEW_GLASS && panel.spot_intensity > 0) {
    float disc = Fade(0, panel.spot_radius, length(p - panel.spot_centre));
    color = Whitened(color, panel.spot_intensity * disc, 1);
  }
  if (last >= VIEW_GLASS && extras.text_room > 0) {
    float4 legible = Legible(color, extras.text_pole, extras.text_room, extras.text_knee);
    color = lerp(legible, color, panel.highlight * Fade(0, width, inside));  // the line stays lit
  }
  return color;
}

// The body as far as the debug view `last`.
Glass Body(Panel panel, PanelExtras extras, int2 pixel, int last) {
  Edge edge = EdgeAt(panel, extras, pixel);
  float2 p = Centre(pixel);
  float2 c = p - edge.box.centre;
  float coverage = extras.crisp > 0 ? saturate(0.5 - edge.sd) : Fade(-1, 1, edge.sd);
  float t = edge.height > 0 ? saturate(1 + edge.sd / edge.height) : 0;
  // For a smaller t the root is of 1, which a device need not get exactly.
  float lens = t > 0.0001 ? CircleMap(t) * panel.amount : 0;

  Glass glass = (Glass)0;
  if (last == VIEW_SDF) {
    glass.color.xy = float2(edge.sd, coverage);
  } else if (last == VIEW_LENS) {
    glass.color.x = lens;
  } else if (last == VIEW_DIRECTION) {
    glass.color.xy = Direction(edge, c, panel.depth);
  } else if (coverage > 0) {
    float4 color;
    if (lens == 0) {
      color = Texel(blurred, pixel);
    } else {
      float2 offset = lens * Direction(edge, c, panel.depth);
      if (last == VIEW_REFRACTION || panel.dispersion == 0) {
        color = Behind(blurred, p + offset);
      } else {
        color = Disperse(blurred, p, offset, panel.dispersion * Spread(edge, c));
      }
    }
    glass = Covering(Finish(color, panel, extras, edge, p, last) * coverage, coverage);
  }
  return glass;
}
