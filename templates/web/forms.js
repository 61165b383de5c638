// If the next page arrives between the two clicks of a double click, the second must not press one of its buttons.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("button")?.type === "submit") event.preventDefault();
});

// On a phone the staff's links stand in one row, which scrolls to show the current one.
for (const link of document.querySelectorAll('nav [aria-current="page"]')) {
  link.parentNode.scrollLeft = link.offsetLeft - (link.parentNode.clientWidth - link.offsetWidth) / 2;
}
