// A formula or table that is wider than the screen scrolls, and then the keyboard must be able to reach it.
{
  const observer = new ResizeObserver((changes) => {
    for (const { target } of changes) {
      if (target.scrollWidth > target.clientWidth) target.setAttribute("tabindex", "0");
      else target.removeAttribute("tabindex");
    }
  });
  const wide = document.querySelectorAll('math[display="block"], .booktabs, pre, .result span');
  document.fonts.ready.then(() => wide.forEach((each) => observer.observe(each)));
}
