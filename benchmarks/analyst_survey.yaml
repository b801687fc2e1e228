# For benchmarks/analyst.py. Most questions have no label, as in a form that was written in a hurry.
id: commuting
title: Staff travel survey
language: en-GB
questions:
  - {id: department, ask: "Which department do you work in?", options: [Sales, Engineering, Finance, Customer support]}
  - {id: gender, ask: "What is your gender?", options: [Female, Male, Non-binary]}
  - {id: dob, ask: "When were you born?", type: date}
  - {id: mode, ask: "How do you usually get to work?", options: [Car, Bus, Train, Bicycle, Walk]}
  - {id: parking, ask: "Do you pay for parking?", type: yes_no, when: "mode == 'Car'"}
  - {id: distance, ask: "How far is your commute, one way?", type: quantity, unit: km, min: 0, max: 80}
  - {id: cost, ask: "How much do you spend on travel each month?", type: money, currency: GBP, per: month, min: 0}
  - {id: home_days, ask: "How many days a week do you work from home?", type: integer, min: 0, max: 5}
  - id: satisfaction
    ask: How satisfied are you with your journey?
    options:
      - {label: Very dissatisfied, score: 1}
      - {label: Dissatisfied, score: 2}
      - {label: Neutral, score: 3}
      - {label: Satisfied, score: 4}
      - {label: Very satisfied, score: 5}
  - id: wishes
    ask: Which of these would you like us to offer?
    type: multi_choice
    options: [Showers, Season ticket loan, Shuttle, Charging points]
  - {id: comment, ask: "What would make your journey better?"}
