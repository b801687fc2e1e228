id: farms
title: Smallholder survey
questions:
  - {id: district, ask: "In which district is your farm?", label: District, options: [Highland, Lakeside, Valley]}
  - {id: hectares, ask: "How many hectares do you farm?", label: Farm size, type: number, min: 0.5, max: 12}
  - {id: household, ask: "How many people live in your household?", label: Household size, type: integer, min: 1, max: 11}
  - {id: crops, ask: "Which crops do you grow?", label: Crops, type: multi_choice, options: [Maize, Beans, Coffee, Cassava, Bananas]}
  - {id: irrigates, ask: "Do you irrigate your fields?", label: Irrigation, type: yes_no}
  - {id: coop, ask: "Are you a member of a cooperative?", label: Cooperative member, type: yes_no}
  - {id: income, ask: "What does the farm earn in a year?", label: Farm income, type: money, currency: USD, per: year, min: 200, max: 6000}
  - {id: tenure, ask: "Do you own or rent the land?", label: Land tenure, options: [Owned, Rented, Communal]}
  - {id: soil_test, ask: "When was the soil last tested?", label: Last soil test, type: date, min: 2020-01-01, max: 2024-12-31}
  - {id: problems, ask: "What is the hardest thing about farming here?", label: Difficulties}
