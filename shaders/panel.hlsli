// A panel's shadow and its glass body, for every path.
#define REVISION_PANEL 2
#include "body.hlsli"
#include "highlight.hlsli"
#include "panel_data.hlsli"
#include "frost.hlsli"
#include "tiles.hlsli"

// All that the glass at a pixel takes from the outline.
struct Edge {
  float sd;
  float height;  // of the lens
  Box box;       // the panel's own, or a group's nearest
  uint member;   // which that is
  float box_sd, box_height;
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

// Within a corner that is tighter than the lens is high, the distance has a crease along the
// diagonal. This rounds it off, and is nothing at the outline and where the lens ends.
float Easing(Edge edge, float2 c) {
  float radius = OfQuadrant(edge.box.radii, c);
  float room = edge.box_height - radius;
  float easing = 0;
  if (room > 1 / 256.0) {
    float2 depth = max(edge.box.half_size - radius - abs(c), 0);
    float sum = depth.x + depth.y;
    float k = sum * saturate(1 - sum / (2 * room));
    float overlap = max(k - abs(depth.x - depth.y), 0);
    easing = overlap * overlap / (4 * max(k, 1 / 256.0)) * (1 - edge.joined);
  }
  return easing;
}

// From 0 on a light grey to 1 on white.
float Paleness(float4 color) { return smoothstep(0.8, 1, dot(color.rgb, float3(0.213, 0.715, 0.072))); }

float Spread(Edge edge, float2 c) {
  float2 half_size = edge.box.half_size;
#ifdef GROUP
  c = clamp(c, -1 - half_size, 1 + half_size);  // only a neck lies further out
#endif
  return c.x * c.y / (half_size.x * half_size.y) * (1 - edge.joined);
}

// From the backdrop's colour to the glass's, as far as the debug view `last`. Light cannot show on
// glass that is white already, so there it comes with a shade.
float4 Finish(float4 color, Panel panel, PanelExtras extras, Edge edge, float2 p, int last) {
  float inside = max(-edge.sd, 0);
  float width = extras.rim_width > 0 ? extras.rim_width : RimWidth(edge.height);
  if (last >= VIEW_SATURATION) color = Saturated(color, panel.saturation, panel.darkening);
  if (last >= VIEW_TINT) color = Tinted(color, panel.tint);
  float4 unlit = color;
  if (last >= VIEW_HIGHLIGHT && panel.highlight > 0) {
    float2 normal = lerp(Normal(edge, p - edge.box.centre), edge.joint_normal, edge.joined);
    float rim = RimLight(inside, normal, light, width, edge.height);
    color = Whitened(color, panel.highlight * rim, 1);
    float facing = dot(normal, light);
    float shade = Fade(0, width, inside) * (0.2 - 0.1 * saturate(facing * facing));
    color.rgb *= 1 - panel.highlight * Paleness(unlit) * shade;
  }
  if (last >= VIEW_GLASS && panel.spot_intensity > 0) {
    float disc = Fade(0, panel.spot_radius, length(p - panel.spot_centre));
    color.rgb *= 1 - 0.8 * panel.spot_intensity * Paleness(unlit) * disc * (1 - disc);
    color = Whitened(color, panel.spot_intensity * disc, 1);
  }
  if (last >= VIEW_GLASS && extras.text_room > 0) {
    float4 legible = Legible(color, extras.text_pole, extras.text_room, extras.text_knee);
    float lit = panel.highlight * Fade(0, width, inside);  // the line stays so
    color = lerp(legible, color, lerp(lit, 1, extras.text_fade));
  }
  return color;
}

// Where the glass at a pixel looks, from that pixel.
struct Look {
  float lens;    // how far, along the lens's direction
  float2 shift;  // by magnification
  bool shifted;
};

// The colour of a panel, or of one member of a group. `nearest` shapes the lens.
float4 Shown(uint member, Panel panel, PanelExtras extras, Panel nearest, Edge edge, Look look, int2 pixel, int last) {
  float2 p = Centre(pixel), c = p - edge.box.centre;
  float4 color;
  if (look.lens == 0 && !look.shifted) {
    color = FrostAt(member, pixel);
  } else {
    float2 offset = look.lens * Direction(edge, c, nearest.depth);
    if (last == VIEW_REFRACTION || nearest.dispersion == 0 || look.lens == 0) {
      color = FrostBehind(member, p + look.shift + offset);
    } else {
      color = FrostDispersed(member, p + look.shift, offset, nearest.dispersion * Spread(edge, c));
    }
  }
  return Finish(color, panel, extras, edge, p, last);
}

// All that a pixel takes from its material before it has a colour.
struct Blend {
  float amount, crisp, opacity;
  float2 shift;
  bool shifted;
  float total;  // of the members' weights
};

#ifdef MIXED
#include "mixed.hlsli"
#else

Blend BlendAt(Panel panel, PanelExtras extras, Edge edge, int2 pixel) {
  Blend blend = (Blend)0;
  blend.amount = panel.amount;
  blend.crisp = extras.crisp;
  blend.opacity = 1;  // the composite fades it
  blend.shifted = extras.zoom != 0;
  if (blend.shifted) blend.shift = extras.zoom * (Centre(pixel) - panel.centre);
  return blend;
}

#endif

// The body as far as the debug view `last`. `through` is how much of what is below shows as it is,
// where a member has an opacity of its own.
Glass Body(Panel panel, PanelExtras extras, int2 pixel, int last, out float through) {
  Edge edge = EdgeAt(panel, extras, pixel);
  Blend blend = BlendAt(panel, extras, edge, pixel);
  float2 c = Centre(pixel) - edge.box.centre;
#ifdef MIXED
  panel = LoadPanel(edge.member);
  float coverage = lerp(Fade(-1, 1, edge.sd), saturate(0.5 - edge.sd), blend.crisp);
#else
  float coverage = blend.crisp > 0 ? saturate(0.5 - edge.sd) : Fade(-1, 1, edge.sd);
#endif
  float sd = edge.sd + Easing(edge, c);
  float t = edge.height > 0 ? saturate(1 + sd / edge.height) : 0;
  Look look;
  // For a smaller t the root is of 1, which a device need not get exactly.
  look.lens = t > 0.0001 ? CircleMap(t) * blend.amount : 0;
  look.shift = blend.shift;
  look.shifted = blend.shifted;

  Glass glass = (Glass)0;
  through = 0;
  if (last == VIEW_SDF) {
    glass.color.xy = float2(edge.sd, coverage);
  } else if (last == VIEW_LENS) {
    glass.color.x = look.lens;
  } else if (last == VIEW_DIRECTION) {
    glass.color.xy = Direction(edge, c, panel.depth);
  } else if (coverage > 0) {
#ifdef MIXED
    float4 color = MixedColor(panel, edge, look, pixel, last) / blend.total;
    through = coverage * saturate(1 - blend.opacity);
#else
    float4 color = Shown(0, panel, extras, panel, edge, look, pixel, last);
#endif
    glass = Covering(color * coverage, coverage);
  }
  return glass;
}
