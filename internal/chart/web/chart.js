// Finds ECharts, then replaces the picture by the panels and their controls.
const root = document.currentScript.previousElementSibling;
const load = (src, integrity) => new Promise((ok, fail) => {
  const s = Object.assign(document.createElement('script'), {src, onerror: fail, onload: () => (window.echarts ? ok(window.echarts) : fail())});
  document.head.append(Object.assign(s, integrity && {integrity, crossOrigin: 'anonymous'}));
});
const config = document.getElementById('jupyter-config-data');
window.__optlabECharts = window.__optlabECharts ||
  (config ? load(JSON.parse(config.textContent).baseUrl + 'kernelspecs/optlab/echarts.min.js') : Promise.reject()).catch(() => load(...spec.script));
window.__optlabECharts.then(start, () => (window.__optlabECharts = null));
// control returns a labelled slider over values, with a play button if pace (ms a value) is set.
function control(name, values, at, pace, changed) {
  const input = Object.assign(make('input', 'flex:1;min-width:60px;cursor:pointer;accent-color:#2b8ad0'), {type: 'range', min: 0, max: values.length - 1, value: at});
  const output = make('output', `font-variant-numeric:tabular-nums;font-weight:600;flex:none;max-width:45%;width:${Math.max(...values.map(v => v.length)) + 1}ch`);
  const play = pace && make('button', 'flex:none;width:28px;height:28px;padding:0;border:0;border-radius:50%;cursor:pointer;display:grid;place-items:center;background:#2b8ad0');
  let timer;
  const show = () => {
    input.setAttribute('aria-valuetext', (output.textContent = values[input.value]));
    if (!play) return;
    play.replaceChildren(make('span', timer ? 'width:3px;height:11px;box-sizing:content-box;border:solid #fff;border-width:0 3.5px' : 'margin-left:3px;border:6px solid #0000;border-right:0;border-left:10px solid #fff'));
    play.setAttribute('aria-label', timer ? 'Pause' : 'Play');
  };
  const move = (to, playing) => {
    clearTimeout(timer);
    input.value = to;
    timer = playing && to < values.length - 1 && root.isConnected && setTimeout(move, pace, to + 1, true);
    show();
    changed();
  };
  input.oninput = () => move(+input.value);
  input.setAttribute('aria-label', name);
  if (play) play.onclick = () => (timer ? move(+input.value) : move((+input.value + 1) % values.length, true));
  show();
  return {input, el: make('div', 'display:flex;flex:1 1 260px;max-width:520px;gap:10px;align-items:center;min-height:30px;font-size:13px', play, name, input, output)};
}
// times lists the moments of a replay: those of its arrows if it has any, so that each shows one.
function times() {
  const all = spec.frames.flat().flatMap(p => pool[p].marks).map(m => pool[m]).filter(m => m.t);
  const darts = all.filter(m => pool[m.look].form === 'darts');
  const lasts = all.map(m => Math.max(...pool[m.t])), end = Math.max(0, ...darts.map(m => pool[m.t].at(-1)));
  return [...new Set([0, ...lasts, ...all.flatMap(m => pool[m.t].filter(t => darts.includes(m) || t > end))])].sort((a, b) => a - b);
}
function start(echarts) {
  const knobs = spec.knobs || [], hidden = new Set(), panels = [], moments = spec.replay && times();
  const controls = knobs.map(k => control(k.name, k.values, k.start, knobs.length === 1 && Math.min(500, 6000 / k.values.length), draw));
  const clock = moments && control('step', moments.map(number), moments.length - 1, Math.min(300, Math.max(16, 9000 / moments.length)), draw);
  const grid = make('div', 'display:grid;gap:10px 22px'), bar = make('div', 'display:flex;flex-wrap:wrap;gap:0 28px;margin-bottom:6px', ...controls.map(c => c.el), clock && clock.el);
  // JupyterLab would take the arrow keys and the space bar for itself.
  bar.onkeydown = e => e.stopPropagation();
  bar.dataset.lmSuppressShortcuts = true;
  // The probe inherits the page's text colour: its transition tells when the theme has changed.
  const probe = make('div', 'transition:color 1ms');
  const body = make('div', `font:12.5px/1.45 ${font};text-align:left;overflow-wrap:anywhere;max-width:${spec.columns > 1 ? 980 : 720}px`,
    spec.title && make('div', 'font-weight:600;font-size:15px;margin-bottom:4px', spec.title), bar, grid);
  let width;
  function draw() {
    const rgb = getComputedStyle(probe).color.match(/[\d.]+/g);
    dark = rgb && rgb[1] > 140;
    body.style.color = tone(spec.ink);
    width = body.clientWidth;
    const frame = spec.frames[knobs.reduce((at, k, i) => at * k.values.length + +controls[i].input.value, 0)];
    grid.style.gridTemplateColumns = `repeat(${Math.max(1, Math.min(spec.columns, Math.floor(width / 270)))},minmax(0,1fr))`;
    while (panels.length < frame.length) grid.append((panels[panels.length] = newPanel(echarts, hidden, draw)).el);
    panels.forEach((p, i) => (p.el.style.display = i < frame.length ? 'grid' : 'none'));
    frame.forEach((p, i) => panels[i].draw(pool[p], clock && moments[clock.input.value], spec.title || frame.length > 1 ? 13 : 15));
  }
  root.replaceChildren(probe, body);
  draw();
  root.setAttribute('data-live', '');
  probe.ontransitionend = draw;
  new ResizeObserver(() => body.clientWidth && body.clientWidth !== width && requestAnimationFrame(draw)).observe(root);
}
