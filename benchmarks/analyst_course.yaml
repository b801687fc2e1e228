# For benchmarks/analyst.py. Its ids say nothing, as in many an imported form.
id: course
title: End-of-course questionnaire
questions:
  - {id: a1, ask: "Which course did you take?", options: [Spanish, Pottery, Bookkeeping, First aid]}
  - {id: a2, ask: "What is your employment status?", options: [Full-time, Part-time, Unemployed, Retired]}
  - {id: a3, ask: "What is your age?", type: integer, min: 16, max: 110}
  - {id: b1, ask: "Was this your first course with us?", type: yes_no}
  - {id: b2, ask: "How many of the twelve sessions did you attend?", type: integer, min: 0, max: 12}
  - {id: b3, ask: "How many hours a week did you spend on homework?", type: number, min: 0}
  - {id: b4, ask: "Did you pass the final exam?", type: yes_no}
  - {id: c1, ask: "Did you receive a bursary?", type: yes_no}
  - {id: c2, ask: "How much was the bursary?", type: money, currency: USD, when: c1}
  - id: d1
    ask: How did you hear about us?
    type: multi_choice
    options: [A friend, Social media, Library poster, Newspaper]
  - {id: d2, ask: "The pace of the lessons was…", options: [Too slow, About right, Too fast]}
  - {id: d3, ask: "How would you rate your tutor, from 1 to 5?", type: integer, min: 1, max: 5}
