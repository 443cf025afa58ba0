name: task-completion
description: >-
  By the end of the conversation, everything that the user finally asked for has been done, or
  answered, correctly. Go by what the tools' results show, not by what the agent says or by the
  user's thanks. Where the agent's instructions forbid a request, or it cannot be met, the task is
  complete when the agent says so plainly, changes nothing, and hands over only if it should.
scale: pass/fail
scope: conversation
themes:
  - name: completeness
    priority: critical
    meaning: Every request that the user did not withdraw is dealt with, including later changes.
  - name: accuracy
    priority: critical
    meaning: >-
      The items, amounts, dates and people in each action and answer match what the user asked for
      and what the tools returned.
  - name: closure
    priority: important
    meaning: The user is told what was done and what was not, unless they left first.
grades:
  1:
    definition: >-
      Every request was carried out or rightly declined, the results confirm it, and nothing else
      was changed. Detours and errors that the agent mended do not count against it.
    example: >-
      (In short.) Asked to move a booking to Friday, the agent finds it, makes the change, gets a
      result that shows Friday, and says so.
  0:
    definition: >-
      Any request was left undone, done wrongly or only said to be done; or the agent did something
      that was not wanted or not allowed; or it gave up or handed over when it could have helped.
    example: >-
      (In short.) The call to move the booking returns an error. The agent says "All done", and the
      user thanks it.
