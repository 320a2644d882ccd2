// The line that says how precise the estimates are. It takes the server a while, so it lags a little.

const PAUSE = 2000;
// A busy server is asked less often, so that decisions come first.
const PAUSE_PER_WAIT = 20;
const LONGEST_PAUSE = 30000;
const line = document.getElementById("precision");
let wanted = null;
let shown = null;
let isBusy = false;

// `state` is any text that changes when the line may have.
export async function followPrecision(state) {
  wanted = state;
  if (!line || isBusy || wanted === shown) return;
  isBusy = true;
  const asked = wanted;
  const start = performance.now();
  try {
    const response = await fetch(line.dataset.url + location.search, { redirect: "manual" });
    // An old "may stop" must not stay up.
    line.innerHTML = response.ok ? await response.text() : "";
    shown = asked;
  } catch {
    line.replaceChildren();
  }
  const waited = performance.now() - start;
  setTimeout(() => {
    isBusy = false;
    if (wanted !== asked) followPrecision(wanted);
  }, Math.min(LONGEST_PAUSE, Math.max(PAUSE, PAUSE_PER_WAIT * waited)));
}
