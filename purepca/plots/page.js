// Draws each figure from the JSON beside it, and runs its controls. `shared` holds what the figures have in common.
const shared = JSON.parse(document.getElementById("shared").textContent);
const [dark, narrow] = ["(prefers-color-scheme: dark)", "(max-width: 500px)"].map(query => matchMedia(query));
const themed = json => dark.matches ? json.replace(/#[0-9a-f]{6}/g, colour => shared.dark[colour] ?? colour) : json;
const isObject = value => value?.constructor === Object;
const merged = (base, changes = {}) => Object.entries(changes).reduce(
  (all, [key, value]) => ({...all, [key]: isObject(value) ? merged(all[key], value) : value}), {...base});

// Put the rows on the two chosen components. A trace of rows has their places in the table as its customdata.
function placeRows({data, layout, choices}, pair) {
  ["x", "y"].forEach((side, n) => {
    const {title, factor} = choices[pair[n]];
    layout[side + "axis"].title.text = title;
    for (const trace of data) trace[side] = trace.customdata?.map(row => shared.scores[row][pair[n]] * factor);
  });
}

// Draw a biplot's longest arrows for that pair. On a phone long names become letters, and this returns their key.
function placeArrows({data, layout, choices, names}, pair) {
  const arrows = data.at(-1), radius = Math.max(...pair.map(k => choices[k].radius));
  const [across, up] = pair.map(k => choices[k].correlations), length = j => Math.hypot(across[j], up[j]);
  const longest = [...across.keys()].sort((a, b) => length(b) - length(a)).slice(0, layout.annotations.length);
  for (const [side, correlations, room] of [["x", across, narrow.matches ? 1.6 : 2.2], ["y", up, 1.3]]) {
    arrows[side] = longest.flatMap(j => [0, radius * correlations[j], null]);
    layout[side + "axis"].range = [-room * radius, room * radius];  // names stand beside the circle
    Object.assign(layout.shapes[0], {[side + "0"]: -radius, [side + "1"]: radius});
  }
  arrows.text = longest.flatMap(j => ["", names.whole[j], ""]);
  const isKeyed = narrow.matches && names.areLong;
  arrows.meta = longest.map((j, n) => isKeyed ? String.fromCharCode(65 + n) : names.short[j]);
  return isKeyed ? longest.map((j, n) => `<b>${arrows.meta[n]}</b>&nbsp;${names.short[j]}`).join(", ") : "";
}

// Name each arrow that is in view. The name stands at the nearer side, tied to the last of the arrow that shows.
function nameArrows(plot) {
  const arrows = plot.data.at(-1), [across, up] = [plot.layout.xaxis.range, plot.layout.yaxis.range];
  const gap = (up[1] - up[0]) * 15 / plot.querySelector(".nsewdrag").getBBox().height;  // one line of text
  const seen = arrows.meta.flatMap((text, n) => {
    const [x, y] = [arrows.x[3 * n + 1], arrows.y[3 * n + 1]];
    const spans = [across.map(edge => edge / x), up.map(edge => edge / y)];  // Liang and Barsky's clipping
    const enters = Math.max(0, ...spans.map(span => Math.min(...span)));
    const leaves = 0.999 * Math.min(1, ...spans.map(span => Math.max(...span)));
    return enters < leaves && (x || y) ? [{text, hovertext: arrows.text[3 * n + 1], x: x * leaves, y: y * leaves}] : [];
  }).sort((a, b) => a.y - b.y);
  const annotations = [0, 1].flatMap(side => {
    const own = seen.filter(({x}) => (x >= (across[0] + across[1]) / 2) == side);
    const place = {axref: "x", ayref: "y", ax: across[side] + (side ? -gap : gap) / 2, xanchor: side ? "right" : "left"};
    let below = up[0] - gap / 2;
    return own.map((name, n) => {  // above the one before, but with room left for the rest
      below = Math.min(Math.max(name.y, below + gap), up[1] - (own.length - n - 0.5) * gap);
      return {...name, ...place, ay: below};
    });
  });
  return Plotly.relayout(plot, {annotations});
}

// The arrow keys show one tooltip after another.
function walkByKeys(plot) {
  let at = -1;
  plot.onblur = () => Plotly.Fx.unhover(plot);
  plot.onkeydown = event => {
    const move = {ArrowRight: 1, ArrowLeft: -1}[event.key];
    if (!move || event.target !== plot) return;
    const stops = plot.data.flatMap((trace, curveNumber) => {
      if (!trace.hovertemplate || trace.visible === false) return [];
      if (trace.z) return trace.z.flatMap((row, yval) => row.map((_, xval) => [{xval, yval}]));
      const subplot = (trace.xaxis ?? "x") + (trace.yaxis ?? "y");
      const points = [...trace.x.keys()].filter(n => trace.text?.[n] !== "");
      return points.map(pointNumber => [[{curveNumber, pointNumber}], subplot]);
    });
    if (!stops.length) return;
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
    if (slider.value === slider.max) { slider.value = 0; draw(); }
    button.textContent = "Pause";
    const advance = () => { slider.stepUp(); draw(); if (slider.value === slider.max) pause(); };
    timer = setInterval(advance, Math.max(100, Math.min(700, 8000 / slider.max)));
  };
}

function setUp(figure) {
  const [plot, note, slider, source] = [".plot", "output", "[type=range]", "script"].map(part => figure.querySelector(part));
  const [menus, boxes] = ["select", "[type=checkbox]"].map(part => [...figure.querySelectorAll(part)]);
  const save = () => Plotly.downloadImage({data: plot.data, layout: {...plot.layout, showlegend: true}}, {filename: plot.id});
  // The buttons are listed because plotly's own set has one that uploads the data.
  const buttons = ["zoomIn2d", "zoomOut2d", "resetScale2d", "zoom2d", "pan2d", {name: "Save as PNG", icon: Plotly.Icons.camera, click: save}];
  const config = {responsive: true, displaylogo: false, displayModeBar: !slider, modeBarButtons: [buttons], showTips: false};
  let spec;

  async function draw() {
    const frame = spec.frames?.[slider.value], pair = menus.map(menu => menu.selectedIndex);
    const data = spec.data.map((trace, n) => merged(trace, frame?.data[n]));
    let layout = merged(structuredClone(spec.layout), structuredClone(frame?.layout));
    const notes = [layout.title.text];  // plotly would not wrap them; users' text in them is escaped already
    const top = (slider ? 8 : 40) + (layout.xaxis.side === "top" ? 22 : 0);  // room for the toolbar
    layout = merged(layout, {title: {text: ""}, height: null, showlegend: false, margin: {t: top}, uirevision: 1});
    if (narrow.matches) layout = merged(layout, {font: {size: 10}, ...spec.narrow});
    if (slider || matchMedia("(pointer: coarse)").matches) layout.dragmode = false;  // so that a finger scrolls the page
    if (menus.length) placeRows({...spec, data, layout}, pair);
    if (spec.names) notes.push(placeArrows({...spec, data, layout}, pair));
    for (const box of boxes) {
      const trace = Object.assign(data[box.value], {visible: box.checked});
      box.style.accentColor = trace.line?.color ?? trace.marker.color;
    }
    note.innerHTML = notes.filter(Boolean).join("<br>");
    slider?.setAttribute("aria-valuetext", note.innerText);
    await Plotly.react(plot, data, layout, config);
    if (spec.names) await nameArrows(plot);
  }

  async function load() {
    figure.ariaBusy = "true";
    spec = JSON.parse(themed(source.textContent));
    Plotly.purge(plot);  // or Reset would go back to an earlier pair's view
    await draw();
    plot.on("plotly_relayout", changes => spec.names && !changes.annotations && nameArrows(plot));
    figure.ariaBusy = "false";
  }

  load();
  for (const query of [dark, narrow]) query.addEventListener("change", load);
  if (menus.length) addEventListener("pair", load);
  for (const box of boxes) box.onchange = draw;
  if (slider) play(figure.querySelector(".controls button"), slider, draw);
  walkByKeys(plot);
}

document.querySelectorAll("figure").forEach(setUp);

// All figures of rows show the same pair: two different axes at right angles, so both principal or both rotated.
for (const select of document.querySelectorAll("select")) select.onchange = () => {
  const other = [...select.closest("figure").querySelectorAll("select")].find(menu => menu !== select);
  const fits = ({value}) => value !== select.value && value[0] === select.value[0];
  other.value = [...other.selectedOptions, ...other.options].find(fits).value;
  for (const menu of [select, other]) for (const twin of document.getElementsByName(menu.name)) twin.value = menu.value;
  dispatchEvent(new Event("pair"));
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
