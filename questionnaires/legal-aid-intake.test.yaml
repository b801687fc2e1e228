# Run with: interviewer test legal-aid-intake
- name: An eviction with a hearing next week, and a household of three
  today: 2026-03-10
  replies:
    - yes                       # consent
    - Housing
    - My landlord taped a notice to the door and says he will change the locks
    - Redbrick Properties
    - To stay in my home
    - yes                       # a hearing
    - March 17
    - yes                       # lives with others
    - husband
    - 44
    - yes                       # anyone else
    - daughter
    - 9
    - no
    - $450 every two weeks
    - yes                       # confirms the monthly amount
    - Rosa Delgado
    - Text message
    - (202) 555-0143
    - yes                       # safe to leave a message
    - That is all
    - yes                       # the review
  expect:
    status: complete
    end_reason: finished
    answers:
      area: housing
      hearing: 2026-03-17
      household[1].relation: partner
      household[2].relation: child
      household[2].age: 9
      income: 975
      phone: "+12025550143"
    statuses: {email: not_applicable, safe_contact: not_applicable}
    computed: {household_size: 3, household_children: 1}
    flags: [deadline_near]

- name: A criminal charge alone ends the interview early
  replies: [yes, A criminal charge, no, yes]
  expect:
    status: complete
    end_reason: criminal charge only
    asked: [area, civil_too]
    statuses: {story: not_reached}

- name: Changing an answer in the review lifts the early ending
  replies: [yes, A criminal charge, no, change 1, Debt]
  expect:
    status: open
    answers: {area: debt}
    statuses: {civil_too: not_applicable}
    asked: [area, civil_too, area, story]

- name: Someone at risk, who must not be left messages and is not sure of a deadline
  today: 2026-03-10
  replies:
    - yes
    - Family
    - My ex hit me and I want him kept away
    - Carl Benson
    - A protective order
    - I don't know              # a hearing
    - no                        # lives with others
    - nothing
    - Ana Benson
    - Email
    - ana@example.org
    - no                        # safe to leave a message
    - Write on weekday mornings only
    - skip
    - yes
  expect:
    status: complete
    answers: {income: 0, email: ana@example.org, safe_to_message: false}
    statuses: {has_hearing: unknown, hearing: not_reached, phone: not_applicable}
    computed: {household_size: 1}
    flags: [safety, no_messages, deadline_unclear]
