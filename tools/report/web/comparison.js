// Draws the page of `compare` from the contents of results.json.

function ratioText({time_ratio, time_ratio_low, time_ratio_high}) {
  const trend = time_ratio_high < 1 ? 'faster' : time_ratio_low > 1 ? 'slower' : 'no clear change';
  return `${time_ratio} (95%: ${time_ratio_low} to ${time_ratio_high}), ${trend}`;
}

function differenceText({expected: before, actual: after, type, shortened, outside}) {
  if (shortened && !outside) return 'none to four digits';
  if (Object.is(before, after) || before === after) return '0';
  const difference = after - before, sign = difference > 0 ? '+' : '';
  if (type !== 'float') return sign + difference;
  const levels = significant(255 * Math.abs(difference), 3);
  return sign + significant(difference, shortened ? 2 : 4) +
      (levels >= 0.01 && levels <= 255 ? ` (${counted(Number(levels), 'level')})` : '');
}

const CHANGE_COLUMNS = {
  name: 'change',
  headings: () => ['Old', 'New', 'Difference', ''],
  cells(channel) {
    const {expected: before, actual: after, outside} = channel;
    const text = value => numberText(value, channel, digitsToTell(before, after));
    const same = Object.is(before, after) || before === after;
    return [text(before), text(after), differenceText(channel), outside ? 'differs' : same ? '' : 'rounding'];
  },
  note: () => data.pictures.exact ? 'These are the exact results: those of a device that only rounds.' :
      'These are the pictures that the device drew.',
};

const {of, white, red, files, bounds, worst, differing_pixels} = data.pictures;
const pictures = html('section', {id: 'output'}, html('h2', {}, `Old and new: ${of}`));
const rows = data.passes.map(pass => html('tr', {}, html('th', {}, pass.pass),
    [pass.path, pass.shader, pass.old_ms, pass.new_ms].map(cell => html('td', {}, cell)),
    html('td', {class: 'text'}, ratioText(pass)),
    html('td', {class: `text ${VERDICT_CLASSES[pass.verdict]}`}, pass.verdict)));

drawReport({
  subject: [' comparison of ', html('code', {}, data.old), ' and ', html('code', {}, data.new)],
  headline: data.verdict[0].toUpperCase() + data.verdict.slice(1),
  verdict: data.verdict,
  details: [adviceList(), facts([['Largest difference', data.largest], ['Time, new over old', rows.length > 0 && ratioText(data)]])],
  sections: [
    pictures,
    hazardsSection(data.hazards, {
      effect: hazard => `In the ${hazard.in} shader, ${hazard.reaches_output ? 'reaches' : 'does not surely reach'} the output`,
    }),
    !rows.length ? null : section('times', `Time, new over old: ${ratioText(data)}`,
        `At ${data.timed_at}, old and new take turns for ten rounds. The times are those of the rounds with the median ratio.` +
        (rows.length > 1 ? ' The ratio above is of the sum of all the passes.' : '') +
        (data.device.software ? ' This is a software device: its times say little about a GPU.' : ''),
        scrollingTable(['Pass', 'Path', 'Shader', 'Old, ms', 'New, ms', 'New over old', 'Verdict'], rows)),
    assumptionSections(),
    html('section', {id: 'run'}, html('h2', {}, 'The run'), facts(proofFacts()), deviceFacts(data.device)),
  ],
});
viewer = new Viewer(pictures, {
  files, columns: CHANGE_COLUMNS, labels: {reference: 'Old', gpu: 'New'},
  heat: ['the same', 'barely apart', `${red} levels apart`],
  beside: facts([['Pixels that differ at all', differing_pixels || 'none'], ['The pictures show as white', white !== 1 && white]]),
  ...differing_pixels && {bounds, spot: [worst.x, worst.y]},
});
