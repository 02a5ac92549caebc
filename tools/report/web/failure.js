// One failure in words, for the pages of verify and check.

const BLAMES = {
  shader: 'The shader, or what it is given. The GPU drew what the bytecode says.',
  hazard: 'The shader. Its bytecode gives NaN, infinity or an undefined value here.',
  driver: 'The driver. The GPU did not draw what the bytecode says.',
};

function commandRow(text) {
  const code = html('code', {class: 'command'}, text);
  const copy = () => {
    getSelection().selectAllChildren(code);
    document.execCommand('copy');  // navigator.clipboard is absent on plain http
  };
  return html('div', {class: 'row'}, html('button', {class: 'copy', onclick: copy}, 'Copy'), code);
}

function channelNamesOf(failure) {
  return failure.unit === 'levels' ? 'RGBA' : 'xyzw';
}

function failureFacts(failure, drawnBy = 'GPU') {
  const {worst, bounds: [x, y, width, height]} = failure;
  const found = failure.cause ? [['Cause', failure.cause]] : [
    ['Bad pixels', `${failure.bad_pixels} of ${failure.pixels}`],
    ['Bounding box', `x ${x}..${x + width - 1}, y ${y}..${y + height - 1}`],
    ['Worst pixel', `(${worst.x}, ${worst.y}), channel ${channelNamesOf(failure)[worst.channel]}`],
    ['Reference, before rounding', `${worst.expected} ${failure.unit}`],
    [`Allowed in ${failure.target}`, `[${worst.low}, ${worst.high}]`],
    [drawnBy, html('b', {class: 'bad'}, `${worst.actual} ${failure.unit}`)],
  ];
  return [
    ['Looks', failure.pattern && html('b', {}, failure.pattern)],
    ...found,
    ['Shader', failure.shader],
    ['Changed', failure.changed?.join(', ')],
    ['At fault', BLAMES[failure.blame]],
  ];
}
