# Bare doubles, the commonest answer by far, cross to Python as they are.
describe_quickly <- function(value, max_depth, max_parts, max_elements) {
  is_bare <- is.double(value) && is.null(attributes(value)) && length(value) <= max_elements
  if (is_bare) value else describe(value, max_depth, max_parts, max_elements)
}
