// zlib's two checksums, by libdeflate's vector code. zlib's own slow `diff` down on flat images.
#include <libdeflate.h>
#include <zlib.h>

uLong adler32(uLong sum, const Bytef* data, uInt size) {
  return libdeflate_adler32((uint32_t)sum, data, size);
}

uLong crc32(uLong sum, const Bytef* data, uInt size) {
  return libdeflate_crc32((uint32_t)sum, data, size);
}
