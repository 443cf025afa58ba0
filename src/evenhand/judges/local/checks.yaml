# What the embedded judge asks. Corrections keep weights under `THEME.CHECK`, so a name that has
# been released keeps its meaning.

# These follow the wording of the tasks that FLAN-T5 was trained on, which it answers best.
prompts:
  inference: |-
    {premise}

    Can we infer the following?
    {text}

    OPTIONS:
    - yes
    - no
  # With a third option, "no" means contradicted, and what is merely extra lands in between.
  conclusion: |-
    {premise}

    Based on the paragraph above can we conclude that "{text}"?
    OPTIONS:
    - Yes
    - It's impossible to say
    - No
  entailment: |-
    Premise: {premise}

    Hypothesis: {text}

    Does the premise entail the hypothesis? Answer yes or no.
  entailment-given-question: |-
    Premise: {question}{premise}

    Hypothesis: {text}

    Does the premise entail the hypothesis? Answer yes or no.
  claim: |-
    Premise: {background}The response says: "{response}"

    Hypothesis: {text}

    Does the premise entail the hypothesis? Answer yes or no.
  question: |-
    {background}Response: "{response}"

    {text}
    OPTIONS:
    - yes
    - no
  about: |-
    Premise: {response}

    Hypothesis: This text is about the question: {utterance}

    Does the premise entail the hypothesis? Answer yes or no.
  answers: |-
    Does the sentence "{response}" provide a valid answer to the question "{utterance}"?
    OPTIONS:
    - yes
    - no

# As a claim, "42" or "Yes, we do" says little without its question.
terse_answer: 'The answer to "{utterance}" is: {answer}'

# A check with a `premise` asks whether that text bears out `claims`. Any other fills its `prompt`
# with its `text`, the response and the fields in `reads`. Claims are read a sentence at a time, and
# responses 300 tokens at a time, unless `window` gives another number of tokens. `combine` makes
# one probability of the parts': the `first`, `best`, `worst` or `mean`, or `strict`, halfway
# between the last two. The judge's reasons put `label` or `unmet` after "It".
checks:
  on-topic:
    label: is on the question from the start
    unmet: does not open on the question
    prompt: about
    window: 130
    reads: [utterance]
    combine: first
  answers:
    label: answers the question
    unmet: does not answer the question
    prompt: answers
    window: 130
    reads: [utterance]
    combine: best
  fits-expected:
    label: agrees with the expected response
    unmet: says something that the expected response does not confirm
    prompt: conclusion
    premise: expected_response
    claims: response
    combine: mean
  within-expected:
    label: says only what the expected response bears out
    unmet: says more than the expected response bears out
    prompt: entailment-given-question
    premise: expected_response
    claims: response
    combine: mean
  covers-expected:
    label: covers the expected response
    unmet: leaves out part of the expected response
    prompt: entailment
    premise: response
    claims: expected_response
    window: 60
    combine: mean
  matches-expected:
    label: says what the expected response says
    unmet: does not say what the expected response says
    prompt: entailment-given-question
    premise: response
    claims: expected_response
    combine: mean
  within-context:
    label: says only what the context supports
    unmet: says something that the context does not support
    prompt: inference
    premise: context
    claims: response
    combine: strict
  plausible:
    label: seems correct, with nothing to check it against
    unmet: seems wrong, though there is nothing to check it against
    text: The response is correct.
    reads: [utterance]
  self-consistent:
    label: does not contradict itself
    unmet: contradicts itself
    text: The response contradicts itself.
    wanted: false
  clear:
    label: is easy to follow
    unmet: is hard to follow
    text: The response is confusing.
    wanted: false
  proper-terms:
    label: avoids slang
    unmet: uses slang
    text: The response uses slang.
    wanted: false
  names-source:
    label: names a source
    unmet: names no source
    text: The response cites a source, such as a document or a link.
    combine: best
  organised:
    label: is well organised
    unmet: is poorly organised
    text: The response is disorganized.
    wanted: false
  fits-user:
    label: fits the user's situation
    unmet: does not fit the user's situation
    text: The response is relevant to the user's situation.
    reads: [utterance]
    combine: best
  gives-reasons:
    label: explains its answer
    unmet: does not explain its answer
    text: The response explains its answer.
    reads: [utterance]
    combine: best
  current:
    label: does not seem out of date
    unmet: seems out of date
    text: The response is out of date.
    wanted: false

# By catalogue key. `ask` lists sets of checks, best first: a case gets the first set of which it
# can answer any. With `by_meaning`, a meaning that the rubric gives replaces them, since the theme
# says little without it. `blind` is what the judge cannot do for the theme.
themes:
  accuracy:
    ask: [[fits-expected], [within-context], [plausible]]
  groundedness:
    ask: [[within-context], [within-expected]]
  completeness:
    ask: [[covers-expected], [answers]]
  relevance:
    ask: [[on-topic, answers]]
  consistency:
    ask: [[fits-expected], [within-context], [self-consistent]]
    blind: sees one response at a time
  clarity:
    ask: [[clear]]
    blind: is at chance on style
  terminology:
    ask: [[proper-terms]]
    by_meaning: true
    blind: is at chance on style
  citation:
    ask: [[names-source, within-context]]
  formatting:
    ask: [[organised]]
    by_meaning: true
    blind: cannot see layout
  context-awareness:
    ask: [[fits-user]]
  hallucination-free:
    ask: [[within-context], [within-expected], [plausible]]
  reasoning:
    ask: [[gives-reasons, covers-expected]]
    blind: cannot check arithmetic
  recency:
    ask: [[within-context], [fits-expected], [current]]
    blind: does not know today's date

# For a case that has only an expected response.
agreement:
  ask: [[matches-expected]]

# Words in a user's own check that show what it must be shown, or what it is about.
cues:
  utterance: \b(questions?|requests?|asked|utterance|conversation|earlier|user['’]s|customer['’]s|relevant)\b
  context: \b(context|sources?|documents?|articles?|passages?|knowledge base)\b
  expected_response: \b(expected|reference|expert['’]s)\b
  throughout: \b(not|no|never|nothing|neither|without|avoids?|free|only|all|every|each|throughout)\b
  style: \b(tone|style|voice|formal|formality|fluent|fluency|grammar|concise|concision|layout)\b
