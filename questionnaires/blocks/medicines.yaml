# The medicines that the respondent takes now, each with its dose.
questions:
  - id: takes_medicines
    ask:
      en: Do you take any medicines, including ones you buy without a prescription?
      es: ¿Toma algún medicamento, aunque sea sin receta?
    label: {en: Takes medicines, es: Toma medicamentos}
    type: yes_no
    help:
      en: Inhalers, injections, vitamins and herbal remedies all count.
      es: También cuentan los inhaladores, las inyecciones, las vitaminas y los remedios de hierbas.

  - repeat: medicines
    title: {en: Medicines, es: Medicamentos}
    when: takes_medicines
    more: {en: "Do you take any other medicines?", es: "¿Toma algún otro medicamento?"}
    max: 30
    questions:
      - id: name
        ask: {en: "What is the medicine called?", es: "¿Cómo se llama el medicamento?"}
        label: {en: Medicine, es: Medicamento}
        type: text
        help:
          en: The name is on the box. If you do not have it, say what the medicine is for.
          es: El nombre está en la caja. Si no la tiene, diga para qué es el medicamento.
      - id: dose
        ask:
          en: How much of {{ coalesce(name, 'it') }} do you take, and how often?
          es: ¿Qué cantidad de {{ coalesce(name, 'ese medicamento') }} toma y con qué frecuencia?
        label: {en: Dose, es: Dosis}
        help: {en: "For example: one tablet twice a day.", es: "Por ejemplo: una pastilla dos veces al día."}
