# Who lives with the respondent. Also gives household_size, which counts the respondent too, and household_children.
questions:
  - id: lives_with_others
    ask: {en: "Does anyone else live with you?", es: "¿Vive alguien más con usted?"}
    label: {en: Lives with others, es: Vive con otras personas}
    type: yes_no

  - repeat: household
    title: {en: Household, es: Hogar}
    when: lives_with_others
    more: {en: "Is there anyone else at home?", es: "¿Hay alguien más en casa?"}
    max: 20
    questions:
      - id: relation
        ask:
          en: Think of {{ 'one person' if position() == 1 else 'the next person' }} who lives with you. Who are they to you?
          es: Piense en {{ 'una' if position() == 1 else 'otra' }} persona que vive con usted. ¿Qué relación tienen?
        label: {en: Relation, es: Relación}
        options:
          - value: partner
            label: {en: Partner, es: Pareja}
            synonyms: [wife, husband, spouse, girlfriend, boyfriend, esposa, esposo, marido, novia, novio]
          - value: child
            label: {en: Child, es: Hijo o hija}
            synonyms: [son, daughter, stepson, stepdaughter, hijo, hija]
          - value: parent
            label: {en: Parent, es: Padre o madre}
            synonyms: [mother, father, mom, mum, dad, madre, padre, mamá, papá]
          - value: relative
            label: {en: Other relative, es: Otro familiar}
            synonyms: [sister, brother, grandmother, grandfather, cousin, hermana, hermano, abuela, abuelo]
          - value: unrelated
            label: {en: Friend or roommate, es: Amistad o compañero de vivienda}
            synonyms: [friend, roommate, lodger, amiga, amigo]
      - id: age
        ask: {en: "How old are they, in years?", es: "¿Cuántos años tiene?"}
        label: {en: Age, es: Edad}
        type: integer
        min: 0
        max: 120
        help: {en: "Say 0 for a baby under one.", es: "Diga 0 si tiene menos de un año."}
      - {id: minor, computed: age < 18, label: {en: Under 18, es: Menor de 18}}

computed:
  household_size:
    value: 1 + count(household)
    label: {en: People in the household, es: Personas en el hogar}
  household_children:
    value: sum(household.minor)
    label: {en: Others under 18, es: Otras personas menores de 18}
