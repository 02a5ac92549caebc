// The region `tiled` is cut into tiles of 32 x 32 pixels. Entry t of this buffer says where in it
// the list of what touches tile t begins, and entry t + 1 where it ends.
Buffer<uint> tiles : register(t6);

uint2 ListAt(int2 pixel) {
  int columns = (tiled.z - tiled.x + 31) >> 5;
  int2 place = (pixel - tiled.xy) >> 5;
  int tile = place.y * columns + place.x;
  return uint2(tiles[tile], tiles[tile + 1]);
}
