// Fills the text field, or chooses in the list, at a point. Gives "done", or why it could not.
({ x, y, text, option }) => {
  const under = document.elementFromPoint(x, y);
  const field = under?.closest("input, textarea, select") ?? under?.closest("label")?.control;
  if (option === undefined) {
    if (!field?.matches("textarea, input[type=text], input[type=search]") || field.disabled) return "no field";
    field.focus({ preventScroll: true });
    field.value = text;
    field.dispatchEvent(new Event("input", { bubbles: true }));
    return "done";
  }
  if (!field?.matches("select") || field.disabled) return "no list";
  const chosen = [...field.options].find((each) => each.label.toLowerCase() === option.trim().toLowerCase());
  if (!chosen) return "no option";
  field.focus({ preventScroll: true });
  chosen.selected = true;
  return "done";
}
