// Uses the report as a person would, and writes down what it then shows.
{
  const one = (selector) => document.querySelector(selector);
  const all = (selector) => [...document.querySelectorAll(selector)];
  const send = (selector, type) => one(selector).dispatchEvent(new Event(type));
  const set = (selector, value) => {
    one(selector).value = value;
    send(selector, "input");
  };
  const cells = (row) => [...all("#rows .row").at(row).children].map((cell) => cell.textContent);
  const count = () => one("#count").textContent;
  const seen = { count: count(), rowsInPage: all("#rows .row").length };

  seen.histogram = Object.fromEntries(
    all(".bar").map((bar) => [bar.dataset.waves, +bar.dataset.count]).filter(([, n]) => n));
  one("#viewport").scrollTop = 1e9;
  send("#viewport", "scroll");
  seen.lastRow = cells(-1)[0];

  all("#titles button")[2].click();
  seen.mostVgprs = cells(0).slice(0, 3);
  all("#rows .row")[0].click();
  seen.chain = [...one(".chain").children].map((link) => link.firstChild.textContent);
  seen.gain = one(".gain").textContent;
  seen.marks = Object.fromEntries(
    all("circle").map((mark) => [mark.classList[0], [mark.dataset.vgprs, mark.dataset.waves]]));
  all("#titles button")[2].click();
  seen.fewestVgprs = cells(0)[2];

  send(".bar[data-waves='5']", "click");
  seen.fiveWaves = count();
  send(".bar[data-waves='5']", "click");
  set("#search", "PLAIN29 gfx90a");
  seen.searched = count();
  set("#search", "no such kernel");
  seen.nothing = count();
  set("#search", "");
  set("#target", "gfx1100");
  seen.hostile = [one("#detail h2").textContent, all("img").length, document.title];
  seen.problem = one("#problems li").textContent;

  const out = document.body.appendChild(document.createElement("pre"));
  out.id = "seen";
  out.textContent = JSON.stringify(seen);
}
