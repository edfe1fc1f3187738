// Uses the report as a reader would, and leaves what it saw in the title.
{
  const shown = () => [...document.querySelectorAll("#findings > tbody")].filter(body => !body.hidden).map(body => body.rows[0].cells[0].textContent).join(" ");
  const choose = (control, value) => {
    control.value = value;
    control.dispatchEvent(new Event("input", {bubbles: true}));
  };
  const seen = [];
  document.querySelector("th button").click();
  document.querySelector("th button").click();
  seen.push(`sorted ${shown()}`);
  choose(document.getElementById("search"), "VOLATILE update");
  seen.push(`searched ${shown()}`);
  choose(document.getElementById("search"), "");
  choose(document.querySelector("select"), "fatal-error");
  seen.push(`chosen ${shown()}`);
  choose(document.querySelector("select"), "");
  document.querySelector("#finding-1 tr").click();
  seen.push(`marked ${[...document.querySelectorAll("mark")].some(mark => mark.textContent.includes("_sdwa"))}`);
  seen.push(`injected ${Boolean(document.getElementById("injected"))}`, `links ${document.links.length}`, `plots ${document.querySelectorAll("polyline").length}`);
  document.title = seen.join("; ");
}
