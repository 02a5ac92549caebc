// Draws the page of a run that ended before it had anything to report.

document.title = 'The run did not finish - Glassproof';
fill(document.body, {}, [
  html('header', {},
      html('div', {class: 'note'}, 'Glassproof'),
      html('h1', {class: 'bad'}, 'The run did not finish'),
      html('p', {id: 'error', class: 'bad'}, data.error)),
]);
