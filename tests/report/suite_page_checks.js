// Uses the page of a suite as a reader would, with the data of suite_samples.h.

function checkSuitePage() {
  expectEqual(texts('header > h1.bad'), ['11 cases: 7 failed, 1 refused, 1 known and not proved, 2 passed']);
  expectEqual(one('section').id, 'causes');
  expectEqual(all('#causes .hazard').length, 3);
  expectEqual(texts('#causes .cases > .note'), ['In 6 cases', 'In 1 case', 'In 1 case']);
  expectEqual(all('#causes img').map(image => image.getAttribute('src')),
      ['before', 'after', 'diff'].map(name => `./cases/changed/${name}.png`));
  for (const part of ['header', '#causes', '#cases']) expectMarkupAsText(part);

  expectEqual(texts('#cases tbody th').at(-1), 'plain');
  one('#search').value = 'MATERIAL';
  one('#search').dispatchEvent(new Event('input'));
  expectEqual(all('#cases tbody tr:not([hidden])').length, 6);
}
