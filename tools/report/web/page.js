// What the pages share.

const data = JSON.parse(document.getElementById('data').textContent);

// Sets attributes and on... listeners, and appends children. Strings become text, never markup.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('on')) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter(child => child !== null));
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

function scrollingTable(headings, rows) {
  return html('div', {class: 'scroll'}, table({}, headings, rows));
}

const VERDICT_CLASSES = {
  passed: 'good', identical: 'good', equivalent: 'good', inconclusive: 'unsure', failed: 'bad', changed: 'bad',
};

// Fills the page of a run, under its verdict and the error or the reason for that.
function drawReport({subject, headline, verdict, diagnosis = null, reason = data.reason, details = [], sections = []}) {
  document.title = `${headline} - Glassproof`;
  const why = data.error ? html('p', {id: 'error', class: 'bad'}, data.error) :
      reason ? html('p', {id: 'reason'}, reason) : null;
  fill(document.body, {}, [
    html('header', {}, html('div', {class: 'note'}, 'Glassproof', subject),
        html('h1', {class: VERDICT_CLASSES[verdict]}, headline), diagnosis, why, details),
    ...sections,
  ]);
}

function section(id, heading, note, ...children) {
  return html('section', {id}, html('h2', {}, heading), html('p', {class: 'note'}, note), children);
}

// A fact that has no value is left out.
function facts(pairs) {
  return html('dl', {}, pairs.filter(([, value]) => value || value === 0).map(
      ([name, value]) => html('div', {}, html('dt', {}, name), html('dd', {}, value))));
}

function deviceFacts({adapter, driver, runtime, compiler, shader_hash, software}) {
  return facts([
    ['Adapter', adapter + (software ? ' (software)' : '')],
    ['Driver', driver],
    ['Runtime', runtime],
    ['Compiler', compiler],
    ['Shader hash', shader_hash && html('code', {}, shader_hash)],
  ]);
}

// Takes the strings "NaN" and "Infinity" too.
function significant(value, digits) {
  return String(Number(Number(value).toPrecision(digits)));
}

// Rounded down, so that 100% means all.
function shareInWords(share) {
  return share === null ? '' : `${Math.floor(share * 1000 + 1e-6) / 10}%`;
}

function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

function distinct(values) {
  return [...new Set(values)];
}
