// Plots time against resolution, a chart for each pass and frame and a line for each path.
// Both axes are logarithmic, so time that is proportional to pixels is a straight line.

const PATH_COLOURS = {direct: '#d9730d', pixel: '#2f7de1', compute: '#17a05d'};
const CHART = {width: 400, height: 220, left: 50, right: 370, top: 10, bottom: 195};

function svg(tag, attributes, ...children) {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

function pathColour(path) {
  return PATH_COLOURS[path] ?? '#8a94a3';
}

function logScale(low, high, from, to) {
  if (low === high) return () => (from + to) / 2;
  return value => from + (to - from) * Math.log(value / low) / Math.log(high / low);
}

// 1, 2, 5, 10... around the range; only the powers of ten where it is wide.
function logTicks(low, high) {
  const steps = high / low > 50 ? [1] : [1, 2, 5];
  const ticks = [];
  for (let power = Math.floor(Math.log10(low)); power <= Math.ceil(Math.log10(high)); ++power) {
    ticks.push(...steps.map(step => step * 10 ** power));
  }
  return ticks.filter((_, i) => !(ticks[i + 1] <= low) && !(ticks[i - 1] >= high));
}

function series(path, points, x, y) {
  const colour = pathColour(path);
  const corners = points.map(point => `${x(point.pixels)},${y(point.median)}`).join(' ');
  return svg('g', {'data-path': path, stroke: colour, fill: colour},
      svg('polyline', {points: corners, fill: 'none', 'stroke-width': 2}),
      points.map(({pixels, resolution, median, fastest, slowest}) => [
        svg('line', {x1: x(pixels), x2: x(pixels), y1: y(fastest), y2: y(slowest)}),
        svg('circle', {cx: x(pixels), cy: y(median), r: 3},
            svg('title', {}, `${path}, ${resolution}: ${significant(median, 3)} ms`)),
      ]));
}

function chart(points) {
  if (!points.length) return null;
  const ticks = logTicks(Math.min(...points.map(point => point.fastest)),
                         Math.max(...points.map(point => point.slowest)));
  const x = logScale(points[0].pixels, points.at(-1).pixels, CHART.left + 15, CHART.right);
  const y = logScale(ticks[0], ticks.at(-1), CHART.bottom, CHART.top);
  const columns = new Map(points.map(point => [point.resolution, x(point.pixels)]));
  return svg('svg', {viewBox: `0 0 ${CHART.width} ${CHART.height}`},
      ticks.map(tick => [
        svg('line', {class: 'rule', x1: CHART.left, x2: CHART.width, y1: y(tick), y2: y(tick)}),
        svg('text', {x: CHART.left - 6, y: y(tick) + 4, 'text-anchor': 'end'},
            significant(tick, 1)),
      ]),
      [...columns].map(([resolution, at]) =>
        svg('text', {x: at, y: CHART.height - 8, 'text-anchor': 'middle'}, resolution)),
      distinct(points.map(point => point.path)).map(
          path => series(path, points.filter(point => point.path === path), x, y)));
}

// The power of the pixel count that the time goes with, from the least size to the greatest.
function growth(points) {
  const [first, last] = [points[0], points.at(-1)];
  if (!(first.median > 0 && last.pixels > first.pixels && first.pixels > 0)) return '-';
  const times = last.median / first.median, pixels = last.pixels / first.pixels;
  const power = (Math.log(times) / Math.log(pixels)).toFixed(2);
  return html('span', {title: `${significant(times, 3)} times the time for ${significant(pixels, 3)} times the pixels`},
      `\u00d7${significant(times, 2)}, pixels`, html('sup', {}, power));
}

// The chart's numbers, which double as its legend.
function medians(points) {
  const resolutions = distinct(points.map(point => point.resolution));
  const isFastest = point => {
    const rivals = points.filter(other => other.resolution === point.resolution && other !== point);
    return rivals.length > 0 && rivals.every(other => other.median > point.median);
  };
  const rows = distinct(points.map(point => point.path)).map(path => html('tr', {},
      html('th', {style: `color: ${pathColour(path)}`}, `\u25cf ${path}`),
      resolutions.map(resolution => {
        const point = points.find(p => p.path === path && p.resolution === resolution);
        if (!point) return html('td', {}, '-');
        const change = point.baseline > 0 ?
            html('div', {class: 'note', title: `The baseline took ${significant(point.baseline, 3)} ms`},
                `\u00d7${(point.median / point.baseline).toFixed(2)}`) : null;
        return isFastest(point) ?
            html('td', {class: 'fastest', title: 'The fastest path'}, `\u2605 ${significant(point.median, 3)}`, change) :
            html('td', {}, significant(point.median, 3), change);
      }),
      html('td', {class: 'growth'}, growth(points.filter(point => point.path === path)))));
  return table({}, ['ms', ...resolutions, 'growth'], rows);
}

function plots(kind, heading) {
  const all = data.points.filter(point => point.kind === kind);
  if (!all.length) return null;
  const figures = distinct(all.map(point => point.subject)).map(subject => {
    const points = all.filter(p => p.subject === subject).sort((a, b) => a.pixels - b.pixels);
    return html('div', {class: 'plot'}, html('h3', {}, subject),
        chart(points.filter(point => point.fastest > 0 && point.pixels > 0)), medians(points));
  });
  return section(kind, heading, 'Median milliseconds against pixels, both on logarithmic axes. ' +
      'Whiskers span the repetitions, and \u2605 marks the fastest path. Growth is from the least size to the ' +
      'greatest: a power of 1 is in proportion to the pixels, and 0 is a fixed cost. Under a time stands its ratio to the baseline, if there is one.', html('div', {class: 'plots'}, figures));
}

fill(document.body, {}, [
  html('header', {}, html('div', {class: 'note'}, 'Glassproof timings'),
      html('h1', {}, 'Time by resolution'), deviceFacts(data.device),
      data.device.software ?
          html('p', {class: 'bad'}, 'This is a software device: its times say little about a GPU.') :
          null),
  plots('frame', 'Frames'),
  plots('pass', 'Passes'),
  plots('startup', 'First frames, in CPU time'),
  plots('execute', 'Bytecode, in intervals on the CPU and on the device'),
]);
