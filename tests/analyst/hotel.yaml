id: hotel
title: Hotel stay
questions:
  - {id: purpose, ask: "What was the purpose of your trip?", options: [Business, Leisure, Visiting family]}
  - {id: age_group, ask: "How old are you?", options: [Under 25, 25-44, 45-64, 65+]}
  - {id: city, ask: "Which city do you live in?", type: text}
  - {id: nights, ask: "How many nights did you stay?", type: integer, min: 1}
  - {id: arrived, ask: "At what time did you arrive?", type: time}
  - {id: left, ask: "On which date did you check out?", type: date}
  - {id: bill, ask: "How much was your bill?", type: money, currency: EUR}
  - {id: luggage, ask: "How heavy was your luggage?", type: quantity, unit: kg}
  - {id: breakfast, ask: "Did you have breakfast here?", type: yes_no}
  - {id: eggs, ask: "How many eggs did you eat?", type: integer, min: 0, when: breakfast}
  - {id: again, ask: "Would you book with us again?", options: ["Yes", "No", "Don't know"]}
  - {id: facilities, ask: "Which facilities did you use?", type: multi_choice, options: [Pool, Gym, Sauna, None of these]}
  - id: room
    ask: How would you rate your room?
    options: &quality
      - {label: Poor, score: 1}
      - {label: Fair, score: 2}
      - {label: Good, score: 3}
      - {label: Very good, score: 4}
      - {label: Excellent, score: 5}
  - {id: food, ask: "How would you rate the food?", options: *quality}
  - {id: comment, ask: "What could we do better?", accept: any}
flags:
  - {id: big_bill, level: urgent, when: bill > 900, text: Check the bill}
