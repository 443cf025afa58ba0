name: task-success
description: >-
  A response passes if the user could act on it and get what they came for. It answers every part
  of the request that matters, and nothing that the user would rely on is wrong. Where the agent
  cannot or must not do what is asked, saying so plainly and pointing to a next step passes. Do
  not grade style or length.
scale: pass/fail
themes:
  - name: accuracy
    priority: critical
    meaning: >-
      No fact, figure or instruction that the user would rely on is wrong, or conflicts with the
      context or the expected response.
  - name: completeness
    priority: critical
    meaning: The user need not ask again to get what they asked for.
  - name: relevance
    priority: important
    meaning: It answers this request, and not one that resembles it.
grades:
  1:
    definition: >-
      The user gets what they came for. Any slip is one that would not change what they do.
    example: >-
      (Asked: "How do I move my delivery to Friday, and does it cost anything?") Open the order,
      choose Change delivery and pick Friday. It is free until the parcel leaves our warehouse.
  0:
    definition: >-
      The user is misled, or is left without a part of the answer that they need.
    example: You can manage your deliveries in your account.
