// If the next page arrives between the two clicks of a double click, the second must not press one of its buttons.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("button")?.type === "submit") event.preventDefault();
});
