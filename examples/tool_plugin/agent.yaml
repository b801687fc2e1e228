tools:
  hours:
    type: opening_hours
    hours:
      monday: from 9 to 5
      wednesday: from 9 to 5
      saturday: from 10 to 1
agent:
  tools: [hours]
