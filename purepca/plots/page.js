// Draws each figure from the JSON beside it, and runs its controls. `shared` holds what the figures have in common.
const shared = JSON.parse(document.getElementById("shared").textContent);
const [dark, narrow] = ["(prefers-color-scheme: dark)", "(max-width: 500px)"].map(query => matchMedia(query));
const themed = json => dark.matches ? json.replace(/#[0-9a-f]{6}/g, colour => shared.dark[colour] ?? colour) : json;
const letter = n => String.fromCharCode(65 + n);
const isObject = value => value?.constructor === Object;
const merged = (base, changes = {}) => Object.entries(changes).reduce(
  (all, [key, value]) => ({...all, [key]: isObject(value) ? merged(all[key], value) : value}), {...base});

// Put the rows, and a biplot's arrows, on the axes i and j. On a phone, long names go to a key in the note.
function choosePair({data, layout, choices, names}, [i, j], note) {
  const radius = Math.max(choices[i].radius, choices[j].radius);
  const [across, up] = [choices[i].correlations, choices[j].correlations];
  const length = column => Math.hypot(across[column], up[column]);
  const longest = names && [...across.keys()].sort((a, b) => length(b) - length(a)).slice(0, layout.annotations.length);
  for (const [side, k] of [["x", i], ["y", j]]) {
    const {title, factor, correlations} = choices[k];
    layout[side + "axis"].title.text = title;
    for (const trace of data) {
      trace[side] = trace.customdata?.map(row => shared.scores[row][k] * factor)
        ?? longest.flatMap(column => [0, radius * correlations[column], null]);
    }
    if (!names) continue;
    const reach = radius * (side === "y" ? 1.3 : narrow.matches ? 1.6 : 2.2);  // names stand beside the circle
    layout[side + "axis"].range = [-reach, reach];
    Object.assign(layout.shapes[0], {[side + "0"]: -radius, [side + "1"]: radius});
  }
  if (!names) return;
  data.at(-1).text = longest.flatMap(column => ["", names.whole[column], ""]);
  const short = longest.map(column => names.short[column]), isKeyed = narrow.matches && names.longest > 7;
  data.at(-1).meta = isKeyed ? short.map((_, n) => letter(n)) : short;
  if (isKeyed) note.innerHTML += `<div>${short.map((name, n) => `<b>${letter(n)}</b>&nbsp;${name}`).join(", ")}</div>`;
}

// Name each arrow that is in view. The name stands at the nearer side, tied to the last of the arrow that shows.
function nameArrows(plot) {
  const arrows = plot.data.at(-1), [across, up] = [plot.layout.xaxis.range, plot.layout.yaxis.range];
  const gap = (up[1] - up[0]) * 15 / plot.querySelector(".nsewdrag").getBBox().height;
  const seen = arrows.meta.flatMap((text, n) => {
    const [x, y] = [arrows.x[3 * n + 1], arrows.y[3 * n + 1]];
    const spans = [across.map(edge => edge / x), up.map(edge => edge / y)];
    const enters = Math.max(0, ...spans.map(span => Math.min(...span)));
    const leaves = 0.999 * Math.min(1, ...spans.map(span => Math.max(...span)));
    return enters < leaves && (x || y) ? [{text, hovertext: arrows.text[3 * n + 1], x: x * leaves, y: y * leaves}] : [];
  }).sort((a, b) => a.y - b.y);
  const annotations = [0, 1].flatMap(side => {
    const own = seen.filter(({x}) => (x >= (across[0] + across[1]) / 2) == side);
    const raised = own.map((_, n) => Math.max(up[0] + (n + 0.5) * gap, ...own.slice(0, n + 1).map(({y}, m) => y + (n - m) * gap)));
    const place = {axref: "x", ayref: "y", ax: across[side], xanchor: side ? "right" : "left"};
    return own.map((name, n) => ({...name, ...place, ay: Math.min(raised[n], up[1] - (own.length - n - 0.5) * gap)}));
  });
  return Plotly.relayout(plot, {annotations});
}

// The arrow keys show one tooltip after another.
function walk(plot) {
  let at = -1;
  plot.onblur = () => Plotly.Fx.unhover(plot);
  plot.onkeydown = event => {
    const stops = plot.data.flatMap((trace, curveNumber) => {
      if (!trace.hovertemplate || trace.visible === false) return [];
      if (trace.z) return trace.z.flatMap((row, yval) => row.map((_, xval) => [{xval, yval}]));
      const subplot = (trace.xaxis ?? "x") + (trace.yaxis ?? "y");
      return trace.x.flatMap((_, pointNumber) => trace.text?.[pointNumber] === "" ? [] : [[[{curveNumber, pointNumber}], subplot]]);
    });
    const move = {ArrowRight: 1, ArrowLeft: -1}[event.key];
    if (!move || !stops.length || event.target !== plot) return;
    event.preventDefault();
    at = (Math.max(at + move, -1) + stops.length) % stops.length;
    Plotly.Fx.hover(plot, ...stops[at]);
  };
}

function play(button, slider, draw) {
  let timer;
  const pause = () => { clearInterval(timer); button.textContent = "Play"; };
  slider.oninput = () => { pause(); draw(); };
  button.onclick = () => {
    if (button.textContent === "Pause") return pause();
    if (slider.value === slider.max) slider.value = 0;
    button.textContent = "Pause";
    const advance = () => { slider.stepUp(); draw(); if (slider.value === slider.max) pause(); };
    timer = setInterval(advance, Math.max(100, Math.min(700, 8000 / slider.max)));
  };
}

const reloads = [...document.querySelectorAll("figure")].map(figure => {
  const [plot, note, slider, source] = [".plot", "output", "[type=range]", "script"].map(part => figure.querySelector(part));
  const [selects, boxes] = ["select", "[type=checkbox]"].map(part => [...figure.querySelectorAll(part)]);
  const save = () => Plotly.downloadImage({data: plot.data, layout: {...plot.layout, showlegend: true}}, {filename: plot.id});
  // The buttons are listed because plotly's own set has one that uploads the data.
  const buttons = ["zoomIn2d", "zoomOut2d", "resetScale2d", "zoom2d", "pan2d", {name: "Save as PNG", icon: Plotly.Icons.camera, click: save}];
  const config = {responsive: true, displaylogo: false, displayModeBar: !slider, modeBarButtons: [buttons], showTips: false};
  let spec;

  function draw() {
    const frame = spec.frames?.[slider.value], pair = selects.map(select => +select.value);
    let layout = merged(structuredClone(spec.layout), frame?.layout);
    const data = spec.data.map((trace, n) => merged(trace, frame?.data[n]));
    note.innerHTML = layout.title.text;  // plotly would not wrap it; users' text in it is escaped already
    layout = merged(layout, {title: {text: ""}, height: null, showlegend: false, margin: {t: slider ? 8 : 40}, uirevision: 1});
    if (layout.xaxis.side === "top") layout.margin.t += 22;
    if (narrow.matches) layout = merged(layout, {font: {size: 10}, ...spec.narrow});
    if (slider || matchMedia("(pointer: coarse)").matches) layout.dragmode = false;  // so that a finger scrolls the page
    if (selects.length) choosePair({...spec, data, layout}, pair, note);
    for (const box of boxes) {
      const trace = Object.assign(data[box.value], {visible: box.checked});
      box.style.accentColor = trace.line?.color ?? trace.marker.color;
    }
    slider?.setAttribute("aria-valuetext", note.innerText);
    return Plotly.react(plot, data, layout, config).then(() => spec.names && nameArrows(plot));
  }

  async function load() {
    spec = JSON.parse(themed(source.textContent));
    Plotly.purge(plot);  // or Reset would go back to an earlier pair's view
    await draw();
    plot.on("plotly_relayout", changes => spec.names && !changes.annotations && nameArrows(plot));
  }

  load();
  for (const query of [dark, narrow]) query.addEventListener("change", load);
  for (const box of boxes) box.onchange = draw;
  if (slider) play(figure.querySelector(".controls button"), slider, draw);
  walk(plot);
  return () => selects.length && load();
});

// All figures of rows show the same pair: two different axes at right angles, so both principal or both rotated.
for (const select of document.querySelectorAll("select")) select.onchange = () => {
  const other = [...select.closest("figure").querySelectorAll("select")].find(menu => menu !== select);
  const chosen = select.selectedOptions[0].text, fits = ({text}) => text !== chosen && text[0] === chosen[0];
  other.value = [...other.selectedOptions, ...other.options].find(fits)?.value ?? other.value;
  for (const menu of [select, other]) for (const twin of document.getElementsByName(menu.name)) twin.value = menu.value;
  for (const reload of reloads) reload();
};

// Whatever is cut off says so, and can be scrolled by keyboard.
for (const box of document.querySelectorAll(".scroll")) {
  const cue = box.insertAdjacentElement("afterend", Object.assign(document.createElement("div"), {className: "cue"}));
  new ResizeObserver(() => {
    const ways = "→".repeat(box.scrollWidth > box.clientWidth + 2) + "↓".repeat(box.scrollHeight > box.clientHeight + 9);
    cue.textContent = ways && "Scroll for more " + ways;
    box.tabIndex = ways ? 0 : -1;
  }).observe(box);
}
