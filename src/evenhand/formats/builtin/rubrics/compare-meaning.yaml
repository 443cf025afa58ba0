name: compare-meaning
description: >-
  A good response means what the expected response means, in whatever words. Compare the two point
  by point. Further detail is fine unless it contradicts the expected response or buries it. Where
  the expected response only names what should be given, such as "Employee ID", the response must
  give that. Do not grade style, length or whether the expected response is itself right.
themes:
  - name: completeness
    priority: critical
    meaning: It makes each point that the expected response makes.
  - name: accuracy
    priority: critical
    meaning: Nothing in it contradicts the expected response.
  - name: relevance
    priority: nice to have
    meaning: Whatever it adds bears on the question.
grades:
  5:
    definition: It makes every point of the expected response, and contradicts none.
    example: >-
      (Expected: "Return boots within 30 days, unworn, with the receipt.") You have 30 days to bring
      them back. They must be unworn, and we need your receipt.
  4:
    definition: It makes the main point and most others. What is missing is minor.
    example: You can return unworn boots within 30 days.
  3:
    definition: It makes about half of the points, or the main one only vaguely. It contradicts none.
    example: You can return unworn boots for a while after buying them.
  2:
    definition: It is on the same subject, but misses the main point or contradicts a lesser one.
    example: Returns are possible, and you need no receipt.
  1:
    definition: It contradicts the main point, or shares no point with the expected response.
    example: Boots cannot be returned.
