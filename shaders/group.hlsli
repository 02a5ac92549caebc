// The outline of panels that flow together. The table holds the members' boxes and then their
// joints, six rows each, as gpu/passes/group.h lays them out. A tile lists those that are near it.
// If the group is MIXED, the members' materials come before them, as those of a batch do.
#define REVISION_GROUP 2

static const float kFar = 1e18;

#ifdef MIXED
uint RowOf(uint part) { return 10 * members + 6 * part; }

float HeightOf(Panel panel, uint member, Box box) {
  Panel own = LoadPanel(member);
  return min(own.height, Limit(box));
}
#else
uint RowOf(uint part) { return 6 * part; }
float HeightOf(Panel panel, uint member, Box box) { return min(panel.height, Limit(box)); }
#endif

Box LoadBox(uint at) {
  Box box = {table[at], table[at + 1], table[at + 2]};
  return box;
}

// Two members whose gap is less than `merge`.
struct Joint {
  Box a, b;
  float2 members;  // which they are
  float k;         // of their smooth union
  float strength;  // 0 as they begin to join, and 1 by the time that they touch
};

Joint LoadJoint(uint part) {
  float4 head = table[RowOf(part)];
  Box a = LoadBox(RowOf(uint(head.x)));
  Box b = LoadBox(RowOf(uint(head.y)));
  Joint joint = {a, b, head};
  return joint;
}

float BridgeDistance(float4 bridge, float2 p) { return BoxDistance(p - bridge.xy, bridge.zw, 0); }

// The smooth union swells no further than the hull of the two. The bridges lie within it and span
// the seam, where each member alone knows too little depth.
float JointDistance(uint part, float2 p) {
  Joint joint = LoadJoint(part);
  float neck = SmoothMin(Distance(joint.a, p), Distance(joint.b, p), joint.k);
  uint at = RowOf(part);
  float bridge = min(BridgeDistance(table[at + 4], p), BridgeDistance(table[at + 5], p));
  return min(max(neck, Distance(LoadBox(at + 1), p)), bridge);
}

float GroupDistance(uint2 list, float2 p) {
  float sd = kFar;
  [loop] for (uint i = list.x; i < list.y; ++i) {
    uint part = tiles[i];
    if (part < members) {
      sd = min(sd, Distance(LoadBox(RowOf(part)), p));
    } else {
      sd = min(sd, JointDistance(part, p));
    }
  }
  return sd;
}

// Central differences, which have no crease. Each part is loaded once for the four points.
float2 GroupSlope(uint2 list, float2 p, float step) {
  float2 x = float2(step, 0), y = float2(0, step);
  float4 sd = kFar;
  [loop] for (uint i = list.x; i < list.y; ++i) {
    uint part = tiles[i];
    if (part < members) {
      Box box = LoadBox(RowOf(part));
      sd = min(sd, float4(Distance(box, p + x), Distance(box, p + y), Distance(box, p - x), Distance(box, p - y)));
    } else {
      sd = min(sd, float4(JointDistance(part, p + x), JointDistance(part, p + y),
                          JointDistance(part, p - x), JointDistance(part, p - y)));
    }
  }
  return (sd.xy - sd.zw) / (2 * step);
}

// The nearest member's own edge, which gives way to the union's near a joint.
Edge EdgeAt(Panel panel, PanelExtras extras, int2 pixel) {
  uint2 list = ListAt(pixel);
  float2 p = Centre(pixel);
  Edge edge = (Edge)0;
  float own = kFar;
  uint i = list.x;
  [loop] for (; i < list.y && tiles[i] < members; ++i) {
    Box box = LoadBox(RowOf(tiles[i]));
    float sd = Distance(box, p);
    if (sd < own) {
      edge.box = box;
      edge.member = tiles[i];
    }
    own = min(own, sd);
  }
  edge.sd = edge.box_sd = own;
  edge.height = edge.box_height = HeightOf(panel, edge.member, edge.box);

  [loop] for (; i < list.y; ++i) {
    Joint joint = LoadJoint(tiles[i]);
    float least = min(HeightOf(panel, uint(joint.members.x), joint.a), HeightOf(panel, uint(joint.members.y), joint.b));
    float reach = least + joint.k / 4;
    float further = max(Distance(joint.a, p), Distance(joint.b, p)) - own;
    float share = joint.strength * Fade(reach, 2 * reach + 1, further);
    edge.joined = max(edge.joined, share);
    edge.height = min(edge.height, lerp(edge.box_height, least, share));
    edge.sd = min(edge.sd, JointDistance(tiles[i], p));
  }

  // In a neck the union's slope is below 1. Dividing by it keeps the edge sharp and the lens even.
  if (edge.joined > 0 && (edge.sd < 1 || debug_view <= VIEW_DIRECTION)) {
    float2 slope = GroupSlope(list, p, 1 + edge.height / 4);
    float steepness = max(length(slope), 0.25);
    edge.joint_normal = slope / steepness;
    edge.sd /= lerp(1, min(steepness, 1), edge.joined);
  }
  return edge;
}

// Apart, the members' shadows add up as those of any panels do. Joined, they are one. A lerp would
// take 1 - lit away again, and leave its rounding in a faint shadow.
float Cohering(float lit, float joined) { return (1 - cohesion) * (1 - lit) + cohesion * joined; }

#ifdef MIXED

float2 Casting(Panel panel, int2 pixel) { return Centre(pixel) - panel.shadow_centre; }

float NeckShadow(uint part, float member, int2 pixel) {
  Panel panel = LoadPanel(uint(member));
  return panel.opacity * Penumbra(panel, JointDistance(part, Casting(panel, pixel)));
}

// A joint casts the lighter of the shadows that its two materials would.
float ShadowAt(Panel first, PanelExtras extras, int2 pixel) {
  uint2 list = ListAt(pixel);
  float lit = 1, darkest = 0;
  [loop] for (uint i = list.x; i < list.y; ++i) {
    uint part = tiles[i];
    float shadow = 1;
    if (part < members) {
      Panel panel = LoadPanel(part);
      shadow = panel.opacity * Penumbra(panel, Distance(LoadBox(RowOf(part)), Casting(panel, pixel)));
      lit *= 1 - shadow;
    } else {
      float4 head = table[RowOf(part)];
      [loop] for (int end = 0; end < 2; ++end) shadow = min(shadow, NeckShadow(part, end == 0 ? head.x : head.y, pixel));
    }
    darkest = max(darkest, shadow);
  }
  return Cohering(lit, darkest);
}

#else

float ShadowAt(Panel panel, PanelExtras extras, int2 pixel) {
  uint2 list = ListAt(pixel);
  float2 p = Centre(pixel) - panel.shadow_centre;
  float lit = 1;
  [loop] for (uint i = list.x; i < list.y && tiles[i] < members; ++i) {
    lit *= 1 - Penumbra(panel, Distance(LoadBox(RowOf(tiles[i])), p));
  }
  return Cohering(lit, Penumbra(panel, GroupDistance(list, p)));
}

#endif
