// The rounded box. c is measured from its centre.

struct Box {
  float2 centre, half_size;
  float4 radii;      // clockwise from the top left
  float4 exponents;  // of continuous corners, or 0 for circles
};

float OfQuadrant(float4 corners, float2 c) {
  float2 top_and_bottom = c.x < 0 ? corners.xw : corners.yz;
  return c.y < 0 ? top_and_bottom.x : top_and_bottom.y;
}

float Limit(Box box) { return min(box.half_size.x, box.half_size.y); }

float BoxDistance(float2 c, float2 half_size, float radius) {
  float2 q = abs(c) - half_size + radius;
  return length(max(q, 0)) + min(max(q.x, q.y), 0) - radius;
}

// The n-norm of q less the radius, over the length of that norm's gradient. Both this and the
// distance to the nearer side are at most the true signed distance, so the larger is the better.
float SuperellipseDistance(float2 q, float radius, float n) {
  float most = max(q.x, q.y), t = min(q.x, q.y) / most;
  float slope = pow(t, n - 1), sum = 1 + t * slope;
  return max((most * sum - radius * pow(sum, 1 - 1 / n)) / sqrt(1 + slope * slope), most - radius);
}

float Distance(Box box, float2 p) {
  float2 c = p - box.centre;
  float radius = OfQuadrant(box.radii, c);
  float sd = BoxDistance(c, box.half_size, radius);
#ifdef EXTENDED
  float2 q = abs(c) - box.half_size + radius;
  float n = OfQuadrant(box.exponents, c);
  if (n > 0 && all(q > 0)) sd = SuperellipseDistance(q, radius, n);
#endif
  return sd;
}

// sign(0) is 0, which would leave a pixel on an axis without a direction.
float2 SignOrPlus(float2 v) { return float2(v.x < 0 ? -1 : 1, v.y < 0 ? -1 : 1); }

float2 BoxGradient(float2 c, float2 half_size, float radius, float n) {
  float2 q = abs(c) - half_size + radius;
  float2 gradient = q.x > q.y ? float2(1, 0) : float2(0, 1);
  if (max(q.x, q.y) > 0) gradient = normalize(max(q, 0));
#ifdef EXTENDED
  if (n > 0 && all(q > 0)) gradient = normalize(pow(q / max(q.x, q.y), n - 1));
#endif
  return SignOrPlus(c) * gradient;
}
