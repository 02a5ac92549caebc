// Hazards as a compiler would print them, and traces, for the pages of `check` and `compare`.

// A `brief` one leaves out the folders.
function placeText({file, line, instruction_number}, brief = false) {
  return html('code', {title: file}, brief ? file.split(/[\\/]/).at(-1) : file, line ? `:${line}` : `, instruction ${instruction_number}`);
}

// A class of the style sheet, a word, and the class of that word.
function gravityOf(hazard) {
  if (hazard.allowed) return {level: 'allowed', word: hazard.known ? 'known' : 'allowed', tone: 'note'};
  if (hazard.fails_strictly) return {level: 'counts', word: 'finding', tone: 'bad'};
  if (hazard.counts) return {level: 'counts', word: 'hazard', tone: 'bad'};
  const level = hazard.reaches_output ? 'finding' : 'warning';
  return {level, word: level, tone: 'unsure'};
}

// `steps` are those of one pixel. `place` makes a node of a place.
function traceTable(steps, omitted, place) {
  const rows = steps.map((step, index) => {
    const before = steps[index - 1];
    const repeats = step.line && before?.line === step.line && before.file === step.file;
    return html('tr', {class: step.at_fault ? 'bad' : ''},
        html('th', {}, repeats ? null : place(step, true)),
        html('td', {class: 'prose', title: step.instruction},
            repeats ? null : html('code', {}, step.source?.trim() ?? step.instruction)),
        html('td', {class: 'text'}, html('code', {}, step.name)), html('td', {class: 'text'}, step.value),
        html('td', {}, step.half_width ? `\u00b1${step.half_width}` : ''));
  });
  return html('div', {class: 'trace'}, scrollingTable(['Place', 'Source', 'Name', 'Value', 'Half width'], rows),
      omitted ? html('p', {class: 'note'}, `Left out: ${counted(omitted, 'step')} of long loops.`) : null);
}

function scrollToFault(trace) {
  const box = trace.querySelector('.scroll'), fault = trace.querySelector('tr.bad');
  if (fault) box.scrollTop = fault.offsetTop - box.clientHeight / 2;
}

// A report names files within its own folder, and nothing else.
function linkTo(...parts) {
  return `./${parts.join('/').split('/').map(encodeURIComponent).join('/')}`;
}

// Of pairs of a file and its caption.
function figures(pairs) {
  return html('div', {class: 'devices'}, pairs.map(([file, caption], index) => html('figure', {class: index ? 'over' : ''},
      html('img', {src: linkTo(file), alt: caption, loading: 'lazy'}), html('figcaption', {class: 'note'}, caption))));
}

function changePictures(folder) {
  const pictures = figures([['before', 'Before'], ['after', 'After'], ['diff', 'Where they differ']].map(
      ([name, caption]) => [`${folder}/${name}.png`, caption]));
  return html('a', {class: 'change', href: linkTo(folder, 'index.html'), title: 'Open the viewer'}, pictures);
}

function devicePictures(files) {
  const pictures = figures(files.map((file, index) => [file, `Conforming device ${index + 1}`]));
  const flicker = ({target}) => target.setAttribute('aria-pressed', pictures.classList.toggle('flicker'));
  return [pictures, html('button', {class: 'flip', 'aria-pressed': false, onclick: flicker}, 'Flicker')];
}

function hazardCard(hazard, isFirst, {effect, place = placeText, pixel = () => null}) {
  const {level, word, tone} = gravityOf(hazard);
  const first = `(${hazard.first.join(', ')})`;
  const trace = !hazard.trace.length ? null :
      html('details', {...isFirst && {open: ''}, ontoggle: () => scrollToFault(trace)},
          html('summary', {}, `Trace of ${first}`), traceTable(hazard.trace, hazard.trace_omitted, place));
  return html('div', {class: `hazard ${level}`},
      html('h3', {}, passTag(hazard.pass), place(hazard), ': ', html('span', {class: tone}, word), `: ${hazard.description} `,
          html('span', {class: 'note'}, `[${hazard.kind}]`)),
      hazard.source && html('div', {class: 'excerpt'}, html('code', {}, hazard.source.trim())),
      facts([
        ['Cause', hazard.cause && html('code', {}, hazard.cause)],
        ['When', hazard.when && html('code', {}, hazard.when)],
        ['Effect', [`${effect(hazard)}: ${counted(hazard.pixels, 'pixel')}`, hazard.size && ` of ${hazard.size}`,
          ', first at ', pixel(hazard, first) ?? first]],
        ['Remedy', hazard.remedy],
        ['Witness', hazard.witness && [html('a', {href: linkTo(hazard.witness)}, hazard.witness),
          ', a job that fails until this is mended']],
        ['Also at', hazard.alike.length > 0 && hazard.alike.map((other, index) => [index ? ', ' : null, place(other)])],
        ['Instruction', html('code', {}, `${hazard.instruction_number}: ${hazard.instruction}`)],
        ['Note', hazard.remark],
      ]),
      hazard.devices.length ? devicePictures(hazard.devices) : null, trace);
}

// Of `words`, `effect` says what becomes of a hazard. `place` and `pixel` may make links.
function hazardsSection(hazards, words) {
  const ranked = [...hazards].sort((a, b) => b.counts - a.counts || a.allowed - b.allowed);
  return !hazards.length ? null : section('hazards', 'Hazards', 'These make a shader draw differently from one GPU to the next.',
      ranked.map((hazard, index) => hazardCard(hazard, index === 0, words)));
}
