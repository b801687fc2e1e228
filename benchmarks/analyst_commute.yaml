id: staff-travel
title: Staff travel
questions:
  - {id: q1, ask: "Which office do you work in?", options: [Leeds, Bristol, Glasgow]}
  - {id: q2, ask: "How do you usually get to work?", options: [Car, Bus, Train, Bicycle, Walk]}
  - {id: q3, ask: "How many minutes does your commute take?", type: integer, min: 5, max: 110}
  - {id: q4, ask: "Do you have a parking permit?", type: yes_no}
  - {id: q5, ask: "How much do you spend on travel each month?", type: money, currency: GBP, per: month, min: 0, max: 320}
  - {id: q6, ask: "When did you join the company?", type: date, min: 2016-01-01, max: 2024-12-31}
  - {id: q7, ask: "Which facilities would you use?", type: multi_choice, options: [Showers, Lockers, Shuttle, Charging points]}
  - {id: q8, ask: "How satisfied are you with your commute?", options: [Very satisfied, Satisfied, Neutral, Dissatisfied, Very dissatisfied]}
  - {id: q9, ask: "How many miles do you live from the office?", type: number, min: 0.5, max: 40}
  - {id: q10, ask: "Do you have children?", type: yes_no}
  - {id: q11, ask: "What would make your journey easier?"}
