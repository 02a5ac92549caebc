// Draws the page of `compare` from the contents of results.json.

function ratioText({time_ratio, time_ratio_low, time_ratio_high}) {
  const trend = time_ratio_high < 1 ? 'faster' : time_ratio_low > 1 ? 'slower' : 'no clear change';
  return `${time_ratio} (95%: ${time_ratio_low} to ${time_ratio_high}), ${trend}`;
}

const {of, white, rect, bounds, worst, differing_pixels} = data.pictures;
const pictures = section('pictures', `Before and after: ${of}`,
    (differing_pixels ? `${differing_pixels} pixels differ.` : 'No pixel differs.') +
    (white === 1 ? '' : ` The pictures show ${white} as white.`));
const rows = data.passes.map(pass => html('tr', {}, html('th', {}, pass.pass),
    [pass.path, pass.shader, pass.old_ms, pass.new_ms].map(cell => html('td', {}, cell)),
    html('td', {class: 'text'}, ratioText(pass)),
    html('td', {class: `text ${VERDICT_CLASSES[pass.verdict]}`}, pass.verdict)));

const sections = [
  hazardsSection(data.hazards, hazard =>
    `In the ${hazard.in} shader: ${hazard.reaches_output ? 'reaches' : 'does not surely reach'} the output`),
  pictures,
  assumptionSections(),
  section('times', `Time, new over old: ${ratioText(data)}`,
      `At ${data.timed_at}, from rounds in which old and new take turns.` +
      (data.device.software ? ' This is a software device: its times say little about a GPU.' : ''),
      scrollingTable(['Pass', 'Path', 'Shader', 'Old, ms', 'New, ms', 'New over old', 'Verdict'], rows)),
];
drawReport({
  subject: [' comparison of ', html('code', {}, data.old), ' and ', html('code', {}, data.new)],
  headline: data.verdict[0].toUpperCase() + data.verdict.slice(1),
  verdict: data.verdict,
  details: [adviceList(), facts([['Largest difference', data.largest], ...proofFacts()]), deviceFacts(data.device)],
  sections,
});
viewer = new Viewer(
    {worst, bounds, unit: 'levels', files: {reference: 'before.png', gpu: 'after.png', diff: 'diff.png', rect}},
    pictures, 'side', {reference: 'Before', gpu: 'After'}, ['the same', 'least apart', 'furthest apart']);
