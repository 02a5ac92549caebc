// Makes a pixel shader or a compute shader of the including file's `float4 Shade(int2 pixel)`.
#ifdef COMPUTE

RWTexture2D<TARGET_TYPE> target : register(u0);

[numthreads(16, 16, 1)]
void Main(uint3 group : SV_GroupID, uint3 thread : SV_GroupThreadID) {
  int4 tile = TileOf(GroupNumber(group), 16);
  int2 pixel = tile.xy + int2(thread.xy);
  if (all(pixel < tile.zw)) target[pixel] = Shade(pixel);
}

#else

float4 Main(float4 position : SV_Position) : SV_Target { return Shade(int2(position.xy)); }

#endif
