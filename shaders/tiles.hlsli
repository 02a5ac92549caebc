// The region `tiled` is cut into tiles of 32 x 32 pixels. Entry t of this buffer says where in it
// the list of what touches tile t begins, and entry t + 1 where it ends.
Buffer<uint> tiles : register(t6);

uint2 ListAt(int2 pixel) {
  int columns = (tiled.z - tiled.x + 31) >> 5;
  // A pixel shader's helper lanes lie outside, where a stray list would be long to walk.
  int2 place = (clamp(pixel, tiled.xy, tiled.zw - 1) - tiled.xy) >> 5;
  int tile = place.y * columns + place.x;
  return uint2(tiles[tile], tiles[tile + 1]);
}
