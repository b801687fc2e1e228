# Run with: interviewer test user-research
- name: A content daily user
  given: {product: Ledgerly}
  replies:
    - yes                       # consent
    - I keep the books for a bakery
    - every day
    - phone and laptop
    - I was sending invoices and it went smoothly
    - no                        # trouble
    - Strongly agree
    - Agree
    - Agree
    - 9
    - Faster search
    - yes                       # may follow up
    - kim@example.org
    - That is all
    - yes                       # the review
  expect:
    status: complete
    answers: {product: Ledgerly, frequency: daily, devices: [phone, computer], recommend: 9, email: kim@example.org}
    statuses: {why_stopped: not_applicable, trouble: not_applicable}
    computed: {experience: 4.3}
    flags: []

- name: Someone who left, and skips a statement, has no score but is flagged
  replies:
    - yes
    - Teaching
    - I used to use it
    - It kept losing my drafts
    - Tablet
    - I tried to export my grades and gave up
    - yes                       # trouble
    - The export froze, so I retyped everything
    - Disagree
    - skip
    - Strongly disagree
    - 2
    - Reliable saving
    - no
    - skip
    - yes
  expect:
    status: complete
    answers: {frequency: stopped, why_stopped: It kept losing my drafts}
    statuses: {easy: declined, email: not_applicable}
    computed: {experience: null}
    flags: [unhappy]

- name: Someone who never used it is thanked early
  replies: [yes, I drive a bus, never, yes]
  expect:
    status: complete
    end_reason: never used it
    asked: [role, frequency]
