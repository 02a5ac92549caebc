// Loads and unpacks the numbers of every pixel, which io/readings.cpp packs.

const FIELDS = ['flags', 'actual', 'expected', 'low', 'high'];  // each is a word for each of four channels
const PIXEL_BYTES = 16 * FIELDS.length;
const TYPES = ['levels', 'float', 'unsigned', 'signed'];
const OUTSIDE = 4, UNDEFINED = 8, SHORTENED = 16, ABSENT = 32;
const MOST_UNPACKED_TILES = 32;

// Called by a script of readings.
function receiveReadings(contents) {
  document.currentScript.receive(contents);
}

function isWithin([x, y], [left, top, width, height]) {
  return x >= left && y >= top && x < left + width && y < top + height;
}

async function inflate(base64) {
  const bytes = Uint8Array.from(atob(base64), character => character.charCodeAt(0));
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream('deflate'));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

// Returns the words of the tile's pixels.
async function unpack({rect: [, , width, height], packed}) {
  const planes = await inflate(packed);
  const count = width * height;
  const bytes = new Uint8Array(count * PIXEL_BYTES);
  for (let plane = 0, from = PIXEL_BYTES; plane < PIXEL_BYTES; ++plane) {
    if (planes[plane] === 0) continue;
    for (let i = 0; i < count; ++i) bytes[i * PIXEL_BYTES + plane] = planes[from++];
  }

  const words = new Uint32Array(bytes.buffer);
  const signed = zigzag => zigzag >>> 1 ^ -(zigzag & 1);
  for (let channel = 0; channel < 4; ++channel) {
    for (let at = channel, actual = 0; at < words.length; at += PIXEL_BYTES / 4) {
      const levels = TYPES[words[at] & 3] === 'levels';
      words[at + 4] = actual = levels ? actual + words[at + 4] & 255 : actual + signed(words[at + 4]) >>> 0;
      const expected = words[at + 8], low = words[at + 12], high = words[at + 16];  // which have traded bits
      words[at + 8] = (levels ? 10 * actual : actual) + signed(expected & ~0xf0 | (low & 3) << 4 | (high & 3) << 6);
      words[at + 12] = actual + signed(low & ~3 | expected >> 4 & 3);
      words[at + 16] = actual - signed(high & ~3 | expected >> 6 & 3);
    }
  }
  return words;
}

function channelAt(words, at) {
  const flags = words[at], type = TYPES[flags & 3];
  const View = {float: Float32Array, signed: Int32Array}[type] ?? Uint32Array;
  const [actual, expected, low, high] =
      new View(Uint32Array.from([4, 8, 12, 16], field => words[at + field] << (flags & SHORTENED ? 10 : 0)).buffer);
  return {
    type, actual, low, high, expected: type === 'levels' ? expected / 10 : expected,
    outside: !!(flags & OUTSIDE), undefined: !!(flags & UNDEFINED), shortened: !!(flags & SHORTENED),
  };
}

class Readings {
  // `changed` is called whenever more can be read.
  constructor(file, changed) {
    this.changed = changed;
    this.unpacked = new Map();  // by tile, from the oldest. Null while it is being unpacked.
    this.obstacle = 'Loading the values\u2026';
    const script = html('script', {
      src: file, onload: () => script.remove(), onerror: () => this.fail(`${file} is missing.`),
    });
    script.receive = contents => {
      Object.assign(this, contents, {obstacle: null});
      changed();
    };
    document.head.append(script);
  }

  fail(obstacle) {
    this.obstacle = obstacle;
    this.changed();
  }

  // Gives `channels`, or else an `obstacle` in words.
  at([x, y]) {
    if (this.obstacle) return {obstacle: this.obstacle};
    const tile = this.tiles.find(({rect}) => isWithin([x, y], rect));
    const [left, top, width, height] = (tile ?? this.tiles[0]).rect;
    if (!tile) {
      return {obstacle: 'This run has so many failures that it kept the values near the worst pixel alone: ' +
          `x ${left}..${left + width - 1}, y ${top}..${top + height - 1}. Run the scene by itself for all.`};
    }
    const words = this.wordsOf(tile);
    if (!words) return {obstacle: 'Loading the values\u2026'};
    const start = ((y - top) * width + x - left) * PIXEL_BYTES / 4;
    if (words[start] & ABSENT) return {obstacle: 'This is past the end of the buffer.'};
    return {
      channels: Array.from({length: this.channels}, (_, channel) => channelAt(words, start + channel)),
      unrounded: tile.unrounded,
    };
  }

  wordsOf(tile) {
    if (this.unpacked.has(tile)) return this.unpacked.get(tile);
    if (this.unpacked.size >= MOST_UNPACKED_TILES) this.unpacked.delete(this.unpacked.keys().next().value);
    this.unpacked.set(tile, null);
    unpack(tile).then(words => {
      this.unpacked.set(tile, words);
      this.changed();
    }, error => this.fail(`The values cannot be read: ${error.message}`));
    return null;
  }
}
