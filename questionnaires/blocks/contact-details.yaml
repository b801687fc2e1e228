# One person's name and one way to reach them. The wording fits the respondent or someone else.
questions:
  - id: name
    ask: {en: "What full name should we put down?", es: "¿Qué nombre completo debemos anotar?"}
    label: {en: Name, es: Nombre}
    type: text
    identifying: true

  - id: contact_by
    ask: {en: "What is the best way to get in touch?", es: "¿Cuál es la mejor forma de contacto?"}
    label: {en: Contact by, es: Forma de contacto}
    options:
      - {value: call, label: {en: Phone call, es: Llamada}, synonyms: [call, phone, llamar, teléfono]}
      - {value: text, label: {en: Text message, es: Mensaje de texto}, synonyms: [text, sms, mensaje]}
      - {value: email, label: {en: Email, es: Correo electrónico}, synonyms: [e-mail, correo]}

  - id: phone
    ask: {en: "What phone number should we use?", es: "¿Qué número de teléfono debemos usar?"}
    label: {en: Phone, es: Teléfono}
    type: phone
    identifying: true
    when: contact_by is not 'email'

  - id: email
    ask: {en: "What email address should we use?", es: "¿Qué correo electrónico debemos usar?"}
    label: {en: Email, es: Correo electrónico}
    type: email
    identifying: true
    when: contact_by == 'email'
