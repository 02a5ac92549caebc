// What the pages share.

const data = JSON.parse(document.getElementById('data').textContent);

// Sets attributes and on... listeners, and appends children. Strings become text, never markup.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('on')) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  node.append(...children.flat(2).filter(child => child !== null));
  return node;
}

function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

function table(attributes, headings, rows) {
  return html('table', attributes,
      html('thead', {}, html('tr', {}, headings.map(text => html('th', {}, text)))),
      html('tbody', {}, rows));
}

function section(id, heading, note, ...children) {
  return html('section', {id}, html('h2', {}, heading), html('p', {class: 'note'}, note), children);
}

function facts(pairs) {
  return html('dl', {}, pairs.map(
      ([name, value]) => html('div', {}, html('dt', {}, name), html('dd', {}, value))));
}

function deviceFacts({adapter, driver, runtime, compiler, shader_hash, software}) {
  return facts([
    ['Adapter', adapter + (software ? ' (software)' : '')],
    ['Driver', driver],
    ['Runtime', runtime],
    ['Compiler', compiler],
    ['Shader hash', html('code', {}, shader_hash)],
  ].filter(([, value]) => value));
}

// Takes the strings "NaN" and "Infinity" too.
function significant(value, digits) {
  return String(Number(Number(value).toPrecision(digits)));
}

// Rounded down, so that 100% means all.
function shareInWords(share) {
  return typeof share === 'number' ? `${Math.floor(share * 1000 + 1e-6) / 10}%` : 'unknown';
}

function distinct(values) {
  return [...new Set(values)];
}
