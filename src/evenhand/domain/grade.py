"""The scale from 1 to 5, for code that does not yet take a `Scale`."""

from evenhand.domain.scale import ONE_TO_FIVE

GRADES = ONE_TO_FIVE.grades
WIDEST_GAP = ONE_TO_FIVE.span
SCALE = dict(reversed(ONE_TO_FIVE.levels.items()))
parse_grade = ONE_TO_FIVE.parse
