id: physio
title: Physiotherapy discharge
questions:
  - {id: age, ask: "How old are you?", label: Age, type: integer, min: 16, max: 95}
  - {id: sex, ask: "What is your sex?", label: Sex, options: [Female, Male]}
  - {id: joint, ask: "Which part of the body did we treat?", label: Area treated, options: [Knee, Shoulder, Back, Hip]}
  - {id: first_visit, ask: "When was your first appointment?", label: First appointment, type: date, min: 2023-01-01, max: 2024-12-31}
  - {id: sessions, ask: "How many sessions did you attend?", label: Sessions attended, type: integer, min: 1, max: 20}
  - {id: surgery, ask: "Did you have surgery before coming to us?", label: Had surgery, type: yes_no}
  - {id: aids, ask: "Which of these aids do you use?", label: Aids used, type: multi_choice, options: [Crutches, Cane, Brace, Walker]}
  - {id: paid, ask: "How much did you pay out of pocket?", label: Out-of-pocket cost, type: money, currency: USD, min: 0, max: 900}
  - {id: sleep, ask: "How many hours do you sleep a night?", label: Hours of sleep, type: number, min: 3, max: 10}
  - {id: back_at_work, ask: "Have you returned to work?", label: Returned to work, type: yes_no}
  - {id: improve, ask: "What could we have done better?", label: What to improve}
