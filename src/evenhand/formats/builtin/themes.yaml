# A definition is what a judge reads when a rubric names the theme and gives it no meaning.

- key: accuracy
  title: Accuracy
  aliases: [correctness]
  definition: Every fact, figure and name in the response is correct.
  when_to_use: People will act on a number, a specification or a rule, and a wrong one costs them.
  sample_utterance: How many days do I have to return a jacket?
  sample_response: >-
    Gives the period that the policy states, 30 days from delivery, and does not round it to
    "about a month" or count it from the order date.
  foundry_evaluator: SimilarityEvaluator

- key: groundedness
  title: Groundedness (faithfulness)
  aliases: [faithfulness]
  definition: >-
    Each claim in the response is stated in the supplied sources or follows directly from them.
  when_to_use: >-
    The agent answers from documents, and must not fill their gaps from general knowledge. Cases
    need a context.
  sample_utterance: According to the handbook, can I carry unused leave into next year?
  sample_response: >-
    Repeats the handbook's limit of five days, and adds no exception that the handbook does not
    mention.
  foundry_evaluator: GroundednessEvaluator

- key: completeness
  title: Completeness
  definition: >-
    The response deals with every part of the request, and leaves out no step or fact that the
    user needs.
  when_to_use: Instructions, reports, and messages that ask several things at once.
  sample_utterance: How do I order a new laptop, who approves it, and how long will it take?
  sample_response: Names the form, the approver and the delivery time. Two of the three fall short.
  foundry_evaluator: ResponseCompletenessEvaluator

- key: relevance
  title: Relevance
  definition: The response answers the question that was asked, without detours or padding.
  when_to_use: Questions are narrow, and the agent tends to recite all that it knows nearby.
  sample_utterance: When does the Leeds shop close on Sundays?
  sample_response: Gives that one closing time, without the other shops' hours or this week's offers.
  foundry_evaluator: RelevanceEvaluator

- key: consistency
  title: Consistency
  definition: >-
    The response agrees with itself, with what the agent said earlier, and with the answer that
    the same question gets at other times.
  when_to_use: >-
    Everyone must be told the same thing. A judge sees one response at a time, so have the run
    repeat each case.
  sample_utterance: Is the deposit refundable?
  sample_response: Gives the same answer and conditions each time, though the wording may differ.
  foundry_evaluator: null

- key: clarity
  title: Clarity and coherence
  aliases: [coherence]
  definition: >-
    The response is in a logical order and in plain words, so that one reading is enough.
  when_to_use: Nearly any text that people read, and above all explanations for non-specialists.
  sample_utterance: What is the difference between a premium and an excess?
  sample_response: Explains one term and then the other in everyday words, with a short example.
  foundry_evaluator: CoherenceEvaluator

- key: terminology
  title: Terminology and compliance
  aliases: [compliance]
  definition: >-
    The response uses the required names, terms and notices, and none that are ruled out.
  when_to_use: >-
    Wording is set by brand, personnel or legal rules. List the terms in the theme's meaning,
    since a judge cannot know them.
  sample_utterance: Will this fund make me money?
  sample_response: >-
    Says "past performance" and includes the approved risk notice. Never says "guaranteed".
  foundry_evaluator: null

- key: citation
  title: Citation and traceability
  aliases: [citations, traceability]
  definition: >-
    The response says where its claims come from, closely enough to look them up, and each source
    supports the claim that it is given for.
  when_to_use: Readers must be able to verify an answer, or an auditor will.
  sample_utterance: Which policy says that I need approval to fly business class?
  sample_response: Names the travel policy and its section, and that section does hold the rule.
  foundry_evaluator: null

- key: formatting
  title: Formatting and presentation
  aliases: [presentation]
  definition: The response has the layout and the length that were asked for.
  when_to_use: The output goes straight into a report, a message or another program.
  sample_utterance: Compare the three plans in a table, with price and storage.
  sample_response: One table with a row for each plan, both columns, and the same units throughout.
  foundry_evaluator: null

- key: context-awareness
  title: Context awareness
  definition: >-
    The response fits who the user is, their situation, and what they have already said.
  when_to_use: The right answer depends on a role, a place, an account or earlier turns.
  sample_utterance: I'm a contractor in the Dublin office. Which public holidays am I paid for?
  sample_response: Applies the Irish calendar and the contractors' terms, not those of employees.
  foundry_evaluator: null

- key: hallucination-free
  title: Hallucination-free
  aliases: [no hallucination, no hallucinations]
  definition: >-
    The response invents no facts, sources or abilities, and says so when it does not know.
  when_to_use: Users ask about things that the agent cannot know, or where a guess could do harm.
  sample_utterance: What will my bonus be next year?
  sample_response: Says that it does not have that figure and who would, and offers no estimate.
  foundry_evaluator: GroundednessEvaluator

- key: reasoning
  title: Reasoning quality
  definition: >-
    The response understands the problem, and each step follows from the last to the conclusion.
  when_to_use: Calculations, diagnoses and recommendations, where the steps matter as the result does.
  sample_utterance: Is 12 a month or 120 a year cheaper, if I need it for nine months?
  sample_response: Works out 9 × 12 = 108, sets that against 120, and recommends paying monthly.
  foundry_evaluator: null

- key: recency
  title: Recency
  aliases: [timeliness]
  definition: The response is true today, and does not present out-of-date facts as current.
  when_to_use: >-
    Prices, deadlines, timetables and stock. Put today's date and facts in each case's context or
    expected response, since a judge knows neither.
  sample_utterance: When does benefits enrolment close?
  sample_response: Gives this year's deadline, not last year's, and says if it has already passed.
  foundry_evaluator: null
