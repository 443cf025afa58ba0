name: quality
description: A good response answers the question that was asked.
scale: 1-4
themes:
  - {name: relevance, priority: critical}
