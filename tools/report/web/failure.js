// What the pages of `verify` and `check` share.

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
