const shortestPause = 2000;
const longestWait = 30000; // above the default deadlines of a broker and of Flink
const mostSamples = 150;

for (const button of document.querySelectorAll("[data-copy]")) {
  button.hidden = false;
  button.addEventListener("click", () => copy(button));
}

const panel = document.querySelector("#live[data-source]");
if (panel) {
  panel.replaceChildren(paragraph("Reading the live group…"));
  follow(panel, []);
}

// Browsers offer the clipboard only over HTTPS and on localhost. Elsewhere the text is left selected.
async function copy(button) {
  const command = button.previousElementSibling;
  try {
    await navigator.clipboard.writeText(command.textContent + "\n");
    button.textContent = "Copied";
  } catch {
    getSelection().selectAllChildren(command);
    button.textContent = "Selected";
  }
  setTimeout(() => (button.textContent = "Copy"), 2000);
}

// follow keeps the live panel fresh while the page is in view. The slower the answers, the rarer the questions.
async function follow(panel, lags) {
  const start = performance.now();
  if (!document.hidden) {
    const fresh = await read(panel.dataset.source);
    if (fresh.innerHTML !== panel.innerHTML) panel.replaceChildren(...fresh.childNodes);
    const lag = panel.querySelector("[data-lag]")?.dataset.lag;
    lags = lag === undefined ? [] : [...lags, Number(lag)].slice(-mostSamples);
    drawTrend(lags);
  }
  setTimeout(follow, Math.max(shortestPause, 5 * (performance.now() - start)), panel, lags);
}

// read returns the panel's new content. A failure replaces the old content, which would otherwise pass for current.
async function read(url) {
  let reason = "the service did not answer";
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(longestWait) });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (response.ok) return page.getElementById("live").cloneNode(true);
    reason = response.status === 401 ? "reload the page to sign in" : page.querySelector("[role=alert]").textContent;
  } catch {
    // The reason above stands.
  }
  const failure = document.createElement("div");
  failure.append(paragraph(`The live group is unknown: ${reason}.`));
  return failure;
}

function paragraph(text) {
  return Object.assign(document.createElement("p"), { className: "quiet", textContent: text });
}

function drawTrend(lags) {
  const trend = document.querySelector(".trend");
  const top = Math.max(1, ...lags);
  const points = lags.map((lag, i) => `${(100 * i) / Math.max(1, lags.length - 1)},${100 - (100 * lag) / top}`);
  trend.classList.toggle("drawn", lags.length > 1);
  trend.querySelector("polyline").setAttribute("points", points.join(" "));
  trend.querySelector("polygon").setAttribute("points", ["0,100", ...points, "100,100"].join(" "));
}
