// A formula or table that is wider than its place is marked, so that the style sheet shows that it scrolls, the
// keyboard can reach it, and it shrinks to fit on paper.
{
  const BLOCKS = 'math[display="block"], .booktabs, pre, .result > span';
  const roomOf = (element) => element.closest("p, li, label, .ask, td, div").clientWidth;

  const measure = () => {
    if (matchMedia("print").matches) return;
    const inline = [...document.querySelectorAll("section math")].filter((each) => !each.closest(`${BLOCKS}, svg`));
    for (const each of inline.filter((math) => math.scrollWidth > roomOf(math) || math.getBoundingClientRect().width > roomOf(math) + 1)) {
      each.classList.add("long");
    }
    const sizes = [...document.querySelectorAll(`${BLOCKS}, math.long`)].map((each) => ({
      each,
      scrolls: each.scrollWidth > each.clientWidth + 1,
      ems: contentWidth(each) / parseFloat(getComputedStyle(each).fontSize),
    }));
    for (const { each, scrolls, ems } of sizes) {
      each.classList.toggle("scrolls", scrolls);
      each.style.setProperty("--ems", Math.max(ems, 1).toFixed(2));
      if (scrolls) each.setAttribute("tabindex", "0");
      else each.removeAttribute("tabindex");
    }
  };

  const contentWidth = (element) => {
    const range = document.createRange();
    range.selectNodeContents(element);
    return element.scrollWidth > element.clientWidth ? element.scrollWidth : range.getBoundingClientRect().width;
  };

  document.fonts.ready.then(() => new ResizeObserver(() => requestAnimationFrame(measure)).observe(document.body));
}
