# Replace each TODO, then ask for advice with `evenhand rubric check` and this file's name.
name: $name

# pass/fail, or any run of whole numbers between 0 and 10, such as 1-4, 1-5 or 0-10.
scale: $scale

# One rubric answers one question. To grade two things, write two rubrics.
description: >-
  TODO: say what a good response does, and for whom, as you would brief a new colleague.

# Three to five things to look for, each critical, important or nice to have.
# `evenhand rubric themes` lists those that need no meaning.
themes:
  - name: accuracy
    priority: critical
    # meaning: What this means in your field.
  - name: completeness
    priority: important
  - name: clarity
    priority: nice to have

# Work the themes into each grade, and say what separates it from the next.
grades:
$grades

# A few real responses, as many good as bad.
# examples:
#   - label: bad
#     utterance: When will my order arrive?
#     response: We value your custom.
#     grade: $lowest
#     reason: It gives no date and no way to find one.
