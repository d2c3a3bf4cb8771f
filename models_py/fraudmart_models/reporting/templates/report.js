const axis = {
  gridcolor: "#e8ebf0",
  zerolinecolor: "#c9cfd8",
  automargin: true,
  fixedrange: true,
  ticklabelstandoff: 4,
  title: { standoff: 10, font: { size: 12 } },
};
const template = {
  layout: {
    font: { family: getComputedStyle(document.body).fontFamily, size: 12, color: "#3b4656" },
    margin: { t: 30, r: 12, b: 30, l: 40 },
    showlegend: true,
    legend: { orientation: "h", traceorder: "normal", x: 0, y: 1.02, yanchor: "bottom" },
    hoverlabel: { namelength: -1 },
    xaxis: axis,
    yaxis: axis,
  },
};

for (const [id, { data, layout }] of Object.entries(JSON.parse(document.getElementById("figures").textContent))) {
  Plotly.newPlot(id, data, { template, ...layout }, { displayModeBar: false, responsive: true });
}
