# For benchmarks/analyst.py.
id: tenants
title: Tenant survey
language: en-GB
questions:
  - {id: estate, ask: "Which estate do you live on?", options: [Riverside, Oak Park, Hillcrest]}
  - {id: kind, ask: "What kind of home is it?", options: [Flat, House, Bungalow]}
  - {id: bedrooms, ask: "How many bedrooms does it have?", type: integer, min: 0}
  - {id: years, ask: "For how many years have you lived there?", type: integer, min: 0}
  - {id: rent, ask: "What is your monthly rent?", type: money, currency: GBP, per: month}
  - {id: arrears, ask: "Are you behind with your rent?", type: yes_no}
  - {id: pets, ask: "Do you keep any pets?", type: yes_no}
  - id: faults
    ask: Does your home have any of these problems?
    type: multi_choice
    options: [Damp or mould, Broken heating, Leaks, Pests]
  - {id: repair, ask: "Have you asked for a repair this year?", type: yes_no}
  - {id: wait, ask: "How long did you wait for it?", type: quantity, unit: days, when: repair}
  - {id: safe, ask: "How safe do you feel outside at night?", options: [Very unsafe, Unsafe, Safe, Very safe]}
