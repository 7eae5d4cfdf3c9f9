// Draws each figure of a page from the JSON that stands beside it.
for (const source of document.querySelectorAll("figure script")) {
  const plot = source.previousElementSibling;
  const {data, layout, frames} = JSON.parse(source.textContent);
  delete layout.height;  // the style sheet sets it
  if (innerWidth < 500) {
    layout.font = {size: 10};
    for (const trace of data) if (trace.type === "heatmap") trace.showscale = false;
  }
  if (matchMedia("(pointer: coarse)").matches) layout.dragmode = false;  // so that a finger scrolls the page

  // The buttons are listed because plotly's own set has one that uploads the data.
  const config = {responsive: true, displaylogo: false, modeBarButtons: [["toImage", "zoom2d", "pan2d", "resetScale2d"]]};
  if (frames) for (const control of [...layout.sliders[0].steps, ...layout.updatemenus[0].buttons]) control.execute = false;
  Plotly.newPlot(plot, {data, layout, frames, config});

  // The controls are run from here since plotly would log an error whenever one interrupts an animation.
  const run = control => Plotly.animate(plot, ...control.args).catch(reason => { if (reason) throw reason; });
  plot.on("plotly_buttonclicked", event => run(event.button));
  plot.on("plotly_sliderchange", event => event.interaction && run(event.step));
}
