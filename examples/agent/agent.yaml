# interviewer agent examples/agent/agent.yaml "What is a copay?" --bind member=M-200
tools:
  faq: {type: knowledge, files: [faq.md]}
  clinics: {type: nearest, table: branches.csv}
  subscription:
    type: lookup
    table: members.csv
    key: member
    show: [plan, monthly_fee, renews_on]
  calculator: {type: calculator}
  calendar: {type: datetime}
  ask_user: {type: ask_user}
agent:
  tools: [faq, clinics, subscription, calculator, calendar, ask_user]
  max_iterations: 6
